// Reads Excel workbooks as sheets of text cells.
import { setImmediate } from "node:timers/promises";
import { getExecutionContext, loadBinding, type PackedSheet } from "../../core/binding.js";
import { CrosstopicError, createInputError } from "../../core/errors.js";
import { createLimitError, LIMITS } from "../../core/limits.js";
import type { FileLocation } from "../../core/location.js";
import { createFileLocation, type InputFile, readAllBytes, readSignature } from "./bytes.js";
import type { Row, Sheet } from "./csv.js";
import { COMPOUND_FILE_SIGNATURE, ZIP_SIGNATURE } from "./signatures.js";

/** Unpacking a sheet yields to the event loop after this many rows. */
const YIELD_INTERVAL = 8192;

/** Returns whether `file` is a zip archive, as a workbook is. Throws for the Office formats that cannot be read. */
export async function isWorkbook(file: InputFile): Promise<boolean> {
  const signature = await readSignature(file);
  if (!COMPOUND_FILE_SIGNATURE.test(signature)) return ZIP_SIGNATURE.test(signature);
  const hint = "Save it as .xlsx without one, or as CSV.";
  throw createInputError(createFileLocation(file), `this is an old Office file, or has a password. ${hint}`);
}

/** Returns the visible worksheets of `file`, and the hidden ones whose name `isRequested` accepts. */
export async function readWorkbook(file: InputFile, isRequested?: (name: string) => boolean): Promise<Sheet[]> {
  const location = createFileLocation(file);
  const bytes = await readAllBytes(file);
  const result = await loadBinding()
    .readWorkbook(bytes, LIMITS.workbookBytes.max, LIMITS.workbookCells.max, getExecutionContext(1))
    .catch((cause) => {
      throw createMalformedError(bytes, location, cause);
    });
  if (!Array.isArray(result)) {
    throw result.limit
      ? createLimitError(result.limit, location)
      : createMalformedError(bytes, location, new Error(result.message));
  }
  const sheets: Sheet[] = [];
  for (const sheet of result) {
    const { name, isHidden, uncalculatedCell } = sheet;
    if (isHidden && !isRequested?.(name)) continue;
    if (uncalculatedCell) {
      const problem = `the formula in cell ${uncalculatedCell} was never calculated.`;
      const hint = "Open the workbook in a spreadsheet program, recalculate it, and save it.";
      throw createInputError({ ...location, sheet: name }, `${problem} ${hint}`);
    }
    sheets.push({ name, rows: await unpackRows(sheet) });
  }
  return sheets;
}

/** Returns the non-empty rows of a sheet, each padded to its last column. */
async function unpackRows({ text, cells, mergedRanges, columnCount }: PackedSheet): Promise<Row[]> {
  const rowsByLine = new Map<number, Row>();
  let row: Row | undefined;
  let offset = 0;
  for (let index = 0; index < cells.length; index += 3) {
    const line = cells[index] + 1;
    if (row?.line !== line) {
      row = rowsByLine.getOrInsertComputed(line, () => ({ line, cells: new Array(columnCount).fill("") }));
      if (rowsByLine.size % YIELD_INTERVAL === 0) await setImmediate();
    }
    const end = offset + cells[index + 2];
    row.cells[cells[index + 1]] = text.slice(offset, end);
    offset = end;
  }
  fillMergedCells(rowsByLine, mergedRanges);
  return [...rowsByLine.values()].sort((a, b) => a.line - b.line);
}

/**
 * Copies the value of each merged range down its first column, into the rows that have a cell of their own. It is not
 * copied across columns, where it is a title or a text that overflows.
 */
function fillMergedCells(rowsByLine: Map<number, Row>, ranges: Uint32Array): void {
  for (let index = 0; index < ranges.length; index += 3) {
    const [firstLine, lastLine, column] = [ranges[index] + 1, ranges[index + 1] + 1, ranges[index + 2]];
    const value = rowsByLine.get(firstLine)?.cells[column];
    for (let line = firstLine + 1; value && line <= lastLine; line++) {
      const row = rowsByLine.get(line);
      if (!row) continue;
      row.cells[column] = value;
      row.mergedFromLine = Math.min(row.mergedFromLine ?? firstLine, firstLine);
    }
  }
}

function createMalformedError(bytes: Buffer, location: FileLocation, cause: unknown): Error {
  return new CrosstopicError("BAD_INPUT", describeMalformedFile(bytes), { location, cause });
}

/** A zip archive has the names of its parts as plain text, and OpenDocument stores its media type uncompressed. */
function describeMalformedFile(bytes: Buffer): string {
  const hint = "Save it as .xlsx, or as CSV.";
  if (bytes.includes("mimetypeapplication/vnd.oasis.opendocument")) return `this is an OpenDocument file. ${hint}`;
  if (bytes.includes("xl/workbook.bin")) return `this is a binary workbook (.xlsb). ${hint}`;
  if (bytes.includes("word/document.xml")) return "this is a Word document. Save it as plain text.";
  if (ZIP_SIGNATURE.test(bytes.toString("latin1", 0, 4)) && !bytes.includes("xl/")) {
    return "this is a zip archive, not an Excel workbook. Extract its files first.";
  }
  return `this is not an Excel workbook, or it is corrupt. ${hint}`;
}
