// Reads and validates weighted links between documents.
import { createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { resolveOptions } from "../../core/options.js";
import { isRecord } from "../../core/schema.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import { toInputList } from "../../io/readers/paths.js";
import { FILE_OPTIONS, type FileOptions } from "../../io/readers/text.js";
import { parseIdCell } from "../cells.js";
import { parseDocumentId } from "../corpus/document.js";
import { normalizeHeading } from "../headings.js";
import { resolveLanguage } from "../languages/codes.js";
import { createHeaderSpec, hasHeading, isJsonFile, parseWeight, readRecords } from "./records.js";

/** A symmetric link between two documents of different languages that should have similar topics. */
export interface DocumentLink {
  sourceLang: string;
  sourceId: string | number;
  targetLang: string;
  targetId: string | number;
  /** Default 1, which means a translation. A document's weights on one language are scaled to sum to at most 1. */
  weight?: number;
}

export type ParsedDocumentLink = DocumentLink & { sourceId: string; targetId: string; weight: number };

const REQUIRED_FIELDS = ["sourceLang", "sourceId", "targetLang", "targetId"] as const;
export const LINK_FIELDS = [...REQUIRED_FIELDS, "weight"] as const;

const HEADER = createHeaderSpec("sourceId", (headings) => hasHeading(headings, /^sourceid$/));

/**
 * Reads files whose records have the fields of {@link DocumentLink}.
 *
 * @param inputs Each is a CSV, TSV, xlsx, Parquet or JSON file.
 * @param options The encoding of the files.
 * @returns The links in file order, for the training option `documentLinks`.
 * @example
 * const model = await train(corpus, { documentLinks: await readDocumentLinks("links.csv") });
 */
export async function readDocumentLinks(
  inputs: string | readonly string[],
  options: FileOptions = {},
): Promise<DocumentLink[]> {
  const { encoding } = resolveOptions(FILE_OPTIONS, options);
  const paths = toInputList(inputs);
  const links: DocumentLink[] = [];
  for (const path of paths) {
    const file = { path, encoding };
    const isTable = !(await isJsonFile(file));
    for await (const { record, location } of readRecords(file, HEADER)) {
      const link = parseDocumentLink(record, location);
      if (isTable) {
        link.sourceId = parseIdCell(link.sourceId, location);
        link.targetId = parseIdCell(link.targetId, location);
      }
      links.push(link);
    }
  }
  return recordSourceFiles(links, paths);
}

/** Validates and normalises a link from a file or a program. Keys may be spelled as in `Source Language`. */
export function parseDocumentLink(record: unknown, location: Location): ParsedDocumentLink {
  const entries = Object.entries(isRecord(record) ? record : {});
  const fields = new Map(entries.map(([key, value]) => [normalizeHeading(key).replace("language", "lang"), value]));
  const sourceLang = fields.get("sourcelang");
  const targetLang = fields.get("targetlang");
  const sourceId = parseDocumentId(fields.get("sourceid"), location);
  const targetId = parseDocumentId(fields.get("targetid"), location);
  if (!sourceLang || !targetLang || sourceId === undefined || targetId === undefined) {
    throw createInputError(location, `a link needs ${REQUIRED_FIELDS.join(", ")}, found ${formatValue(record)}.`);
  }
  return {
    sourceLang: resolveLanguage(sourceLang, location),
    sourceId,
    targetLang: resolveLanguage(targetLang, location),
    targetId,
    weight: parseWeight(fields.get("weight"), location) ?? 1,
  };
}
