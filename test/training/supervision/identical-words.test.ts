import { expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { generateCorpus } from "../../support/corpora.ts";

const OPTIONS = { topics: 4, iterations: 1, learnLexicon: false };

/** Returns unlinked documents whose words are `spellWord(lang, theme, rank)`. */
function createCorpus(spellWord) {
  const toLetters = (text) => text.replace(/\d/g, (digit) => "abcdefghij"[digit]);
  return generateCorpus({ tuples: 200 }).map(({ lang, tokens }) => ({
    lang,
    tokens: tokens.map((token) => toLetters(spellWord(lang, ...token.match(/\d+/g).map(Number)))),
  }));
}

async function listTranslations(model, word, to = "de") {
  const [entry] = await model.lexicon({ from: "en", to, words: word });
  return entry.translations.map((translation) => translation.word);
}

test("identical words align languages, but only similar words that training did not use verify it", async () => {
  const identical = await train(
    createCorpus((_, theme, rank) => `${theme}x${rank}`),
    OPTIONS,
  );
  expect(identical.summary).toMatchObject({ aligned: [["en", "de"]], unverified: [["en", "de"]] });
  const spellCognates = (lang, theme, rank) => `${theme}x${rank + 100}${rank % 3 === 0 ? lang : ""}`;
  expect((await train(createCorpus(spellCognates), OPTIONS)).summary).toMatchObject({
    aligned: [["en", "de"]],
    unverified: [],
  });
});

test("identical words do not score the topics that they align", async () => {
  const listMarks = async (getCognateTheme) => {
    const spellWord = (lang, theme, rank) =>
      rank % 2 === 0
        ? `${theme}x${rank}`
        : `${lang === "en" ? theme : getCognateTheme(theme, rank)}x${rank + 100}${lang}`;
    return (await train(createCorpus(spellWord), { ...OPTIONS, iterations: 50 })).topics().map(({ mark }) => mark);
  };
  expect(await listMarks((theme) => theme)).toEqual(Array(4).fill(undefined));
  expect(await listMarks((theme, rank) => (theme + (rank >> 1)) % 4)).toEqual(Array(4).fill("weak"));
});

test("identical words that are not used alike align nothing", async () => {
  const documents = createCorpus((lang, theme, rank) => `${lang === "en" ? theme : (theme + rank) % 4}x${rank}`);
  await expect(train(documents, OPTIONS)).rejects.toMatchObject({ code: "NO_BRIDGE" });
});

test("a few frequent markers do not relate two languages", async () => {
  const documents = createCorpus((lang, theme, rank) => (rank < 2 ? `marker${rank}` : `${lang}${theme}x${rank}`));
  await expect(train(documents, OPTIONS)).rejects.toMatchObject({ code: "NO_BRIDGE" });
});

test("a false friend is not a translation", async () => {
  const spellWord = (lang, theme, rank) =>
    rank === 0 && theme === (lang === "en" ? 0 : 1) ? "gift" : `${theme}x${rank}`;
  const model = await train(createCorpus(spellWord), OPTIONS);
  expect(await listTranslations(model, "gift")).toEqual([]);
  expect(await listTranslations(model, "axb")).toEqual(["axb"]);
});

test("equal stems are not translations", async () => {
  const documents = [
    { id: 1, lang: "en", text: "The car left the hotel." },
    { id: 1, lang: "es", text: "Una cara en el hotel." },
  ];
  const model = await train(documents, OPTIONS);
  expect(await listTranslations(model, "car", "es")).toEqual([]);
  expect(await listTranslations(model, "hotel", "es")).toEqual(["hotel"]);
});
