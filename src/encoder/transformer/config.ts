// The architecture of a sentence-transformers model, from its small JSON files.
import { posix } from "node:path";
import * as v from "valibot";
import { CrosstopicError } from "../../core/errors.js";
import { formatIssue, integerInRange, numberInRange } from "../../core/schema.js";
import { readJsonFile } from "../../io/readers/json.js";
import { createEncoderError, type ModelFiles } from "../source.js";

const SIZE = integerInRange(1, 1 << 16);

const ARCHITECTURE = v.object({
  model_type: v.picklist(["bert", "xlm-roberta"]),
  hidden_act: v.optional(v.literal("gelu")),
  is_decoder: v.optional(v.literal(false)),
  position_embedding_type: v.optional(v.literal("absolute")),
  hidden_size: SIZE,
  intermediate_size: SIZE,
  num_attention_heads: SIZE,
  num_hidden_layers: SIZE,
  layer_norm_eps: v.optional(numberInRange(0, 1), 1e-12),
  pad_token_id: v.nullish(integerInRange(0, 1 << 16), 1),
});

const MODULE_PATH = v.pipe(
  v.string(),
  v.check((path) => !/^\/|[\\:\0]|(^|\/)\.\.(\/|$)/.test(path), "expected a directory within the model"),
);
const MODULES = v.array(v.object({ type: v.string(), path: MODULE_PATH }));
/** What sentence-transformers assumes of a plain transformers model. */
const DEFAULT_MODULES = [{ type: "Transformer", path: "" }];
const MODULE_SEQUENCE = /^Transformer( Pooling( Dense)*( Normalize)?)?$/;

const POOLING_BY_FLAG: Record<string, string> = { pooling_mode_cls_token: "cls", pooling_mode_mean_tokens: "mean" };
/** Older versions of sentence-transformers write a flag for each mode, and newer ones the mode's name. */
const POOLING = v.pipe(
  v.record(v.string(), v.unknown()),
  v.transform((config) => {
    const flags = Object.keys(config).filter((key) => key.startsWith("pooling_mode_") && config[key] === true);
    return { pooling_mode: String(config.pooling_mode ?? flags.map((flag) => POOLING_BY_FLAG[flag] ?? flag)) };
  }),
  v.object({ pooling_mode: v.picklist(["cls", "mean"]) }),
);

const TANH = "torch.nn.modules.activation.Tanh";
const DENSE = v.object({
  out_features: SIZE,
  bias: v.boolean(),
  use_residual: v.optional(v.literal(false)),
  activation_function: v.picklist([TANH, "torch.nn.modules.linear.Identity"]),
});

export interface Architecture {
  /** The directory of the transformer's files within the model. */
  directory: string;
  hiddenSize: number;
  intermediateSize: number;
  headCount: number;
  layerCount: number;
  epsilon: number;
  /** The row of the position embeddings that the first token uses. */
  firstPosition: number;
  /** Whether text is converted to lower case before it is tokenized. */
  foldsCase: boolean;
  pooling: "cls" | "mean";
  projections: { directory: string; outputSize: number; hasBias: boolean; hasTanh: boolean }[];
}

/** Needs no weights, so that an unsupported model is rejected before they are downloaded. */
export async function readArchitecture(files: ModelFiles): Promise<Architecture> {
  const modules = await readConfig(files, "modules.json", MODULES, DEFAULT_MODULES);
  const types = modules.map(({ type }) => type.split(".").at(-1));
  if (!MODULE_SEQUENCE.test(types.join(" "))) {
    const expected = "Transformer, Pooling, and optionally Dense and Normalize";
    throw createUnsupportedError(files, `modules.json lists ${types.join(", ")}, expected ${expected}`);
  }
  const readModuleConfig = <Config>(module: number, schema: v.GenericSchema<unknown, Config>) =>
    readConfig(files, posix.join(modules[module].path, "config.json"), schema);

  const directory = modules[0].path;
  const config = await readModuleConfig(0, ARCHITECTURE);
  if (config.hidden_size % config.num_attention_heads !== 0) {
    throw createUnsupportedError(files, 'in config.json, "num_attention_heads" does not divide "hidden_size"');
  }
  const textSchema = v.object({ do_lower_case: v.optional(v.boolean()) });
  const textFile = posix.join(directory, "sentence_bert_config.json");
  // Without modules.json, sentence-transformers ignores this file.
  const textConfig = modules === DEFAULT_MODULES ? {} : await readConfig(files, textFile, textSchema, {});
  const projections: Architecture["projections"] = [];
  for (const [module, { path }] of modules.entries()) {
    if (types[module] !== "Dense") continue;
    const { out_features: outputSize, bias, activation_function: activation } = await readModuleConfig(module, DENSE);
    projections.push({ directory: path, outputSize, hasBias: bias, hasTanh: activation === TANH });
  }
  return {
    directory,
    hiddenSize: config.hidden_size,
    intermediateSize: config.intermediate_size,
    headCount: config.num_attention_heads,
    layerCount: config.num_hidden_layers,
    epsilon: config.layer_norm_eps,
    firstPosition: config.model_type === "xlm-roberta" ? config.pad_token_id + 1 : 0,
    foldsCase: textConfig.do_lower_case ?? false,
    pooling: modules.length > 1 ? (await readModuleConfig(1, POOLING)).pooling_mode : "mean",
    projections,
  };
}

/** Returns the path of a file without which the model cannot run. */
export async function requireFile(files: ModelFiles, file: string): Promise<string> {
  const path = await files.resolve(file);
  if (path === undefined) throw createUnsupportedError(files, `it has no ${file}`);
  return path;
}

/** Reads a JSON file without which the model cannot run. */
export async function readModelJson(files: ModelFiles, file: string): Promise<unknown> {
  const path = await requireFile(files, file);
  try {
    return await readJsonFile(path);
  } catch (error) {
    if (!(error instanceof CrosstopicError && error.code === "BAD_INPUT")) throw error;
    const problem = `${file} is not valid JSON. It may be truncated, or be a Git LFS pointer. Download it again.`;
    throw createEncoderError(files.name, problem, error);
  }
}

/** `fallback` is the content of a file that is optional. */
async function readConfig<Config>(
  files: ModelFiles,
  file: string,
  schema: v.GenericSchema<unknown, Config>,
  fallback?: Config,
): Promise<Config> {
  if (fallback && !(await files.resolve(file))) return fallback;
  const result = v.safeParse(schema, await readModelJson(files, file));
  if (!result.success) throw createUnsupportedError(files, `in ${file}, ${formatIssue(result.issues[0])}`);
  return result.output;
}

function createUnsupportedError({ name }: ModelFiles, problem: string): Error {
  const hint = "Use a BERT or XLM-RoBERTa model with model.safetensors and tokenizer.json.";
  return createEncoderError(name, `${problem}. ${hint}`);
}
