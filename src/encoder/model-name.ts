// Tells a local directory from the name of a model on the hub. A mistyped path must not be sent to the hub.
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { formatOption } from "../core/format.js";
import { BROADEST_MODEL, findRecommendedModel } from "./catalog.js";
import { createEncoderError } from "./source.js";

const NAME_PART = String.raw`\w(?:[\w.-]{0,94}\w)?`;
const REVISION_PART = String.raw`\w[\w.+-]*`;
const HUB_NAME = new RegExp(`^((${NAME_PART})/${NAME_PART})(?:@(${REVISION_PART}(?:/${REVISION_PART})*))?$`);
/** The hub forbids these. `--` separates the owner from the model in the cache. */
const FORBIDDEN_IN_NAME = /--|\.\.|\.git$/;
const FILE_EXTENSION = /\.((nd)?json|jsonl|csv|tsv|txt|md|gz|zip|xlsx?|parquet|tmx|vec|ctm|bin|onnx|safetensors)$/i;

/** A model's directory has one of these. Any other directory is probably an input that the flag took as its value. */
const MODEL_MARKERS = ["config.json", "modules.json"];

export interface HubName {
  name: string;
  revision: string;
}

/** Returns `undefined` if `text` is a local model's directory. */
export async function parseHubName(text: string): Promise<HubName | undefined> {
  const stats = await stat(text).catch(() => undefined);
  if (MODEL_MARKERS.some((file) => existsSync(join(text, file)))) return undefined;
  const defaultHint = `For the recommended model, give ${formatOption("encoder", true)} without a name, after any input files.`;
  if (stats) {
    const found = stats.isDirectory() ? "it has no config.json" : "it is a file";
    throw createEncoderError(text, `${found}, expected a model's directory or Hugging Face name. ${defaultHint}`);
  }
  const [, name, owner, revision] = HUB_NAME.exec(text) ?? [];
  if (!name || FORBIDDEN_IN_NAME.test(name) || (!revision && FILE_EXTENSION.test(name))) {
    const problem = `there is no such directory, and it is not a Hugging Face name such as ${BROADEST_MODEL}`;
    throw createEncoderError(text, `${problem}. ${defaultHint}`);
  }
  if (!revision && !findRecommendedModel(name) && (await stat(owner).catch(() => undefined))?.isDirectory()) {
    const hint = `For the Hugging Face model of that name, use ${formatOption("encoder", `${name}@main`)}.`;
    throw createEncoderError(text, `there is no such directory in ${owner}. ${hint}`);
  }
  return { name, revision: revision ?? "main" };
}
