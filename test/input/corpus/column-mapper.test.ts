import { describe, expect, test } from "vitest";
import { readDocumentSummaries, readDocuments } from "../../support/reading.ts";

describe("long format", () => {
  const files = { "a.csv": "Story No,Sprache,Title,Body,Desk,text\n7,de,Titel,Inhalt,a;b,x\n8,en,,Body,,y\n" };
  const columns = { idColumn: "story_no", langColumn: "sprache", textColumns: ["title", "Body"], labelColumn: "Desk" };

  test("options select the columns, and several text columns are joined", async () => {
    expect(await readDocuments(files, columns)).toEqual([
      { id: "7", lang: "de", text: "Titel\nInhalt", labels: ["a", "b"], metadata: { text: "x" } },
      { id: "8", lang: "en", text: "Body", labels: [], metadata: { text: "y" } },
    ]);
  });

  test("a selected column may be absent from some files, but not from all", async () => {
    const mixedFiles = { "en.jsonl": '{"body":"a"}\n{"title":"b","body":"c"}', "de.csv": "text\nd" };
    const documents = await readDocuments(mixedFiles, { textColumns: ["title", "body"] });
    expect(documents.map(({ text }) => text)).toEqual(["a", "b\nc", "d"]);
    await expect(readDocuments(mixedFiles, { textColumns: ["titel", "body"] })).rejects.toThrow(
      /no column "titel". Did you mean "title"/,
    );
    await expect(readDocuments(files, { ...columns, idColumn: "key" })).rejects.toThrow(/no column "key"/);
  });

  test("rejects a record without text, and names the option that selects it", async () => {
    await expect(readDocuments({ "en.jsonl": '{"body":"a"}' })).rejects.toThrow(
      /en.jsonl:1: no "text" or "tokens" field among "body".*"textColumns"/,
    );
  });

  test("rows without ids are unlinked", async () => {
    expect(await readDocuments({ "en.csv": "text\na", "de.csv": "text\nb" })).toEqual([
      { lang: "en", text: "a" },
      { lang: "de", text: "b" },
    ]);
  });

  test("__proto__ is an ordinary metadata field", async () => {
    const [{ metadata }] = await readDocuments({ "en.jsonl": '{"text":"a","__proto__":{"x":1}}' });
    expect(Object.entries(metadata)).toEqual([["__proto__", { x: 1 }]]);
  });
});

describe("wide format", () => {
  test.each([
    ["en,de\nrain,Regen\n\nsun,\n"],
    ["No,English,German,cat\n1,rain,Regen,x\n2,sun,,y\n"],
    ["Nr,en,de,ts\n1,rain,Regen,2026-01-02 10:00\n2,sun,,2026-01-03 09:30\n"],
    ["SN,en,de\nA-1,rain,Regen\nA-2,sun,NA\n"],
    ["text_no,text_en,text_de\n1,rain,Regen\n2,sun,#N/A\n"],
    ["en,de,to\nrain,Regen,desk\nsun,,desk\n", { labelColumn: "to" }],
    ["eng;deu\nrain;Regen\nsun;\n"],
    ["Text (EN),text_de,url_en\nrain,Regen,x\nsun,,y\n"],
    ["body_en,body_de\nrain,Regen\nsun,\n", { textColumns: ["body"] }],
    ["Source,Target\nrain,Regen\nsun,\n", { textColumns: ["en=source", "German=target"] }],
  ])("links the cells of each row of %j", async (csv, options) => {
    expect(await readDocumentSummaries({ "a.csv": csv }, options)).toEqual(["en 1 rain", "de 1 Regen", "en 2 sun"]);
  });

  test("a Norwegian column that starts with a number is not a column of row numbers", async () => {
    const summaries = await readDocumentSummaries({ "a.csv": "en,no\n2024,2024\nrain,regn\n" });
    expect(summaries).toEqual(["en 1 2024", "no 1 2024", "en 2 rain", "no 2 regn"]);
  });

  test("keeps ids, joins text columns by language, and selects the declared language", async () => {
    const files = { "a.csv": "id,title_en,body_en,title_de,body_de\nx,A,B,C,D\n" };
    const textColumns = ["title", "body"];
    expect(await readDocumentSummaries(files, { textColumns })).toEqual(["en x A\nB", "de x C\nD"]);
    expect(await readDocumentSummaries(files, { textColumns, inputs: ["de=a.csv"] })).toEqual(["de x C\nD"]);
  });

  test("generated ids include the file name if there are several files", async () => {
    const files = { "a.csv": "en,de\nA,B", "b.jsonl": '{"en":"C","de":"D"}' };
    expect(await readDocumentSummaries(files)).toEqual(["en a:1 A", "de a:1 B", "en b:1 C", "de b:1 D"]);
  });
});

describe("variants of one language", () => {
  test.each([
    ["a.csv", "en,pt-BR,pt-PT\nbus,ônibus,autocarro", ""],
    ["a.csv", "text_en,text_pt-BR,text_pt-PT\nbus,ônibus,autocarro", "text_"],
    ["a.jsonl", '{"translation":{"en":"bus","pt-BR":"ônibus","pt-PT":"autocarro"}}', "translation."],
  ])("in %s, case %#, are an error that names both, until they are selected", async (name, content, prefix) => {
    const files = { [name]: content };
    await expect(readDocuments(files)).rejects.toThrow(`"${prefix}pt-BR" and "${prefix}pt-PT" are both the language`);
    const textColumns = [`en=${prefix}en`, `pt=${prefix}pt-BR`, `european=${prefix}pt-PT`];
    const expected = ["en 1 bus", "pt 1 ônibus", "european 1 autocarro"];
    expect(await readDocumentSummaries(files, { textColumns })).toEqual(expected);
  });
});

describe("nested fields", () => {
  const readRecord = (record, options = {}) => readDocuments({ "a.jsonl": JSON.stringify(record) }, options);

  test.each([
    [{ translation: { en: "rain", id: "hujan", de: null } }],
    [{ data: [{ translation: { en: "rain", id: "hujan" } }] }],
    [{ translations: { language: ["en", "id"], translation: ["rain", "hujan"] } }],
    [{ "translation.en": "rain", "translation.id": "hujan" }],
    [{ text: { English: "rain", ind: "hujan" } }],
    [{ title: { en: "rain", id: "hujan" } }, { textColumns: ["title"] }],
    [{ translation: { en: "rain", id: "hujan" } }, { textColumns: ["translation.en", "translation.id"] }],
    [{ pair: { from: "rain", to: "hujan" } }, { textColumns: ["en=pair.from", "id=pair.to"] }],
  ])("%j holds two linked documents", async (record, options) => {
    expect(await readRecord(record, options)).toEqual([
      { id: "1", lang: "en", text: "rain" },
      { id: "1", lang: "id", text: "hujan" },
    ]);
  });

  test("dotted paths select every field, and the selected values leave the metadata", async () => {
    const record = { Post: { key: 7, locale: "de", tags: ["x"], parts: [{ body: "a" }, { body: "b" }], views: 3 } };
    const options = { idColumn: "post.key", langColumn: "post.locale", labelColumn: "post.tags" };
    expect(await readRecord(record, { ...options, textColumns: ["post.parts.body"] })).toEqual([
      { id: "7", lang: "de", text: "a\nb", labels: ["x"], metadata: { Post: { views: 3 } } },
    ]);
    expect(await readRecord(record, { ...options, textColumns: ["post.parts.1.body"] })).toMatchObject([{ text: "b" }]);
  });

  test("an error lists the paths that can be selected", async () => {
    const record = { lang: "en", post: { body: "a" } };
    await expect(readRecord(record)).rejects.toThrow(/among "lang", "post.body"/);
    await expect(readRecord(record, { textColumns: ["post"] })).rejects.toThrow('textColumns: ["post.body"]');
    await expect(readRecord(record, { textColumns: ["post.body"], idColumn: "post.key" })).rejects.toThrow(/no column/);
  });
});
