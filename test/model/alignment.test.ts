import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { loadModel, train } from "../../lib/index.js";
import { getTopicAlignment } from "../../lib/model/alignment.js";
import { generateCorpus, getTheme, sum } from "../support/corpora.ts";
import { createTempDirectory, createTempPath, runCli, toJsonLines } from "../support/files.ts";
import { range } from "../support/oracle.ts";

const OPTIONS = { topics: 4, iterations: 80, links: "id" };

function computePearsonCorrelation(x, y) {
  const [a, b] = [x, y].map((values) => values.map((value) => value - sum(values) / values.length));
  const dot = (u, v) => sum(u.map((value, index) => value * v[index]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

test("without word pairs the score is a topic's correlation over the links, and is weak if half are false", async () => {
  const random = seedrandom("links");
  // Themes 2 and 3 are swapped in 55% of their German documents.
  const themePairs = range(400).map((id) => [id % 4, id % 4 < 2 || random() < 0.45 ? id % 4 : 5 - (id % 4)]);
  const documents = themePairs.flatMap((themes, id) =>
    ["en", "de"].map((lang, language) => ({
      id,
      lang,
      tokens: range(25).map(() => `${lang}${themes[language]}_${Math.floor(8 * random())}`),
    })),
  );
  // Strong seed words assign each theme to its own topic regardless of the links.
  const seedWords = range(4).flatMap((theme) =>
    ["en", "de"].map((lang) => ({ name: `${theme}`, lang, words: [`${lang}${theme}_*`] })),
  );
  const topics = (await train(documents, { ...OPTIONS, seedWords, seedWeight: 20, learnLexicon: false })).topics();
  for (const { topic, alignment } of topics) {
    const indicators = [0, 1].map((language) => themePairs.map((themes) => Number(themes[language] === topic)));
    expect(alignment).toBeCloseTo(computePearsonCorrelation(...indicators), 1);
  }
  expect(topics.map(({ mark }) => mark)).toEqual([undefined, undefined, "weak", "weak"]);
});

test("a topic that occurs in only one language is marked in the saved model and in the CLI's output", async () => {
  const documents = generateCorpus().filter(({ lang, tokens }) => lang === "en" || getTheme(tokens[0]) < 3);
  const path = createTempPath("model.ctm");
  await (await train(documents, OPTIONS)).save(path);
  const markedTopics = (await loadModel(path)).topics().filter(({ mark }) => mark);
  expect(markedTopics[0].languageMarks).toEqual({ de: "absent" });
  expect(markedTopics.map(({ mark, words }) => [mark, getTheme(words.en[0].word)])).toEqual([["one-language", 3]]);
  const cwd = createTempDirectory({ "all.jsonl": toJsonLines(documents) });
  expect(runCli(["topics", path]).stdout).toMatch(/\[one language]\n +en {2}en3_/);
  expect(runCli(["prevalence", path, "all.jsonl", "--by", "lang"], { cwd }).stdout).toMatch(/\[one language] {2}en3_/);
});

/** Returns seed words that fix theme `k` as topic `k` in each of `langs`. */
function createSeedWords(langs, themeCount) {
  return range(themeCount).flatMap((theme) =>
    langs.map((lang) => ({ name: `${theme}`, lang, words: [`${lang}${theme}_*`] })),
  );
}

function createDictionary(lang, themeCount, getTheme = (theme) => theme) {
  const pairs = range(themeCount).flatMap((theme) =>
    range(30).map((word) => [`en${theme}_${word}`, `${lang}${getTheme(theme)}_${word}`]),
  );
  return { languages: ["en", lang], pairs };
}

test("a topic whose dictionary entries are another's is marked, and the rest are not", async () => {
  const documents = generateCorpus({ tuples: 300, themes: 6 });
  const listMarks = async (getTheme) => {
    const options = { topics: 6, iterations: 80, dictionary: createDictionary("de", 6, getTheme), method: "doclink" };
    const model = await train(documents, {
      ...options,
      seedWords: createSeedWords(["en", "de"], 6),
      learnLexicon: false,
    });
    return model.topics().map(({ mark }) => mark);
  };
  expect(await listMarks()).toEqual(Array(6).fill(undefined));
  expect(await listMarks((theme) => (theme === 0 ? 1 : theme))).toEqual(["weak", ...Array(5).fill(undefined)]);
});

test("only the language in which a topic has another theme is marked", async () => {
  const documents = generateCorpus({ tuples: 200, languages: ["en", "de", "fr"] });
  const swapNames = (seed) => (seed.lang === "fr" && seed.name < 2 ? { ...seed, name: `${1 - seed.name}` } : seed);
  const model = await train(documents, {
    ...OPTIONS,
    links: "none",
    method: "softlink",
    learnLexicon: false,
    dictionary: ["de", "fr"].map((lang) => createDictionary(lang, 4)),
    seedWords: createSeedWords(["en", "de", "fr"], 4).map(swapNames),
    seedWeight: 20,
  });
  const frenchMark = { fr: "mismatched" };
  expect(model.topics().map(({ languageMarks }) => languageMarks)).toEqual([
    frenchMark,
    frenchMark,
    undefined,
    undefined,
  ]);
  expect(model.summary.warnings).toEqual([expect.stringContaining("2 of 4 topics are marked")]);
});

test("unaligned languages have no score", async () => {
  const [topic] = (await train(generateCorpus(), { method: "lda", topics: 4, iterations: 5 })).topics();
  expect(Object.keys(topic)).toEqual(["topic", "share", "words"]);
});

test("a language is compared only with the languages that it is aligned with", () => {
  const alignment = { scores: {}, shares: { en: [0.05, 0.5], de: [0.06, 0.05], fr: [0.5, 0.01], es: [0.5, 0.01] } };
  const groups = [
    ["en", "de"],
    ["fr", "es"],
  ];
  expect(getTopicAlignment(alignment, groups, 0)).toEqual({});
  expect(getTopicAlignment(alignment, groups, 1).languageMarks).toEqual({ de: "absent" });
  expect(getTopicAlignment(alignment, [groups.flat()], 0).languageMarks).toEqual({ en: "absent", de: "absent" });
});
