// CSV output that is safe to open in a spreadsheet.

export type CsvCell = string | number | undefined;

/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";
const FORMULA_PREFIX = /^[=+\-@\t\r]/;
const REQUIRES_QUOTES = /[",;\t\r\n]/;

function formatCsvCell(cell: CsvCell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A leading apostrophe prevents formula injection: the spreadsheet then treats the cell as text.
  const text = FORMULA_PREFIX.test(cell) && Number.isNaN(Number(cell)) ? `'${cell}` : cell;
  return REQUIRES_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Returns one record, including its line terminator. */
export function formatCsvLine(cells: readonly CsvCell[], delimiter = ","): string {
  return `${cells.map(formatCsvCell).join(delimiter)}\n`;
}

/** Yields the lines of a whole file, which starts with a byte order mark. */
export function* formatCsvLines(header: readonly string[], rows: Iterable<readonly CsvCell[]>): Generator<string> {
  yield BYTE_ORDER_MARK + formatCsvLine(header);
  for (const row of rows) yield formatCsvLine(row);
}
