import { expect, test } from "vitest";
import { createTableVariants, expectLimitError, readDocuments } from "../../support/reading.ts";

const TABLE = [
  ["id", "lang", "text", "label"],
  [7, "fr", "oui; non,\nbof", "été"],
];

test.each(createTableVariants(TABLE))("reads a table saved with %s", async (_, extension, content) => {
  expect(await readDocuments({ [`a.${extension}`]: content })).toEqual([
    { id: "7", lang: "fr", text: "oui; non,\nbof", labels: ["été"] },
  ]);
});

test("a quotation mark is text in an unquoted TSV file", async () => {
  const tsv = 'id\ttext\n1\t"Open quote\n2\tplain\n3\tclosed"\n4\t"Yes," he said\n';
  const documents = await readDocuments({ "en.tsv": tsv });
  expect(documents.map(({ text }) => text)).toEqual(['"Open quote', "plain", 'closed"', '"Yes," he said']);
});

test("a comma is text in a table with one column", async () => {
  expect(await readDocuments({ "en.csv": 'text\none, two\n"three, four"\n' })).toMatchObject([
    { text: "one, two" },
    { text: "three, four" },
  ]);
});

test.each([
  ["en.csv", 'id,text\n1,"a\nb"\n2,c,d\n', /en.csv:4: 3 cells where the header has 2/],
  ["en.csv", 'id,text\n1,a\n2,"b\n3,c\n', /en.csv:3: a quoted cell is never closed/],
  ["en.csv", "id;body\n1;a", /no column is headed "text" or "tokens". The first row has "id", "body"/],
  ["en.tsv", '"id"\t"text"\n"1"\t7\t"a"', /:2: 3 cells.*row.names = FALSE/],
  ["en.csv", "text,text\na,b", /two columns are headed "text"/],
  ["en.csv", "id,type,body\n1,text,a\n2,text,b", /no column is headed "text"/],
  ["a.csv", "n,from,to,body\n1,en,de,a\n2,en,de,b", /no column is headed "text"/],
  ["en.csv", "\n", /the file is empty/],
])("rejects %s with the content %j", async (name, content, pattern) => {
  await expect(readDocuments({ [name]: content })).rejects.toThrow(pattern);
});

test("rejects a row above the column limit", async () => {
  await expectLimitError({ "en.csv": `id,text\n1${",".repeat(30_000)}` }, /en.csv:2: over 20,000 cells/);
});
