import { join } from "node:path";
import { expect, test } from "vitest";
import { readCorpus } from "../../../../lib/index.js";
import { DATA_DIRECTORY } from "../../../support/files.ts";
import { expectLimitError, readDocumentSummaries, readDocuments } from "../../../support/reading.ts";

const UNIT = `<tu><note>no</note><tuv xml:lang="EN-US"><seg>A <bpt i="1">{\\b </bpt>big<ept i="1">}</ept> <hi>size</hi></seg></tuv>
<tuv lang="de"><prop type="x">no</prop><seg><![CDATA[Größe]]> &amp; mehr</seg></tuv></tu>`;

function createTmx(body, prolog = "") {
  return `${prolog}<tmx version="1.4"><header srclang="en"/><body>${body}</body></tmx>`;
}

test.each([
  ["a.tmx", "UTF-8", createTmx(UNIT)],
  ["a.tmx", "UTF-16", Buffer.from(`\uFEFF${createTmx(UNIT, '<?xml version="1.0" encoding="UTF-16"?>')}`, "utf16le")],
  ["a.txt", "Latin-1", Buffer.from(createTmx(UNIT, '<?xml version="1.0" encoding="ISO-8859-1"?>'), "latin1")],
])("reads %s in %s as linked segments without inline codes", async (name, _, content) => {
  expect(await readDocumentSummaries({ [name]: content })).toEqual(["en 1 A big size", "de 1 Größe & mehr"]);
});

test("rejects a truncated file", async () => {
  await expect(readDocuments({ "a.tmx": createTmx(UNIT).slice(0, -9) })).rejects.toThrow(
    /a.tmx:2: this is not valid XML/,
  );
});

test("does not expand the entities that a file defines", async () => {
  const tmx = createTmx(UNIT.replace("mehr", "&b;"), '<!DOCTYPE tmx [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>');
  await expect(readDocuments({ "a.tmx": tmx })).rejects.toThrow(/undefined entity/);
});

test("rejects nesting above the depth limit", async () => {
  await expectLimitError({ "a.tmx": `<tmx>${"<a>".repeat(200)}` }, /levels of XML/);
});

test("reads every unit of a file from OmegaT", { tags: ["corpora"] }, async () => {
  const path = join(DATA_DIRECTORY, "native-formats/omegat-en-de-excerpt.tmx");
  const documents = await Array.fromAsync(await readCorpus(path));
  // One of the 614 segments is empty.
  expect(documents).toHaveLength(613);
  expect(new Set(documents.map(({ id }) => id)).size).toBe(307);
  expect([...new Set(documents.map(({ lang }) => lang))]).toEqual(["en", "de"]);
});

test("keeps the text of a <sub> inside an inline code, without the codes inside it", async () => {
  const footnote = '<sub>old <bpt i="1">{b</bpt>tower<ept i="1">}</ept></sub>';
  const unit = `<tu><tuv xml:lang="en"><seg>A light<bpt i="2">{fn ${footnote}}</bpt>house</seg></tuv></tu>`;
  expect(await readDocumentSummaries({ "a.tmx": createTmx(unit) })).toEqual(["en 1 A lighthouse\nold tower"]);
});

test("two variants of a language are an error that names both, until one is selected", async () => {
  const createFiles = (texts) => {
    const variants = Object.entries(texts).map(([tag, text]) => `<tuv xml:lang="${tag}"><seg>${text}</seg></tuv>`);
    return { "a.tmx": createTmx(`<tu>${variants.join("")}</tu>`) };
  };
  const files = createFiles({ en: "bus", "pt-BR": "ônibus", "pt-PT": "autocarro" });
  await expect(readDocuments(files)).rejects.toThrow(/"pt-BR" and "pt-PT" are both the language "pt".*pt=pt-BR/);
  expect(await readDocumentSummaries(files, { textColumns: ["pt=pt-PT"] })).toEqual(["pt 1 autocarro", "en 1 bus"]);
  expect(await readDocumentSummaries(files, { inputs: ["en=a.tmx"] })).toEqual(["en 1 bus"]);
  expect(await readDocumentSummaries(createFiles({ "en-US": "bus", "en-GB": "bus" }))).toEqual(["en 1 bus"]);
});
