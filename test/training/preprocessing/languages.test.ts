// The preprocessing of individual languages.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadBinding } from "../../../lib/core/binding.js";
import { train } from "../../../lib/index.js";
import { ROOT } from "../../support/files.ts";
import { LANGUAGE_SAMPLES } from "../../support/language-samples.ts";
import { formatKeptWords, preprocessText } from "../../support/preprocessing.ts";
import { MINIMAL_TRAINING } from "../../support/reading.ts";
import { listVocabulary } from "../../support/topics.ts";

const removeBrackets = (text) => text.replace(/[[\]]/g, "");
const formatWords = async (lang, text, options?) => (await preprocessText(lang, text, options)).words.join(" ");

describe.each(Object.entries(LANGUAGE_SAMPLES))("%s", (lang, { text, variants = [] }) => {
  test.each(["NFC", "NFD"])("keeps exactly the content words of %s text", async (form) => {
    const expected = Array.from(text.matchAll(/\[(.+?)\]/g), ([, word]) => word.toLocaleLowerCase(lang));
    expect(await formatKeptWords(lang, removeBrackets(text).normalize(form))).toBe(expected.join(" "));
  });

  test.each(variants)("makes one word of %s", async (group) => {
    const { words } = await preprocessText(lang, group);
    expect(words).toEqual(group.split(" ").map(() => words[0]));
  });

  test("drops each word of its stop list, also in capitals and decomposed", async () => {
    const { listBuiltinStopwords, segmentPhrases } = loadBinding();
    const isOneToken = (word) => segmentPhrases(lang, 2, [word])[0] === word;
    const stopwords = listBuiltinStopwords(lang).filter(isOneToken).join(" ");
    expect(stopwords.length).toBeGreaterThan(200);
    const spellings = [stopwords, stopwords.toLocaleUpperCase(lang), stopwords.normalize("NFD")];
    expect(await formatKeptWords(lang, spellings.join(" "))).toBe("");
  });
});

test.each([
  ["fa", "آسمان اسم"],
  ["ko", "국가 국"],
  ["ko", "전문가 전문"],
  ["ko", "마을 마"],
  ["vi", "hoa hóa hòa"],
  ["vi", "tay tai"],
  ["ro", "pește pesta"],
])("in %s, %s are different words", async (lang, text) => {
  const { words } = await preprocessText(lang, text, { builtinStopwords: false });
  expect(new Set(words).size).toBe(text.split(" ").length);
});

test("Traditional Chinese has the words of its Simplified form, and is shown as written", async () => {
  const [traditional, simplified] = ["台灣積體電路製造公司的發展", "台湾积体电路制造公司的发展"];
  expect(await formatWords("zh-Hant", traditional)).toBe(await formatWords("zh", simplified));
  const model = await train([{ lang: "zh", text: "醫院，醫院，医院，學校" }], MINIMAL_TRAINING);
  expect([...listVocabulary(model, "zh")].sort()).toEqual(["學校", "醫院"]);
});

test.each([
  ["zh", "醫院今天關閉", "学校今天开放", "医院"],
  ["ko", "학교에 갔다", "병원에 갔다", "학교"],
])("a search in %s finds %s", async (lang, text, otherText, query) => {
  const documents = [otherText, text].map((text) => ({ id: text, lang, text }));
  const index = await (await train(documents, MINIMAL_TRAINING)).index(documents);
  const { matches } = await index.search({ lang, text: query }, { top: 1 });
  expect(matches[0].id).toBe(text);
});

test.each([
  ["he", 'ה"ארץ" "שלום"', "ארץ שלום"],
  ["ca", "mar·terra", "mar terra"],
  ["de", "Regie-\nrung Regie\u00AD\r\nrung Regie- \n  rung", "regierung regierung regierung"],
  ["de", "Nord-\nSüd EU-\nweit Import-\nund Export -\nzoll", "nord süd eu weit import und export zoll"],
  ["en", "Long-term and long-\nterm state-of-\nthe-art", "long term and long term state of the art"],
  ["ru", "прави-\nтельство", "правительство"],
])("in %s, the marks in %j divide only words", async (lang, text, expected) => {
  expect(await formatKeptWords(lang, text, { builtinStopwords: false })).toBe(expected);
});

test("the table in docs/text.md agrees with the code", async () => {
  const { listBuiltinStopwords, listIdentifiableLanguages, segmentPhrases } = loadBinding();
  const formatFlag = (flag) => (flag ? "yes" : "no");
  const createRow = async ([lang, sample]) => {
    const text = removeBrackets(sample.text);
    const letterRuns = text.match(/[\p{L}\p{M}\p{N}]+/gu);
    const isStemmed = (await formatWords(lang, text)) !== (await formatWords(lang, text, { stem: false }));
    return [
      `${new Intl.DisplayNames("en", { type: "language" }).of(lang)} (\`${lang}\`)`,
      segmentPhrases(lang, 2, [text]).length > letterRuns.length ? "dictionary" : "spaces",
      formatFlag(isStemmed),
      String(new Set(listBuiltinStopwords(lang)).size),
      formatFlag(listIdentifiableLanguages().includes(lang.split("-")[0])),
    ];
  };
  const lines = readFileSync(join(ROOT, "docs/text.md"), "utf8").match(/^\| [\w ]+ \(`.*/gm) ?? [];
  const rows = lines.map((line) => line.split(/ *\| */).slice(1, -1));
  const expected = await Promise.all(Object.entries(LANGUAGE_SAMPLES).map(createRow));
  expect(rows).toEqual(expected.sort(([first], [second]) => first.localeCompare(second, "en")));
});
