// The languages that a model card lists in its YAML front matter.
import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import { toFileError } from "../core/errors.js";
import { isRecord } from "../core/schema.js";
import { findStandardLanguageCode, toLanguageCode } from "../input/languages/codes.js";
import type { ModelFiles } from "./source.js";

export const MODEL_CARD_FILE = "README.md";
const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?\n)---[ \t]*(?:\r?\n|$)/s;

/** Returns codes without a script or region, or `undefined` if the model has no card or the card lists no language. */
export async function readCardLanguages(files: ModelFiles): Promise<ReadonlySet<string> | undefined> {
  const path = await files.resolve(MODEL_CARD_FILE);
  if (!path) return undefined;
  const text = await readFile(path, "utf8").catch((error) => {
    throw toFileError("read", path, error);
  });
  const metadata = parseFrontMatter(text);
  const tags = [metadata.language, metadata.language_bcp47].flat().filter((tag) => typeof tag === "string");
  const codes = new Set(
    tags.flatMap((tag) => findStandardLanguageCode(toLanguageCode(tag) ?? "")?.split("-")[0] ?? []),
  );
  // Cards and corpora use either code for written Norwegian.
  if (codes.has("nb") || codes.has("no")) codes.add("nb").add("no");
  return codes.size > 0 ? codes : undefined;
}

/** Returns an empty object if there is no valid front matter. Every scalar is a string, including `no`. */
function parseFrontMatter(text: string): Record<string, unknown> {
  try {
    const metadata = parse(text.match(FRONT_MATTER)?.[1] ?? "", {
      schema: "failsafe",
      logLevel: "error",
      uniqueKeys: false,
    });
    return isRecord(metadata) ? metadata : {};
  } catch {
    return {};
  }
}
