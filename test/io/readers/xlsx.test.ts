import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { LIMITS } from "../../../lib/core/limits.js";
import { readCorpus } from "../../../lib/index.js";
import { ROOT } from "../../support/files.ts";
import { createWorkbook, expectLimitError, readDocumentSummaries, readDocuments } from "../../support/reading.ts";

test("reads numbers, dates, formulas and rich text as they are displayed", async () => {
  expect(await Array.fromAsync(await readCorpus(join(ROOT, "test/fixtures/stories.xlsx")))).toEqual([
    { id: "7", lang: "de", text: "Die Größe & der\nPreis", metadata: { Date: "2025-04-03", Score: "0.1" } },
    { id: "8", lang: "en", text: "Size", metadata: { Date: "2025-12-31T23:30:00", Score: "" } },
  ]);
});

test("reads the stored result of a formula, and rejects a formula without one", async () => {
  const headerXml = '<row r="1"><c r="A1" t="inlineStr"><is><t>text</t></is></c></row>';
  const readCell = (cellXml) =>
    readDocumentSummaries({ "en.xlsx": createWorkbook({ a: `${headerXml}<row r="2">${cellXml}</row>` }) });
  expect(await readCell('<c r="A2"><f>3+4</f><v>7</v></c>')).toEqual(["en undefined 7"]);
  expect(await readCell('<c r="A2" t="str"><f>""</f><v></v></c>')).toEqual([]);
  await expect(readCell('<c r="A2"><f>3+4</f><v/></c>')).rejects.toThrow(/cell A2 was never calculated/);
});

const HEADER_XML = '<row><c t="inlineStr"><is><t>text</t></is></c><c t="inlineStr"><is><t>value</t></is></c></row>';

/** Returns a sheet with one document, whose field `value` is `cellXml`. Its rows and text cells have no references. */
function formatSheetXml(cellXml) {
  return `${HEADER_XML}<row><c t="inlineStr"><is><t>a</t></is></c>${cellXml}</row>`;
}

async function readValue(cellXml, options = {}) {
  const [{ metadata }] = await readDocuments({ "en.xlsx": createWorkbook({ A: formatSheetXml(cellXml) }, options) });
  return metadata.value;
}

test.each([
  ["a serial number", '<c s="1"><v>36526</v></c>', {}],
  ["a format without separators", '<c s="1"><v>36526</v></c>', { dateFormat: "yyyymmdd" }],
  ["the 1904 system", '<c s="1"><v>35064</v></c>', { settingsXml: '<workbookPr date1904="true"/>' }],
  ["an ISO date", '<c t="d"><v>2000-01-01</v></c>', {}],
  ["an ISO time", '<c t="d"><v>2000-01-01T00:00:00.000Z</v></c>', {}],
])("reads a date that is stored with %s", async (_, cellXml, options) => {
  expect(await readValue(cellXml, options)).toBe("2000-01-01");
});

test("reads every stored digit of a large integer, and invents none", async () => {
  expect(await readValue('<c r="B2"><v>1790000000000000123</v></c>')).toBe("1790000000000000123");
  expect(await readValue('<c r="B2"><v>1.79E+18</v></c>')).toBe("1.79E+18");
});

test("rejects a result of 0 only in a workbook that asks for recalculation", async () => {
  const options = { settingsXml: '<calcPr fullCalcOnLoad="1"/>' };
  await expect(readValue("<c><f>3+4</f><v>0</v></c>", options)).rejects.toThrow(/\[A\]: .* B2 was never calculated/);
  expect(await readValue("<c><f>3+4</f><v>7</v></c>", options)).toBe("7");
  expect(await readValue("<c><f>3-3</f><v>0</v></c>")).toBe("0");
});

test("reads a hidden sheet only if it is selected", async () => {
  const sheets = { Old: [["text"], ["draft"]], New: [["text"], ["final 🙂"], ["copy"]] };
  const files = { "en.xlsx": createWorkbook(sheets, { hiddenSheets: ["Old"] }) };
  expect(await readDocumentSummaries(files)).toEqual(["en undefined final 🙂", "en undefined copy"]);
  expect(await readDocumentSummaries(files, { sheets: ["old"] })).toEqual(["en undefined draft"]);
});

test("a value that is merged down is in every row, and one that is merged across is in its first column", async () => {
  const rows = [["Text"], ["country", "text", "note"], ["Peru", "a", "x"], ["", "b"], [], ["", "c"], ["", "d"]];
  const read = (mergedRanges) => readDocuments({ "en.xlsx": createWorkbook({ A: rows }, { mergedRanges }) });
  const getCountries = (documents) => documents.map(({ metadata }) => metadata.country);
  const documents = await read(["A1:C1", "A3:A6", "B4:C4"]);
  expect(getCountries(documents)).toEqual(["Peru", "Peru", "Peru", ""]);
  expect(documents[1]).toMatchObject({ text: "b", metadata: { note: "" } });
  expect(getCountries(await read(["A3:A1048576"]))).toEqual(["Peru", "Peru", "Peru", "Peru"]);
  expect(getCountries(await read([]))).toEqual(["Peru", "", "", ""]);
  await expect(read(new Array(10).fill("A3:A7"))).rejects.toThrow(/corrupt/);
});

test("subheadings in a merged header name the columns", async () => {
  const rows = [
    ["id", "Text"],
    ["", "en", "de"],
    [7, "rain", "Regen"],
  ];
  const files = { "a.xlsx": createWorkbook({ A: rows }, { mergedRanges: ["A1:A2", "B1:C1"] }) };
  expect(await readDocumentSummaries(files)).toEqual(["en 7 rain", "de 7 Regen"]);
});

test("rejects a part that is larger than its declared size", async () => {
  const workbook = createWorkbook({ A: [["text"], ["a"]] });
  workbook.writeUInt32LE(10, workbook.lastIndexOf("PK\x01\x02", undefined, "latin1") + 24);
  await expect(readDocuments({ "en.xlsx": workbook })).rejects.toThrow(/corrupt/);
});

test.each([
  ["a zip of text files", zipSync({ "a.txt": strToU8("rain") }), /this is a zip archive, not an Excel workbook/],
  [
    "OpenDocument",
    zipSync({ mimetype: strToU8("application/vnd.oasis.opendocument.spreadsheet") }, { level: 0 }),
    /OpenDocument/,
  ],
  [
    "a truncated archive",
    createWorkbook({ A: [["text"]] }).subarray(0, 200),
    /not an Excel workbook, or it is corrupt/,
  ],
  ["a compound file", Buffer.from("D0CF11E0A1B11AE1", "hex"), /old Office file, or has a password/],
])("rejects %s", async (_, content, pattern) => {
  await expect(readDocuments({ "en.xlsx": content })).rejects.toThrow(pattern);
});

test("rejects a workbook whose declared size is above the limit", async () => {
  const workbook = createWorkbook({ A: [[randomBytes(600_000).toString("base64")]] });
  // The uncompressed size is at offset 24 of an entry in the zip's central directory.
  workbook.writeUInt32LE(LIMITS.workbookBytes.max, workbook.lastIndexOf("PK\x01\x02", undefined, "latin1") + 24);
  await expectLimitError({ "en.xlsx": workbook }, /bytes in an unpacked workbook/);
});

test("rejects a sheet whose padded size is above the cell limit", async () => {
  const lastCellXml = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
  await expectLimitError({ "en.xlsx": createWorkbook({ A: lastCellXml }) }, /cells/);
});
