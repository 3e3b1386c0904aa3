import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { createTempPath } from "../../support/files.ts";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";
import { range } from "../../support/oracle.ts";

const { model, trainingSet, testSet } = await trainNewsModel();
const stories = [...trainingSet, ...testSet];
const storyIndex = await model.index(stories);
const [longQuery] = filterByLanguage(testSet, "en");
const shortQuery = { lang: "en", text: "bank inflation" };

const listIds = ({ matches }) => matches.map(({ id }) => id);
const listKeys = ({ matches }) => matches.map(({ lang, id }) => `${lang} ${id}`);
const toEnglishDocuments = (texts) => Object.entries(texts).map(([id, text]) => ({ id, lang: "en", text }));

describe("a short query", () => {
  test("scores by BM25 with the statistics of the live documents", async () => {
    const words = ["bank", "rain", "zorblax", "quuxly"];
    const wordLists = fc.array(fc.array(fc.constantFrom(...words), { minLength: 1 }), { minLength: 2, maxLength: 12 });
    const property = fc.asyncProperty(wordLists, fc.subarray(words, { minLength: 1 }), async (lists, queryWords) => {
      const index = await model.index(toEnglishDocuments(lists.map((list) => list.join(", "))));
      await index.remove(lists.length - 1);
      const live = lists.slice(0, -1);
      const meanLength = live.flat().length / live.length;
      const idfs = queryWords.map((word) =>
        Math.log((live.length + 1) / (live.filter((list) => list.includes(word)).length + 0.5)),
      );
      const computeScore = (list) => {
        const counts = queryWords.map((word) => list.filter((other) => other === word).length);
        const saturate = (count) => count && 0.3 + (0.7 * count) / (count + 0.3 + (0.9 * list.length) / meanLength);
        const sum = counts.reduce((total, count, position) => total + idfs[position] * saturate(count), 0);
        return (sum / idfs.reduce((a, b) => a + b) + Number(!counts.includes(0))) / 2;
      };
      const expected = [...live.map(computeScore).entries()].filter(([, score]) => score > 0);
      const query = { lang: "en", text: queryWords.join(", ") };
      const { matches, total } = await index.search(query, { top: 20, prefix: false, typos: false });
      expect(total).toBe(expected.length);
      expect(Object.fromEntries(matches.map(({ id, score }) => [id, score]))).toEqual(
        Object.fromEntries(expected.map(([id, score]) => [id, expect.closeTo(score, 3)])),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test.each(["banks", "bank"])(
    "ranks the form %j above its stem, its completions and its translation",
    async (text) => {
      const otherForm = text === "bank" ? "banks" : "bank";
      const index = await model.index([
        { id: "translation", lang: "es", text: "banco banco banco" },
        ...toEnglishDocuments({
          stem: `${otherForm} `.repeat(5),
          completion: "banksia banksia banksia",
          exact: `${text} ${"rain storm flood ".repeat(50)}`,
          unrelated: "rain",
        }),
      ]);
      const [best, ...others] = listIds(await index.search({ lang: "en", text }));
      expect(best).toBe("exact");
      expect(others.sort()).toEqual(["completion", "stem", "translation"]);
    },
  );

  test("ranks the translation of every word above one of the words", async () => {
    const index = await model.index([
      { id: "both", lang: "es", text: "banco inflación" },
      ...toEnglishDocuments({ one: "bank rain", other: "inflation storm" }),
    ]);
    expect(listIds(await index.search(shortQuery))[0]).toBe("both");
  });

  test("finds a Chinese word inside a compound, below the word itself", async () => {
    const texts = { compound: "文化遗产", exact: "遗产", unrelated: "文化" };
    const index = await model.index(Object.entries(texts).map(([id, text]) => ({ id, lang: "zh", text })));
    expect(listIds(await index.search({ lang: "zh", text: "遗产" }))).toEqual(["exact", "compound"]);
  });

  test("matches a document without its words only if topical is set", async () => {
    const [query, options] = [
      { lang: "en", text: "inflation" },
      { languages: "en", top: 1000 },
    ];
    const expected = filterByLanguage(stories, "en").filter(({ text }) => /inflation/i.test(text));
    const ids = listIds(await storyIndex.search(query, options));
    expect(ids.toSorted()).toEqual(expected.map(({ id }) => id).sort());
    const topicalIds = listIds(await storyIndex.search(query, { ...options, topical: true }));
    expect(topicalIds.length).toBeGreaterThan(ids.length);
    expect(topicalIds.slice(0, ids.length).sort()).toEqual(ids.toSorted());
  });

  test("matches by topic if the model has no translations", async () => {
    const topicModel = await train(trainingSet, { topics: 7, iterations: 50, learnLexicon: false, alikeWords: false });
    const index = await topicModel.index(filterByLanguage(testSet, "de"));
    const query = { lang: "en", text: "rain" };
    expect((await index.search(query)).matches[0].labels).toContain("weather");
    expect((await index.search(query, { topical: false })).matches).toEqual([]);
  });
});

describe.each([
  ["short", shortQuery],
  ["medium", { lang: "en", text: longQuery.text.split(" ").slice(0, 20).join(" ") }],
  ["long", longQuery],
])("a %s query", (_, query) => {
  test.each([{}, { groupById: true }, { topical: true }, { minScore: 0.02 }])(
    "has pages that neither repeat nor skip, with %j",
    async (options) => {
      const { matches, total } = await storyIndex.search(query, { ...options, top: 10_000 });
      expect(total).toBe(matches.length);
      expect(total).toBeGreaterThan(7);
      const pages = await Promise.all(
        range(Math.ceil(total / 37) + 1).map((page) =>
          storyIndex.search(query, { ...options, top: 37, offset: 37 * page }),
        ),
      );
      expect(pages.flatMap((page) => page.matches)).toEqual(matches);
      expect(new Set(pages.map((page) => page.total))).toEqual(new Set([total]));
    },
  );

  test("returns the best document of each id if grouped", async () => {
    const { matches } = await storyIndex.search(query, { top: 10_000 });
    const expected = matches.filter(({ id }, rank) => matches.findIndex((other) => other.id === id) === rank);
    expect(expected.length).toBeLessThan(matches.length);
    expect((await storyIndex.search(query, { top: 10_000, groupById: true })).matches).toEqual(expected);
  });

  test("has the same matches after removals as after saving and loading", async () => {
    const [index, path] = [await model.index(stories), createTempPath("index.cti")];
    await index.search(query);
    await index.remove(
      trainingSet.filter((_, position) => position % 3 === 0).map(({ id }) => id),
      "en",
    );
    await index.save(path);
    const expected = await (await model.loadIndex(path)).search(query, { top: 10_000 });
    expect(await index.search(query, { top: 10_000 })).toEqual(expected);
    expect(listKeys(expected)).not.toEqual(listKeys(await storyIndex.search(query, { top: 10_000 })));
  });
});

test("total counts the documents in postings that a long query does not read", async () => {
  // The first 10,000 documents exceed the budget of 300,000 postings, which ends before the last of a list.
  const words = range(40).map((position) => `zq${position.toString(6).replace(/\d/g, (digit) => "bdfgkp"[digit])}`);
  const texts = [...range(10_000).map(() => words), ...words.map((word) => [word]), ["rain"]];
  const index = await model.index(texts.map((list, id) => ({ id, lang: "en", text: list.join(" ") })));
  const { total } = await index.search({ lang: "en", text: words.join(" ") });
  expect(total).toBe(texts.length - 1);
});
