import { expect, test } from "vitest";
import { check, train } from "../../../lib/index.js";
import { generateCorpus, getTheme } from "../../support/corpora.ts";
import { EN_DE_DICTIONARY, selectLinkedArticles } from "../../support/example-news.ts";

test("auto uses id links and a dictionary together", async () => {
  const documents = selectLinkedArticles("en", "de").filter(({ id, lang }) => lang === "en" || id < "story-040");
  const { summary } = await train(documents, { iterations: 1, dictionary: EN_DE_DICTIONARY });
  expect(summary.method).toBe("doclink+softlink+voclink");
});

test("numeric word ids that are equal across languages are not supervision", async () => {
  const replaceWordsWithIds = ({ id, lang, tokens }) => ({
    id,
    lang,
    tokens: tokens.map((token) => `${(getTheme(token) + Number(lang === "de")) % 4}0${token.split("_")[1]}`),
  });
  const documents = generateCorpus().map(replaceWordsWithIds);
  await expect(train(documents, { links: "none" })).rejects.toMatchObject({ code: "NO_BRIDGE" });
});

test("auto rejects a language that no supervision connects to the others", async () => {
  const documents = selectLinkedArticles("en", "de", "zh").filter(
    ({ id, lang }) => id < "story-057" !== (lang === "zh"),
  );
  await expect(train(documents)).rejects.toMatchObject({
    code: "NO_BRIDGE",
    message: expect.stringContaining("No cross-language supervision aligns en+de and zh"),
  });
});

test("check reports the supervision that training would use", async () => {
  const documents = [
    { id: 1, lang: "en", text: "The cats chase 3 mice, mice, mice" },
    { id: 2, lang: "en", text: "Rain" },
    { id: 3, lang: "en", text: "of" },
    { id: 1, lang: "de", text: "Katzen jagen Mäuse" },
    { id: 4, lang: "de", text: "Katze" },
  ];
  const pairs = [
    ["cat", "Katze"],
    ["dog", "Hund"],
    ["rain", "Regen"],
    ["to chase", "jagen"],
  ];
  const report = await check(documents, { method: "doclink+softlink", dictionary: { languages: ["en", "de"], pairs } });
  expect(report.languages.en).toMatchObject({
    documents: 3,
    empty: 1,
    tokens: 6,
    vocabulary: 4,
    dropped: { stop: 2, number: 1 },
    sample: ["rain"],
  });
  expect(report.pairs).toMatchObject([
    {
      links: 1,
      lengthImbalance: 2 / 8,
      dictionary: { usage: 0.5, coverage: { en: 2 / 6, de: 3 / 4 } },
      withoutSoftLink: { en: 1, de: 0 },
    },
  ]);
  expect(report.estimate.megabytes).toBeGreaterThan(0);
});
