// Helpers that write input files to a temporary directory and read them back.
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect } from "vitest";
import { readCorpus, train } from "../../lib/index.js";
import { createTempDirectory } from "./files.ts";

/** Training options for tests that need only the input stage. */
export const MINIMAL_TRAINING = { method: "lda", topics: 1, iterations: 1 };

const OFFICE_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** Writes `files`, given as contents by path, and reads `inputs` as a corpus. An input may have a `LANG=` prefix. */
export async function readDocuments(files, { inputs = Object.keys(files), ...options } = {}) {
  const directory = createTempDirectory(files);
  const absoluteInputs = inputs.map((input) => input.replace(/[^=]*$/, (path) => join(directory, path)));
  return Array.fromAsync(await readCorpus(absoluteInputs, options));
}

/** Like `readDocuments`, but returns each document as the string `LANG ID TEXT`. */
export async function readDocumentSummaries(files, options = {}) {
  return (await readDocuments(files, options)).map(({ lang, id, text }) => `${lang} ${id} ${text}`);
}

export function expectLimitError(files, pattern) {
  const expectedError = { code: "TOO_LARGE", message: expect.stringMatching(pattern) };
  return expect(readDocuments(files)).rejects.toMatchObject(expectedError);
}

/** Writes `content` to a file in a new directory, and returns its path. */
export function writeTempFile(name, content) {
  return join(createTempDirectory({ [name]: content }), name);
}

/**
 * Returns the bytes of an xlsx file. `sheets` maps each name to rows of cells, or to the XML of the rows. `settingsXml`
 * is added to the workbook's own part, each sheet has the `mergedRanges`, and the cell style `s="1"` has the number format `dateFormat`.
 */
export function createWorkbook(
  sheets,
  { hiddenSheets = [], settingsXml = "", mergedRanges = [], dateFormat = "yyyy-mm-dd" } = {},
) {
  const names = Object.keys(sheets);
  const sheetElements = names.map(
    (name, index) =>
      `<sheet name="${name}" sheetId="${index + 1}" state="${hiddenSheets.includes(name) ? "hidden" : "visible"}" r:id="r${index}"/>`,
  );
  const relationships = names.map(
    (_, index) =>
      `<Relationship Id="r${index}" Type="${OFFICE_RELATIONSHIPS}/worksheet" Target="worksheets/sheet${index}.xml"/>`,
  );
  const mergesXml = `<mergeCells>${mergedRanges.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells>`;
  const parts = {
    "xl/workbook.xml": `<workbook xmlns:r="${OFFICE_RELATIONSHIPS}"><sheets>${sheetElements.join("")}</sheets>${settingsXml}</workbook>`,
    "_rels/.rels": `<Relationships><Relationship Id="r" Type="${OFFICE_RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${dateFormat}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${relationships.join("")}</Relationships>`,
  };
  for (const [index, rows] of Object.values(sheets).entries()) {
    const rowsXml = typeof rows === "string" ? rows : rows.map(formatRowXml).join("");
    parts[`xl/worksheets/sheet${index}.xml`] = `<worksheet><sheetData>${rowsXml}</sheetData>${mergesXml}</worksheet>`;
  }
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))));
}

/** Returns the bytes of a Parquet file that has the first of `rows` as its header, and the others as strings. */
export function createParquet([header, ...rows], options = {}) {
  const columnData = header.map((name, column) => ({
    name,
    type: "STRING",
    data: rows.map((row) => String(row[column])),
  }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

function formatRowXml(cells, rowIndex) {
  const cellElements = cells.map((value, column) => {
    const reference = `${"ABCDEFGH"[column]}${rowIndex + 1}`;
    return typeof value === "number"
      ? `<c r="${reference}"><v>${value}</v></c>`
      : `<c r="${reference}" t="inlineStr"><is><t>${value}</t></is></c>`;
  });
  return `<row r="${rowIndex + 1}">${cellElements.join("")}</row>`;
}

export function formatCsv(rows, delimiter = ",", lineEnding = "\n") {
  const formatCell = (cell) => (/[",;\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((cells) => cells.map(formatCell).join(delimiter) + lineEnding).join("");
}

/** Returns the ways in which people save `table`, each as `[description, extension, content]`. */
export function createTableVariants(table) {
  const [header, ...rows] = table;
  const blankRow = header.map(() => "");
  const titleRows = [["Our data, 2025"], ["Exported", "today"], blankRow];
  return [
    ["commas", "csv", formatCsv(table)],
    ["semicolons, a BOM and CRLF", "csv", `\uFEFFsep=;\r\n${formatCsv(table, ";", "\r\n")}`],
    ["CR", "csv", formatCsv(table, ",", "\r")],
    ["UTF-16 with tabs", "tsv", Buffer.from(`\uFEFF${formatCsv(table, "\t", "\r\n")}`, "utf16le")],
    ["padded upper-case headings", "csv", formatCsv([header.map((heading) => ` ${heading.toUpperCase()} `), ...rows])],
    ["a title and blank rows", "csv", formatCsv([...titleRows, header, ...rows.flatMap((row) => [row, blankRow])])],
    ["NFD", "csv", formatCsv(table).normalize("NFD")],
    ["a workbook", "xlsx", createWorkbook({ About: [["Notes"]], Data: [["Our data"], [], ...table] })],
    ["Parquet", "parquet", createParquet(table)],
  ];
}

/** Returns the sorted vocabulary that training extracts from one document. */
export async function extractWords(lang, text, options = {}) {
  const model = await train([{ lang, text }], { ...MINIMAL_TRAINING, ...options });
  const [topic] = model.topics({ top: 50 });
  return topic.words[lang].map(({ word }) => word).sort();
}
