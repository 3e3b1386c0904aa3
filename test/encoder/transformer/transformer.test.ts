import { rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LocalModel } from "../../../lib/encoder/local-model.js";
import { readArchitecture } from "../../../lib/encoder/transformer/config.js";
import { loadTransformer } from "../../../lib/encoder/transformer/transformer.js";
import { createTempDirectory } from "../../support/files.ts";
import { BOTH_OUTCOMES, generateRounds, getOutcome, mutateValue, pickRandom } from "../../support/mutate.ts";
import { createTinyEncoderFiles, HIDDEN_SIZE } from "../../support/tiny-encoder.ts";
import { toRows } from "../../support/word-vectors.ts";

const createFiles = (options = {}) => createTinyEncoderFiles({ translations: [["dog", "hund", "狗"]], ...options });
const FILES = createFiles({ hasDense: true });
const ROBERTA_FILES = createFiles({ modelType: "xlm-roberta" });
const WEIGHTS = FILES["model.safetensors"];
const LFS_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 470641600\n`;

/** Bypasses the cache of word vectors. */
async function loadEmbedder(directory, runOptions = {}) {
  const model = new LocalModel(directory);
  return loadTransformer(model, await readArchitecture(model), runOptions);
}

async function embedWords(files, words = ["dog", "cat"], runOptions = {}) {
  await using embedder = await loadEmbedder(createTempDirectory(files), runOptions);
  return toRows(await embedder.embed(words));
}

function editJson(file, edit, files = FILES) {
  const value = JSON.parse(files[file]);
  edit(value);
  return { ...files, [file]: JSON.stringify(value) };
}

const editConfig = (fields) => editJson("config.json", (config) => Object.assign(config, fields));
const editTensor = (name, edit) => createFiles({ editTensors: (tensors) => edit(tensors[name], tensors) });
const replaceWeights = (content) => ({ ...FILES, "model.safetensors": content });
const editHeader = (text, replacement) =>
  replaceWeights(Buffer.from(WEIGHTS.toString("latin1").replace(text, replacement), "latin1"));

test.each([
  ["WordPiece", FILES],
  ["Unigram", ROBERTA_FILES],
])("with %s, an unknown or empty word has a zero row", async (_, files) => {
  const [unknown, dog, partlyUnknown, empty, hund, cat] = await embedWords(files, [
    "ж",
    "dog",
    "dogж",
    "",
    "hund",
    "cat",
  ]);
  expect(new Set([...unknown, ...partlyUnknown, ...empty])).toEqual(new Set([0]));
  expect(dog).not.toContain(0);
  expect(hund).toEqual(dog);
  expect(cat).not.toEqual(dog);
  expect(await embedWords(files, ["ж"])).toEqual([unknown]);
  expect(await embedWords(files, [])).toEqual([]);
});

test("a word's vector depends on neither the other words nor the thread count", async () => {
  const directory = createTempDirectory(FILES);
  await using serial = await loadEmbedder(directory, { threads: 1 });
  await using parallel = await loadEmbedder(directory, { threads: 3 });
  const word = fc.string({ unit: fc.constantFrom(..."dogж -"), maxLength: 40 });
  const property = fc.asyncProperty(fc.array(word, { maxLength: 40, size: "max" }), async (words) => {
    const rows = await Array.fromAsync(words, async (single) => toRows(await serial.embed([single]))[0]);
    expect(toRows(await parallel.embed(words))).toEqual(rows);
  });
  await fc.assert(property, { seed: 1, numRuns: 5 });
});

test("do_lower_case converts words to lower case", async () => {
  const files = editJson("sentence_bert_config.json", (config) => (config.do_lower_case = true), ROBERTA_FILES);
  const [expected] = await embedWords(ROBERTA_FILES, ["dog"]);
  expect(await embedWords(files, ["DOG"])).toEqual([expected]);
  expect(await embedWords(ROBERTA_FILES, ["DOG"])).not.toEqual([expected]);
});

test("loading can be aborted", async () => {
  await expect(embedWords(FILES, ["dog"], { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "ABORTED" });
});

describe("a malformed model", () => {
  const QUERY = "encoder.layer.1.attention.self.query.weight";
  const TOKENS = "embeddings.word_embeddings.weight";
  const CASES = {
    "it is truncated": [0, 5, 100, WEIGHTS.length - 1].map((length) => replaceWeights(WEIGHTS.subarray(0, length))),
    "Git LFS pointer": ["model.safetensors", "2_Dense/model.safetensors", "tokenizer.json"].map((file) => ({
      ...FILES,
      [file]: LFS_POINTER,
    })),
    "config.json is not valid JSON": [{ ...FILES, "config.json": FILES["config.json"].subarray(0, 50) }],
    "its header is corrupt": [editHeader("dtype", "xtype"), replaceWeights(Buffer.alloc(100))],
    "has the type I32, expected F32, F16 or BF16": [editHeader("F32", "I32")],
    "expected the shape": [
      editHeader("F32", "F16"),
      editConfig({ hidden_size: 2 * HIDDEN_SIZE }),
      editConfig({ intermediate_size: 7 }),
      editJson("2_Dense/config.json", (config) => config.out_features++),
      editTensor(QUERY, ({ shape }) => shape.push(1)),
      editTensor(TOKENS, ({ shape }) => shape.reverse()),
    ],
    'it has no tensor "encoder.layer.2.': [editConfig({ num_hidden_layers: 3 })],
    [`"${QUERY}" has the value NaN`]: [editTensor(QUERY, ({ values }) => values.fill(Number.NaN, 5, 6))],
    [`"${TOKENS}" has the value -Infinity`]: [editTensor(TOKENS, ({ values }) => values.fill(-Infinity))],
    "vectors that are not finite": [editTensor(TOKENS, ({ values }) => values.fill(3e38))],
    "has 2 rows, expected at least 32": [createFiles({ positionCount: 2 })],
    "has 40 rows, expected at least 133": [
      editJson("config.json", (config) => (config.pad_token_id = 100), ROBERTA_FILES),
    ],
    "adds 0 special tokens": [editJson("tokenizer.json", (tokenizer) => (tokenizer.post_processor = null))],
    "tokenizer.json is not supported": [{ ...FILES, "tokenizer.json": "{}" }],
    "for which it has no embedding": [9999, -1, 1.5].map((id) =>
      editJson("tokenizer.json", ({ model }) => (model.vocab.dog = id)),
    ),
    '"model_type" is "distilbert"': [editConfig({ model_type: "distilbert" })],
    '"hidden_act" is "relu"': [editConfig({ hidden_act: "relu" })],
    '"is_decoder" is true': [editConfig({ is_decoder: true })],
    'does not divide "hidden_size"': [editConfig({ num_attention_heads: 5 })],
    '"pooling_mode" is': [editJson("1_Pooling/config.json", (config) => (config.pooling_mode_max_tokens = true))],
    '"use_residual" is true': [editJson("2_Dense/config.json", (config) => (config.use_residual = true))],
    "modules.json lists Transformer, Dense": [editJson("modules.json", (modules) => modules.splice(1, 1))],
    "expected a directory within the model": ["../pooling", "/pooling"].map((path) =>
      editJson("modules.json", (modules) => (modules[1].path = path)),
    ),
  };

  test.each(Object.keys(CASES))("is reported with: %s", async (message) => {
    for (const files of CASES[message]) {
      await expect(embedWords(files)).rejects.toMatchObject({
        code: "BAD_ENCODER",
        message: expect.stringContaining(message),
      });
    }
  });

  test.each(["model.safetensors", "tokenizer.json", "2_Dense/config.json"])("without %s is reported", async (file) => {
    const directory = createTempDirectory(FILES);
    rmSync(join(directory, file));
    await expect(loadEmbedder(directory)).rejects.toThrow(`it has no ${file}`);
  });

  test("with a mutated JSON file is accepted, or rejected with an error of ours", async () => {
    const outcomes = new Set();
    for (const { round, randomInt } of generateRounds(1, 100)) {
      const files = pickRandom([FILES, ROBERTA_FILES], randomInt);
      const file = pickRandom(["config.json", "tokenizer.json", "modules.json", "1_Pooling/config.json"], randomInt);
      const content = JSON.stringify(mutateValue(JSON.parse(files[file]), randomInt)) ?? "";
      outcomes.add(await getOutcome(() => embedWords({ ...files, [file]: content }), `${file} in round ${round}`));
    }
    expect(outcomes).toEqual(BOTH_OUTCOMES);
  });
});
