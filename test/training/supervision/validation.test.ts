import { join } from "node:path";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { check, loadModel, readCorpus, readDictionary, train } from "../../../lib/index.js";
import { generateCorpus } from "../../support/corpora.ts";
import { ARTICLES, getArticleNumber, selectLinkedArticles } from "../../support/example-news.ts";
import { createTempPath } from "../../support/files.ts";
import { range } from "../../support/oracle.ts";

const ARTICLE_COUNT = 112;
const QUICK = { iterations: 1, topics: 4 };

function shuffleItems(items, seed) {
  const random = seedrandom(`${seed}`);
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/** Returns English articles whose id is their row index, and German ones whose id is `getGermanId(row)`. */
function assignRowIds(getGermanId, rowCount = ARTICLE_COUNT) {
  return [
    ...selectLinkedArticles("en")
      .slice(0, rowCount)
      .map((article, row) => ({ ...article, id: row })),
    ...selectLinkedArticles("de")
      .slice(0, rowCount)
      .map((article, row) => ({ ...article, id: getGermanId(row) })),
  ];
}

describe("links", () => {
  const shuffled = assignRowIds((row) => (row * 37 + 11) % ARTICLE_COUNT);

  test("shuffled ids stop auto", async () => {
    await expect(train(shuffled)).rejects.toMatchObject({
      code: "FALSE_LINKS",
      message: expect.stringMatching(/112 en-de pairs: margin -?\d\.\d, required 3.*row numbers.*\{ links: "none" \}/),
    });
  });

  test.each([{ links: "id" }, { method: "doclink" }, { method: "blsa" }])(
    "with %o they train, but the saved model refuses comparisons and says why",
    async (options) => {
      const path = createTempPath("model.ctm");
      await (await train(shuffled, { ...QUICK, ...options })).save(path);
      const model = await loadModel(path);
      expect(model.summary.aligned).toEqual([["en"], ["de"]]);
      expect(model.summary.warnings).toContainEqual(expect.stringContaining("Link validation failed"));
      await expect(model.prevalence(shuffled, { by: "lang" })).rejects.toMatchObject({ code: "NO_BRIDGE" });
    },
  );

  test("without the test, any links are recorded as unverified", async () => {
    const { summary } = await train(shuffled, { ...QUICK, verifyAlignment: false });
    expect(summary).toMatchObject({ aligned: [["en", "de"]], unverified: [["en", "de"]] });
    expect(summary.warnings).toContain("The alignment of en-de is unverified: its test was skipped.");
  });

  test.each([
    [(row) => row + 1, "each en document matches the de document 1 line later"],
    [(row) => row - 2, "each en document matches the de document 2 lines earlier"],
    [(row) => ARTICLE_COUNT - 1 - row, "one language is in reverse order"],
  ])("the ids %s are diagnosed", async (getGermanId, diagnosis) => {
    await expect(train(assignRowIds(getGermanId))).rejects.toThrow(diagnosis);
  });

  test("50 false links are rejected", async () => {
    for (const seed of range(10)) {
      const ids = shuffleItems(range(50), seed);
      await expect(
        train(
          assignRowIds((row) => ids[row], 50),
          QUICK,
        ),
      ).rejects.toMatchObject({ code: "FALSE_LINKS" });
    }
  });

  test("links of which a fifth are correct are rejected", async () => {
    const ids = shuffleItems(
      range(ARTICLE_COUNT).filter((row) => row % 5 > 0),
      1,
    );
    await expect(train(assignRowIds((row) => (row % 5 > 0 ? ids.pop() : row)))).rejects.toThrow("Only a minority");
  });

  test("correct links are never rejected, however few they are", async () => {
    for (const linkCount of [1, 2, 5, 6, 7, 12, 30, 50, 99, ARTICLE_COUNT]) {
      const documents = ARTICLES.filter((article) => getArticleNumber(article) <= linkCount);
      const { problems, pairs, unverified } = await check(documents, { iterations: 1 });
      expect(problems).toEqual([]);
      if (linkCount < 6) expect([pairs[0].verdict, unverified.length > 0]).toEqual(["unverified", true]);
      if (linkCount >= 30) expect([pairs[0].verdict, unverified]).toEqual(["trusted", []]);
    }
    expect((await check(generateCorpus({ tuples: 200 }), { iterations: 1 })).problems).toEqual([]);
  });

  test("document links are tested like ids", async () => {
    const trainWithLinks = (targetIds) => {
      const documentLinks = targetIds.map((targetId, row) => ({
        sourceLang: "en",
        sourceId: `${row}`,
        targetLang: "de",
        targetId: `${targetId}`,
      }));
      return train(
        assignRowIds((row) => row),
        { ...QUICK, links: "none", documentLinks },
      );
    };
    expect((await trainWithLinks(range(ARTICLE_COUNT))).summary.unverified).toEqual([]);
    await expect(trainWithLinks(shuffleItems(range(ARTICLE_COUNT), 1))).rejects.toMatchObject({ code: "FALSE_LINKS" });
  });

  test("one falsely linked language leaves the others aligned", async () => {
    const ids = shuffleItems(range(120), 1);
    const documents = generateCorpus({ languages: ["en", "de", "fr"] }).map((document, index) =>
      document.lang === "en" ? { ...document, id: `d${ids[index / 3]}` } : document,
    );
    expect((await train(documents, { ...QUICK, method: "doclink" })).summary.aligned).toEqual([["en"], ["de", "fr"]]);
  });
});

describe("dictionaries", () => {
  const linked = generateCorpus({ tuples: 200 });
  const unlinked = linked.map(({ lang, tokens }) => ({ lang, tokens }));
  const words = range(120).map((index) => `${index % 4}_${index >> 2}`);
  const createDictionary = (translations) => ({
    languages: ["en", "de"],
    pairs: words.map((word, index) => [`en${word}`, `de${translations[index]}`]),
  });
  const shuffled = createDictionary(shuffleItems(words, 1));

  test("a correct one is trusted, and a shuffled one stops auto", async () => {
    const { pairs, problems } = await check(unlinked, { ...QUICK, dictionary: createDictionary(words) });
    expect([pairs[0].dictionary.verdict, problems]).toEqual(["trusted", []]);
    for (const seed of range(10)) {
      await expect(train(unlinked, { dictionary: createDictionary(shuffleItems(words, seed)) })).rejects.toMatchObject({
        code: "BAD_DICTIONARY",
        message: expect.stringMatching(/en-de dictionary failed validation.*\{ verifyAlignment: false \}/),
      });
    }
  });

  test("a method that samples with a false one is not aligned, even with correct links", async () => {
    const { summary } = await train(linked, { ...QUICK, method: "doclink+voclink", dictionary: shuffled });
    expect(summary.aligned).toEqual([["en"], ["de"]]);
  });

  test("a method that does not sample with a false one keeps it out of the lexicon", async () => {
    const translate = async (dictionary) => {
      const model = await train(linked, { ...QUICK, method: "doclink", dictionary });
      return model.lexicon({ from: "en", to: "de", words: ["en0_0", "en1_29"] });
    };
    expect(await translate(shuffled)).toEqual(await translate(undefined));
    expect(await translate(createDictionary(words))).not.toEqual(await translate(undefined));
  });

  const createPairDictionary = (first, second, translations = words) => ({
    languages: [first, second],
    pairs: words.map((word, index) => [`${first}${word}`, `${second}${translations[index]}`]),
  });
  const threeLanguages = generateCorpus({ tuples: 200, languages: ["en", "de", "es"] });

  test("a dictionary that is composed from a false one is kept out of the lexicon, with one warning", async () => {
    const trainWith = (dictionary) => train(threeLanguages, { ...QUICK, method: "doclink", dictionary });
    const translate = (model) => model.lexicon({ from: "de", to: "es", words: ["de0_0", "de1_29"] });
    const spanishDictionary = createPairDictionary("en", "es");
    const model = await trainWith([shuffled, spanishDictionary]);
    const expected = await translate(await trainWith(spanishDictionary));
    expect(await translate(model)).toEqual(expected);
    expect(model.summary.warnings.filter((warning) => warning.includes("failed validation"))).toHaveLength(1);
    expect(await translate(await trainWith([createDictionary(words), spanishDictionary]))).not.toEqual(expected);
  });

  test("a false one through an outside pivot is tested even if a corpus language is a pivot too", async () => {
    const smallDictionaries = ["de", "es"]
      .map((lang) => createPairDictionary("en", lang))
      .map(({ languages, pairs }) => ({ languages, pairs: pairs.slice(0, 4) }));
    const listProblems = async (translations) => {
      // An outside pivot is segmented as raw text, which would split its words at the underscore.
      const pivotDictionaries = [createPairDictionary("fr", "de", translations), createPairDictionary("fr", "es")].map(
        ({ languages, pairs }) => ({ languages, pairs: pairs.map(([pivot, word]) => [pivot.replace("_", "x"), word]) }),
      );
      const dictionary = [...smallDictionaries, ...pivotDictionaries];
      return (await check(threeLanguages, { ...QUICK, dictionary })).problems;
    };
    expect(await listProblems(words)).toEqual([]);
    expect(JSON.stringify(await listProblems(shuffleItems(words, 1)))).toContain("de-es dictionary failed validation");
  });

  test("every direct one is tested, however many languages there are", async () => {
    const languages = ["en", "de", "es", "fr", "it", "nl", "pt", "sv", "da", "fi", "pl", "cs", "ro"];
    const dictionary = [
      ...languages.slice(1).map((lang) => createPairDictionary("en", lang)),
      createPairDictionary("cs", "ro", shuffleItems(words, 1)),
    ];
    const documents = generateCorpus({ tuples: 200, languages });
    await expect(train(documents, { ...QUICK, links: "none", dictionary })).rejects.toMatchObject({
      code: "BAD_DICTIONARY",
      message: expect.stringContaining("cs-ro dictionary failed validation"),
    });
  });

  test("one that is too small to test trains, and is recorded as unverified", async () => {
    const dictionary = createDictionary(words);
    const { summary } = await train(unlinked, {
      ...QUICK,
      dictionary: { ...dictionary, pairs: dictionary.pairs.slice(0, 4) },
    });
    expect(summary).toMatchObject({ aligned: [["en", "de"]], unverified: [["en", "de"]] });
  });

  test("a real one passes on native text, and fails once shuffled", { tags: "corpora" }, async () => {
    const data = process.env.CROSSTOPIC_DATA;
    const documents = await Array.fromAsync(await readCorpus(join(data, "parlspeech-immigration")));
    const [dictionary] = await readDictionary([join(data, "dictionaries/en-de.tsv.gz")]);
    const options = { ...QUICK, links: "none", learnLexicon: false };
    expect((await train(documents, { ...options, dictionary })).summary.unverified).toEqual([]);
    const translations = shuffleItems(dictionary.pairs, 1);
    const pairs = dictionary.pairs.map(([word], index) => [word, translations[index][1]]);
    await expect(train(documents, { ...options, dictionary: { ...dictionary, pairs } })).rejects.toMatchObject({
      code: "BAD_DICTIONARY",
    });
  });
});
