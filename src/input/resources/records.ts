// Reads a resource file in JSON, CSV, TSV, workbook or Parquet format as records with named fields.
import { createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { isRecord } from "../../core/schema.js";
import { looksLikeJson, readJsonRecords } from "../../io/readers/json.js";
import { splitFileName } from "../../io/readers/paths.js";
import { isBinaryTable } from "../../io/readers/sheets.js";
import { type HeaderSpec, readTables } from "../../io/readers/table.js";
import { type LocatedRecord, readHead, type TextFile } from "../../io/readers/text.js";
import { isDocumentField, normalizeHeading } from "../headings.js";

export async function isJsonFile(file: TextFile): Promise<boolean> {
  if (await isBinaryTable(file)) return false;
  return /json/.test(splitFileName(file.path).extension ?? "") || looksLikeJson(await readHead(file));
}

export function hasCsvExtension({ path }: TextFile): boolean {
  return /^(csv|tsv|tab)$/.test(splitFileName(path).extension ?? "");
}

/** `expectedHeading` is the heading that an error message asks for. */
export function createHeaderSpec(expectedHeading: string, matches: HeaderSpec["matches"]): HeaderSpec {
  return { expected: `"${expectedHeading}"`, matches, mustBeUnique: isDocumentField };
}

/** Returns whether any of `headings` matches `pattern` after normalisation. */
export function hasHeading(headings: string[], pattern: RegExp): boolean {
  return headings.some((heading) => pattern.test(normalizeHeading(heading)));
}

export async function* readRecords(file: TextFile, header: HeaderSpec): AsyncGenerator<LocatedRecord> {
  const streams = (await isJsonFile(file))
    ? [readJsonRecords(file, (key) => header.matches([key]))]
    : (await readTables(file, header)).map(({ batches }) => batches);
  for (const batches of streams) for await (const records of batches) yield* records;
}

/** Returns the value of the first field of `record` whose key matches `pattern` after normalisation. */
export function getField(record: unknown, pattern: RegExp): unknown {
  if (!isRecord(record)) return undefined;
  return Object.entries(record).find(([key]) => pattern.test(normalizeHeading(key)))?.[1];
}

/** Parses an optional weight, which may be a number or a cell with a decimal point or a decimal comma. */
export function parseWeight(value: unknown, location: Location): number | undefined {
  const text = String(value ?? "");
  if (text.trim() === "") return undefined;
  const weight = Number(text.normalize("NFKC").replace(",", "."));
  if (weight >= 0 && Number.isFinite(weight)) return weight;
  throw createInputError(location, `a weight must be a number, zero or more, not ${formatValue(value)}.`);
}
