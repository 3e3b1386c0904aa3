import { Hash } from "node:crypto";
import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openWordVectorSource } from "../../lib/encoder/open.js";
import { createTempDirectory } from "../support/files.js";
import {
  computeExpectedVectors,
  createModelFiles,
  embedWords,
  MODEL_FILES,
  MODEL_NAME,
  useHubFixture,
  WEIGHTS_FILE,
  WORDS,
} from "../support/hub-fixture.js";

const fixture = useHubFixture();
const MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const LABSE = "sentence-transformers/LaBSE";

function enterDirectory(directory: string): void {
  const previousDirectory = process.cwd();
  process.chdir(directory);
  onTestFinished(() => process.chdir(previousDirectory));
}

describe("notices", () => {
  test.each([
    [["en", "zh-Hant"], MINILM, "480 MB"],
    [["en", "sw"], LABSE, "1.9 GB"],
  ])("the choice for %j is announced before any request", async (langs, name, size) => {
    fixture.hub.publish(name, MODEL_FILES);
    const notices = [];
    const onNotice = (line) => notices.push([line, fixture.hub.requests.length]);
    await using source = await openWordVectorSource(langs, { encoder: true, onNotice });
    const reason = `the smallest recommended model that knows ${langs.join(" and ")}`;
    expect(notices).toEqual([[`Using the encoder ${name} (${size}): ${reason}.`, 0]]);
    expect([...langs, "ay"].map(source.listsLanguage)).toEqual([true, true, false]);
    expect(fixture.hub.requests.map(({ file }) => file)).not.toContain(WEIGHTS_FILE);
  });

  test("a named model's size is announced before its weights are downloaded, and progress reaches it", async () => {
    const tokenizer = Buffer.from(MODEL_FILES["tokenizer.json"].toString().padEnd(2e6));
    const files = { ...MODEL_FILES, "tokenizer.json": tokenizer };
    fixture.hub.publish(MODEL_NAME, files);
    const [notices, reports] = [[], []];
    const onNotice = (line) => notices.push([line, fixture.hub.requests.some(({ route }) => route === "cdn")]);
    await embedWords({ onNotice, onProgress: (progress) => reports.push(progress) });
    expect(notices).toEqual([[`Downloading ${MODEL_NAME} (2 MB) to ${fixture.modelCache}`, false]]);
    const total = tokenizer.length + files[WEIGHTS_FILE].length + files[`2_Dense/${WEIGHTS_FILE}`].length;
    const downloadReports = reports.filter(({ phase }) => phase === "download");
    expect([downloadReports[0], downloadReports.at(-1)]).toMatchObject([
      { done: 0, total },
      { done: total, total },
    ]);
  });
});

describe("a path", () => {
  test.each([
    ["en.jsonl", /it is a file, expected a model's directory/],
    ["data/notes", /it is a file/],
    ["de.jsonl", /no such directory/],
    ["de=de.txt", /no such directory/],
    ["corpus/de.jsonl", /no such directory/],
    ["data/minilm", /no such directory in data\. .*data\/minilm@main/],
    ["./acme/tiny", /no such directory/],
    ["/acme/tiny", /no such directory/],
    ["models/acme/tiny", /no such directory/],
    ["acme--tiny/model", /no such directory/],
    ["acme/tiny@../main", /no such directory/],
  ])("%s is rejected without a request", async (encoder, message) => {
    enterDirectory(createTempDirectory({ "en.jsonl": "", "data/notes": "" }));
    await expect(embedWords({ encoder })).rejects.toMatchObject({
      code: "BAD_ENCODER",
      message: expect.stringMatching(message),
    });
    expect(fixture.hub.requests).toEqual([]);
  });

  test("a revision selects the hub although the owner is a local directory", async () => {
    enterDirectory(fixture.directory);
    mkdirSync("acme");
    expect(await embedWords({ encoder: `${MODEL_NAME}@main` })).toEqual(await computeExpectedVectors());
  });
});

describe("a local model", () => {
  const readRevision = async (encoder: string) => (await openWordVectorSource(["en"], { encoder })).revision;

  test("needs no request, and is identified by its content and not its path", async () => {
    const encoder = createTempDirectory(MODEL_FILES);
    await using source = await openWordVectorSource(["en"], { encoder });
    expect((await source.embed(WORDS, "en")).values).toEqual(await computeExpectedVectors());
    expect(source).toMatchObject({
      name: basename(encoder),
      revision: await readRevision(createTempDirectory(MODEL_FILES)),
    });
    expect(source.revision).not.toBe(
      await readRevision(createTempDirectory(createModelFiles({ hasDense: true, pooling: "cls" }))),
    );
    expect(fixture.hub.requests).toEqual([]);
  });

  test("gets new vectors from new weights with the same size and modification time", async () => {
    const encoder = createTempDirectory(MODEL_FILES);
    const path = join(encoder, WEIGHTS_FILE);
    utimesSync(path, 1, 1);
    await embedWords({ encoder });
    // The hashes of files are cached only when they are a few seconds old.
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
    const revision = await readRevision(encoder);
    const hasherSpy = vi.spyOn(Hash.prototype, "update");
    expect(await readRevision(encoder)).toBe(revision);
    expect(hasherSpy).not.toHaveBeenCalled();

    const newerFiles = { ...MODEL_FILES, [WEIGHTS_FILE]: createModelFiles({ seed: 2 })[WEIGHTS_FILE] };
    hasherSpy.mockClear();
    writeFileSync(path, newerFiles[WEIGHTS_FILE]);
    utimesSync(path, 1, 1);
    expect(statSync(path).size).toBe(MODEL_FILES[WEIGHTS_FILE].length);
    expect(await embedWords({ encoder })).toEqual(await computeExpectedVectors(newerFiles));
    expect(hasherSpy).toHaveBeenCalled();
  });

  test("is rejected if it changes after it was opened", async () => {
    const encoder = createTempDirectory(MODEL_FILES);
    await using source = await openWordVectorSource(["en"], { encoder });
    const path = join(encoder, "tokenizer.json");
    writeFileSync(path, `${readFileSync(path)} `);
    await expect(source.embed(WORDS, "en")).rejects.toThrow("tokenizer.json changed while it was in use");
  });
});

describe("the languages of a model card", () => {
  const LANGS = ["en", "zh", "zh-Hant", "no", "he", "fil"];

  test.each([
    ["---\nlanguage: en\n---\n", ["en"]],
    [
      "\uFEFF---\r\nlanguage:\r\n- multilingual\r\n- nb\r\nlanguage_bcp47:\r\n- zh-cn\r\n---\r\n",
      ["zh", "zh-Hant", "no"],
    ],
    ["---\nlanguage: [no, iw, tl, eng_Latn]\n---", ["en", "no", "he", "fil"]],
    ["---\nlanguage: [multilingual, code, mul, xx]\n---\n", undefined],
    ["---\nlanguage: [en\n---\n", undefined],
    ["---\nlicense: mit\n---\nlanguage: en\n", undefined],
    ["# Title\n---\nlanguage: en\n---\n", undefined],
    [undefined, undefined],
  ])("%j", async (card, expectedLangs) => {
    const { "README.md": _, ...files } = MODEL_FILES;
    const encoder = createTempDirectory(card ? { ...files, "README.md": card } : files);
    await using source = await openWordVectorSource(LANGS, { encoder });
    expect(LANGS.map(source.listsLanguage)).toEqual(LANGS.map((lang) => expectedLangs?.includes(lang)));
  });
});
