import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildLanguageModel, loadLanguageModel, readCorpus } from "../../../lib/index.js";
import { createTempDirectory, createTempPath, fromJsonLines, NEWS_FILES } from "../../support/files.ts";

const [english, german, , chinese] = NEWS_FILES.map((path) => fromJsonLines(readFileSync(path, "utf8")));
const setLanguage = (documents, lang?: string) => documents.map(({ text }) => ({ lang, text }));

async function saveModel(input, options = {}) {
  const path = createTempPath("lm.arpa");
  await (await buildLanguageModel(input, { order: 2, ...options })).save(path);
  return path;
}
const buildArpa = async (input, options = {}) => readFileSync(await saveModel(input, options), "utf8");

describe("untagged input", () => {
  test.each([undefined, "auto", "und"])("with lang %s is tokenized like tagged input", async (lang) => {
    expect(await buildArpa(setLanguage(chinese, lang))).toBe(await buildArpa(chinese));
    const lm = await loadLanguageModel(await saveModel(chinese));
    expect(await lm.score(setLanguage(chinese, lang), { lang })).toEqual(await lm.score(chinese));
  });

  test("in two languages is rejected, unless lang selects one", async () => {
    const mixed = setLanguage([...english, ...german]);
    await expect(buildLanguageModel(mixed)).rejects.toThrow(/Select one language with "lang"/);
    expect(await buildArpa(mixed, { lang: "de" })).toBe(await buildArpa(german));
  });

  test("keeps a stray document, and gets a requested language that the detector lacks", async () => {
    const documents = setLanguage([...english, german[0], { text: "12" }]);
    const expected = await buildArpa(setLanguage(documents, "en"));
    expect(await buildArpa(documents)).toBe(expected);
    expect(await buildArpa(documents, { lang: "en" })).toBe(expected);
    expect(await buildArpa(setLanguage(english), { lang: "sco" })).toBe(await buildArpa(setLanguage(english, "sco")));
  });

  test("in a text file is selected only with auto=", async () => {
    const lines = [...english, ...german].map(({ text }) => text.replaceAll("\n", " "));
    const path = join(createTempDirectory({ "mixed.txt": lines.join("\n") }), "mixed.txt");
    expect(await buildArpa(await readCorpus(path), { lang: "en" })).toBe(await buildArpa(lines));
    expect(await buildArpa(await readCorpus(`auto=${path}`), { lang: "en" })).toBe(
      await buildArpa(lines.slice(0, english.length)),
    );
  });
});

describe("the text version", () => {
  const documents = [{ lang: "en", text: "See https://example.org/news for more." }];

  test.each([1, 2])("%d of an ARPA file is used in scoring", async (textVersion) => {
    const lm = await loadLanguageModel(await saveModel(documents, { textVersion }));
    expect((await lm.score(documents)).unknown).toBe(0);
    expect((await lm.score(documents, { textVersion: 3 - textVersion })).unknown).toBeGreaterThan(0);
  });

  test("is not recorded for version 1, or for text that is split at spaces", async () => {
    expect(await buildArpa(documents, { textVersion: 1 })).toMatch(/^\\data\\/);
    expect(await buildArpa(["a b c"])).toMatch(/^\\data\\/);
  });

  test("of a later release is rejected", async () => {
    const path = await saveModel(documents);
    writeFileSync(path, readFileSync(path, "utf8").replace("textVersion=2", "textVersion=9"));
    await expect(loadLanguageModel(path)).rejects.toThrow(/text version is 9, expected at most 2/);
  });
});
