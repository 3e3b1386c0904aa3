// Generates a tiny sentence-transformers model from seeded values. Translations share a token embedding, and so have
// the same vector: the model really aligns the example corpora. It imports only Node's modules, so scripts can use it.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const HIDDEN_SIZE = 48;
export const DENSE_SIZE = 40;
const INTERMEDIATE_SIZE = 72;
const LAYER_COUNT = 2;
/** Any word of these characters has tokens. A word with another character is unknown, unless it is a translation. */
const ALPHABET = [..."abcdefghijklmnopqrstuvwxyzáäéíñóöúüß0123456789'-."];

export interface Tensor {
  shape: number[];
  values: Float32Array;
}

export interface TinyEncoderOptions {
  /** Each group of lower-case words shares an embedding. Default: those of the example dictionaries. */
  translations?: string[][];
  /** The languages that the model card lists. */
  languages?: string[];
  seed?: number;
  /** `bert` has a WordPiece tokenizer, and `xlm-roberta` a Unigram one. */
  modelType?: "bert" | "xlm-roberta";
  pooling?: "mean" | "cls";
  /** Whether a dense layer with tanh and a normalization follow pooling, as in LaBSE. */
  hasDense?: boolean;
  dtype?: "F32" | "F16" | "BF16";
  positionCount?: number;
  /** Modifies the transformer's tensors, by name, before they are encoded. */
  editTensors?: (tensors: Record<string, Tensor>) => void;
}

/** Returns each English word of the example dictionaries with its German, Spanish and Chinese translations. */
export function listExampleTranslations(): string[][] {
  const pairs = ["de", "es", "zh"].flatMap((lang) => {
    const text = readFileSync(join(import.meta.dirname, `../../examples/dictionaries/en-${lang}.tsv`), "utf8");
    return text
      .trim()
      .toLowerCase()
      .split("\n")
      .map((line) => line.split("\t"));
  });
  return [...Map.groupBy(pairs, ([english]) => english).values()].map((group) => [...new Set(group.flat())]);
}

/** Writes the model into `directory`, which it returns. */
export function writeTinyEncoder(directory: string, options: TinyEncoderOptions = {}): string {
  for (const [file, content] of Object.entries(createTinyEncoderFiles(options))) {
    mkdirSync(dirname(join(directory, file)), { recursive: true });
    writeFileSync(join(directory, file), content);
  }
  return directory;
}

/** Returns the contents of the model's files by relative path. */
export function createTinyEncoderFiles({
  translations = listExampleTranslations(),
  languages = ["en", "de", "es", "zh"],
  seed = 1,
  modelType = "bert",
  pooling = "mean",
  hasDense = false,
  dtype = "F32",
  positionCount = 40,
  editTensors,
}: TinyEncoderOptions = {}): Record<string, Buffer> {
  const isBert = modelType === "bert";
  const { tokenizer, tokenizerConfig, embeddingKeys } = createTokenizer(translations, isBert);
  const typeCount = isBert ? 2 : 1;
  const tensors = generateTensors(seed, embeddingKeys, positionCount, typeCount);
  editTensors?.(tensors);
  const modules = ["Transformer", "Pooling", ...(hasDense ? ["Dense", "Normalize"] : [])];
  const files = {
    "README.md": Buffer.from(`---\nlanguage:\n${languages.map((lang) => `- ${lang}\n`).join("")}license: mit\n---\n`),
    "modules.json": modules.map((type, index) => ({
      idx: index,
      name: String(index),
      path: index === 0 ? "" : `${index}_${type}`,
      type: `sentence_transformers.models.${type}`,
    })),
    "config.json": {
      model_type: modelType,
      hidden_act: "gelu",
      hidden_size: HIDDEN_SIZE,
      intermediate_size: INTERMEDIATE_SIZE,
      num_attention_heads: 4,
      num_hidden_layers: LAYER_COUNT,
      layer_norm_eps: isBert ? 1e-12 : 1e-5,
      max_position_embeddings: positionCount,
      pad_token_id: isBert ? 0 : 1,
      type_vocab_size: typeCount,
      vocab_size: embeddingKeys.length,
    },
    "sentence_bert_config.json": { max_seq_length: 32, do_lower_case: false },
    "tokenizer.json": tokenizer,
    "tokenizer_config.json": tokenizerConfig,
    "model.safetensors": encodeSafetensors(tensors, dtype),
    "1_Pooling/config.json": {
      word_embedding_dimension: HIDDEN_SIZE,
      pooling_mode_cls_token: pooling === "cls",
      pooling_mode_mean_tokens: pooling === "mean",
    },
    ...(hasDense && {
      "2_Dense/config.json": {
        in_features: HIDDEN_SIZE,
        out_features: DENSE_SIZE,
        bias: true,
        activation_function: "torch.nn.modules.activation.Tanh",
      },
      "2_Dense/model.safetensors": encodeSafetensors(generateLinear(seed, "linear", DENSE_SIZE, HIDDEN_SIZE), dtype),
    }),
  };
  const toBuffer = (content) => (Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content)));
  return Object.fromEntries(Object.entries(files).map(([file, content]) => [file, toBuffer(content)]));
}

/** `embeddingKeys` has a key for each token id. Tokens with the same key get the same embedding. */
function createTokenizer(translations: string[][], isBert: boolean) {
  const specialTokens = isBert
    ? ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    : ["<s>", "<pad>", "</s>", "<unk>", "<mask>"];
  const [pad, unknown, start, end, mask] = (isBert ? [0, 1, 2, 3, 4] : [1, 3, 0, 2, 4]).map((id) => specialTokens[id]);
  const [initialPrefix, innerPrefix] = isBert ? ["", "##"] : ["▁", ""];
  const keyByToken = new Map(specialTokens.map((token) => [token, token]));
  for (const group of translations) {
    for (const word of group) keyByToken.getOrInsert(initialPrefix + word, group[0]);
  }
  const letters = ALPHABET.flatMap((letter) => [initialPrefix + letter, innerPrefix + letter]);
  for (const token of isBert ? letters : [...letters, initialPrefix]) keyByToken.getOrInsert(token, token);
  const tokens = [...keyByToken.keys()];

  const [startItem, endItem] = [start, end].map((id) => ({ SpecialToken: { id, type_id: 0 } }));
  const [first, second] = ["A", "B"].map((id) => ({ Sequence: { id, type_id: 0 } }));
  const metaspace = { type: "Metaspace", replacement: "▁", prepend_scheme: "always", split: true };
  const tokenizer = {
    version: "1.0",
    added_tokens: specialTokens.map((content, id) => {
      return { id, content, special: true, normalized: false, single_word: false, lstrip: false, rstrip: false };
    }),
    normalizer: isBert
      ? { type: "BertNormalizer", clean_text: true, handle_chinese_chars: false, strip_accents: false, lowercase: true }
      : null,
    pre_tokenizer: isBert ? { type: "BertPreTokenizer" } : metaspace,
    post_processor: {
      type: "TemplateProcessing",
      single: [startItem, first, endItem],
      pair: [startItem, first, endItem, second, endItem],
      special_tokens: Object.fromEntries(
        [start, end].map((id) => [id, { id, ids: [tokens.indexOf(id)], tokens: [id] }]),
      ),
    },
    decoder: isBert ? { type: "WordPiece", prefix: innerPrefix, cleanup: true } : metaspace,
    model: isBert
      ? {
          type: "WordPiece",
          unk_token: unknown,
          continuing_subword_prefix: innerPrefix,
          max_input_chars_per_word: 100,
          vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
        }
      : // The scores differ, so that no two segmentations tie.
        {
          type: "Unigram",
          unk_id: tokens.indexOf(unknown),
          vocab: tokens.map((token, id) => [token, -5 - Math.sqrt(id) / 100]),
        },
  };
  const tokenizerConfig = {
    tokenizer_class: isBert ? "BertTokenizer" : "XLMRobertaTokenizer",
    ...(isBert && { do_lower_case: true, strip_accents: false, tokenize_chinese_chars: false }),
    pad_token: pad,
    unk_token: unknown,
    cls_token: start,
    sep_token: end,
    mask_token: mask,
  };
  return { tokenizer, tokenizerConfig, embeddingKeys: [...keyByToken.values()] };
}

function generateTensors(seed: number, embeddingKeys: string[], positionCount: number, typeCount: number) {
  const generateNorm = (name: string) => ({
    [`${name}.LayerNorm.weight`]: generateTensor(`${seed} ${name} gain`, [HIDDEN_SIZE], 0.2, 1),
    [`${name}.LayerNorm.bias`]: generateTensor(`${seed} ${name} shift`, [HIDDEN_SIZE], 0.1),
  });
  const rows = embeddingKeys.flatMap((key) => [...generateTensor(`${seed} token ${key}`, [HIDDEN_SIZE], 1).values]);
  const tensors: Record<string, Tensor> = {
    "embeddings.word_embeddings.weight": {
      shape: [embeddingKeys.length, HIDDEN_SIZE],
      values: Float32Array.from(rows),
    },
    "embeddings.position_embeddings.weight": generateTensor(`${seed} positions`, [positionCount, HIDDEN_SIZE], 0.2),
    "embeddings.token_type_embeddings.weight": generateTensor(`${seed} types`, [typeCount, HIDDEN_SIZE], 0.2),
    ...generateNorm("embeddings"),
  };
  for (let layer = 0; layer < LAYER_COUNT; layer++) {
    const name = `encoder.layer.${layer}`;
    Object.assign(
      tensors,
      ...["self.query", "self.key", "self.value", "output.dense"].map((part) =>
        generateLinear(seed, `${name}.attention.${part}`, HIDDEN_SIZE, HIDDEN_SIZE),
      ),
      generateNorm(`${name}.attention.output`),
      generateLinear(seed, `${name}.intermediate.dense`, INTERMEDIATE_SIZE, HIDDEN_SIZE),
      generateLinear(seed, `${name}.output.dense`, HIDDEN_SIZE, INTERMEDIATE_SIZE),
      generateNorm(`${name}.output`),
    );
  }
  return tensors;
}

function generateLinear(seed: number, name: string, outputSize: number, inputSize: number): Record<string, Tensor> {
  return {
    [`${name}.weight`]: generateTensor(`${seed} ${name} weight`, [outputSize, inputSize], 1.5 / Math.sqrt(inputSize)),
    [`${name}.bias`]: generateTensor(`${seed} ${name} bias`, [outputSize], 0.1),
  };
}

/** The values are uniform within `radius` of `mean`, and depend only on `key`. */
function generateTensor(key: string, shape: number[], radius: number, mean = 0): Tensor {
  const valueCount = shape.reduce((product, size) => product * size);
  const bytes = createHash("shake128", { outputLength: 2 * valueCount })
    .update(key)
    .digest();
  const generateValue = (_, index: number) => mean + (radius * bytes.readInt16LE(2 * index)) / 2 ** 15;
  return { shape, values: Float32Array.from({ length: valueCount }, generateValue) };
}

const ENCODE_VALUES = {
  F32: (values: Float32Array) => values.slice(),
  F16: (values: Float32Array) => Float16Array.from(values),
  BF16: (values: Float32Array) => Uint16Array.from(new Uint32Array(values.slice().buffer), (bits) => bits >>> 16),
};

function encodeSafetensors(tensors: Record<string, Tensor>, dtype: keyof typeof ENCODE_VALUES): Buffer {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let offset = 0;
  const sections = Object.entries(tensors).map(([name, { shape, values }]) => {
    const bytes = Buffer.from(ENCODE_VALUES[dtype](values).buffer);
    header[name] = { dtype, shape, data_offsets: [offset, offset + bytes.length] };
    offset += bytes.length;
    return bytes;
  });
  const json = JSON.stringify(header);
  const headerBytes = Buffer.from(json.padEnd(8 * Math.ceil(json.length / 8)));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(headerBytes.length)).buffer), headerBytes, ...sections]);
}
