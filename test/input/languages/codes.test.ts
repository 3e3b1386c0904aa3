import { expect, test } from "vitest";
import { TopicModel } from "../../../lib/api/model.js";
import { train } from "../../../lib/index.js";
import { findStandardLanguageCode, listTwoLetterCodes, toLanguageCode } from "../../../lib/input/languages/codes.js";
import { MINIMAL_TRAINING, readDocuments } from "../../support/reading.ts";

test.each([
  ["fil", ["tl", "TL", "tgl", "tl-PH", "fil", "Tagalog", "Filipino"]],
  ["he", ["iw", "heb", "iw-IL", "Hebrew"]],
  ["id", ["in", "ind", "Indonesian"]],
  ["ko", ["kor_Hang", "ko-Hang", "ko-KR"]],
  ["de", ["de-DE-1996", "de-1901", "de_CH", "de-DE-u-co-phonebk"]],
  ["yue", ["zh-yue", "yue_Hant"]],
  ["zh-Hant", ["zho_Hant", "zh-Hant-TW"]],
  ["en-formal", ["en-formal"]],
  ["und", ["auto", "und", "und-Latn", "undetected", "Unknown", "zxx"]],
])("the code %s is canonical for %j", (expected, names) => {
  expect(names.map(toLanguageCode)).toEqual(names.map(() => expected));
});

test("every two-letter code means the same in a field and in a file name", () => {
  for (const code of listTwoLetterCodes()) expect(toLanguageCode(code)).toBe(findStandardLanguageCode(code) ?? code);
});

test("a model that stores a deprecated code answers under either code", async () => {
  const model = await train([{ lang: "fil", text: "bagyo baha ulan" }], MINIMAL_TRAINING);
  const { languages, summary } = TopicModel.getData(model);
  languages[0].rules.lang = "tl";
  summary.languages = { tl: summary.languages.fil };
  for (const lang of ["tl", "fil", undefined]) {
    expect(await model.infer({ lang, text: "bagyo baha" })).toMatchObject({ lang: "tl", known: 2 });
  }
});

test.each([
  ["als", "gsw"],
  ["zh-yue", "yue"],
  ["zh-min-nan", "nan"],
])("articles of the wiki %s are in %s", async (subdomain, lang) => {
  const article = `<doc id="1" url="https://${subdomain}.wikipedia.org/wiki?curid=1" title="A">\nA\n</doc>\n`;
  expect(await readDocuments({ "AA/wiki_00": article })).toMatchObject([{ lang }]);
});
