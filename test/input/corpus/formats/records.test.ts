import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { toJsonLines } from "../../../support/files.ts";
import { createWorkbook, readDocumentSummaries, readDocuments } from "../../../support/reading.ts";

const DOCUMENTS = [
  { id: "1", lang: "de", text: 'Größe, "Preis"', labels: ["a", "b"], metadata: { outlet: "Post" } },
  { id: "2", lang: "de", text: "zwei\nZeilen", labels: [], metadata: { outlet: "" } },
];
const CSV = 'id,lang,text,labels,outlet\n1,de,"Größe, ""Preis""",a;b,Post\n2,de,"zwei\nZeilen",,\n';
const TSV = 'id\tlang\ttext\tlabels\toutlet\n1\tde\t"Größe, ""Preis"""\ta|b\tPost\n2\tde\t"zwei\nZeilen"\t\t\n';
const JSONL = toJsonLines(
  DOCUMENTS.map(({ metadata, ...fields }) => ({ ...fields, ...metadata, id: Number(fields.id) })),
);

test.each([
  ["a.jsonl", "numeric ids", JSONL],
  ["a.jsonl.gz", "gzip", gzipSync(JSONL)],
  ["a.JSONL", "a BOM and blank CRLF lines", `\uFEFF\r\n${JSONL.replaceAll("\n", "\r\n\r\n")}`],
  ["a.jsonl", "language names", JSONL.replaceAll('"lang":"de"', '"Language":"German"')],
  ["a.jsonl", "regions and no final line break", JSONL.replaceAll('"de"', '"de_AT"').trimEnd()],
  ["a.json", "an array", JSON.stringify(DOCUMENTS)],
  ["a.json", "an indented array", `\uFEFF${JSON.stringify(DOCUMENTS, null, 2).replaceAll("\n", "\r\n")}`],
  ["a.json", "a wrapper object", JSON.stringify({ count: 2, data: DOCUMENTS }, null, 2)],
  ["a.jsonl", "indented objects", DOCUMENTS.map((document) => JSON.stringify(document, null, 2)).join("\n")],
  ["a.txt", "JSON Lines", JSONL],
  ["piped", "a title above CSV", `Our stories\n\n${CSV}`],
  ["a.txt", "UTF-16 TSV", Buffer.from(`\uFEFF${TSV}`, "utf16le")],
  [
    "a.csv",
    "the title Text and a repeated header",
    `Text\n${CSV.replace("\n2,de", "\nid,lang,text,labels,outlet\n2.0,German (Austria)")}`,
  ],
  [
    "a.csv",
    "full-width characters",
    CSV.replace("id,lang", "ｉｄ,lang").replace("1,de", "１,ＤＥ").replace(",Post", ", Post "),
  ],
  ["a.csv", "commas", CSV],
  [
    "a.csv",
    "a title and empty rows",
    `\uFEFFOur stories, 2025\n,,\n${CSV.replace("id,lang,text", " ID ,Lang,TEXT")},,,,\n\n`,
  ],
  [
    "a.csv",
    "semicolons, CR and pandas lists",
    'id;lang;text;labels;outlet\r1;deu;"Größe, ""Preis""";"[\'a\', \'b\']";Post\r2;DE;"zwei\nZeilen";[];\r',
  ],
  ["a.tsv", "tabs", TSV],
  ["a.tsv.gz", "gzipped UTF-16", gzipSync(Buffer.from(`\uFEFF${TSV}`, "utf16le"))],
  ["a.csv", "big-endian UTF-16", Buffer.from(`\uFEFF${CSV}`, "utf16le").swap16()],
])("reads %s with %s", async (name, _, content) => {
  expect(await readDocuments({ [name]: content })).toEqual(DOCUMENTS);
});

describe("a workbook with several sheets of documents", () => {
  const createSheet = (text) => [
    ["id", "text"],
    [1, text],
  ];

  test("is read completely if each sheet is named for a language", async () => {
    const workbook = createWorkbook({ English: createSheet("a"), de: createSheet("b") });
    expect(await readDocumentSummaries({ "a.xlsx": workbook })).toEqual(["en 1 a", "de 1 b"]);
  });

  test("otherwise requires the option sheets", async () => {
    const files = { "en.xlsx": createWorkbook({ Raw: createSheet("a"), Clean: createSheet("b") }) };
    await expect(readDocuments(files)).rejects.toThrow(/several sheets.*"sheets": "Raw", "Clean"/);
    expect(await readDocumentSummaries(files, { sheets: ["clean"] })).toEqual(["en 1 b"]);
  });
});
