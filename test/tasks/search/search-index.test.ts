import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { createTempPath } from "../../support/files.ts";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";
import { range } from "../../support/oracle.ts";

const { model, trainingSet, testSet } = await trainNewsModel();

const listMatchKeys = ({ matches }) => matches.map(({ lang, id }) => `${lang} ${id}`);

describe("search", () => {
  test.each([
    ["en", "zh"],
    ["de", "es"],
    ["zh", "de"],
  ])("ranks the translation of a held-out story first, from %s to %s", async (source, target) => {
    const index = await model.index(testSet);
    const results = await index.search(filterByLanguage(testSet, source), { languages: target, top: 1 });
    const correct = results.filter(({ id, matches: [best] }) => best.id === id && best.lang === target);
    expect(correct.length).toBeGreaterThan(23);
  });

  test("explains each match, and sorts by descending score", async () => {
    const index = await model.index(filterByLanguage(testSet, "de"));
    const { matches } = await index.search({ lang: "en", text: "The central bank and inflation" });
    const economy = model.topics().find(({ words }) => words.en.some(({ word }) => word === "inflation"));
    expect(matches[0].labels).toContain("economy");
    expect(matches[0].reason.topics[0]).toBe(economy.topic);
    expect(matches[0].reason.words).toContainEqual({ query: "inflation", match: "inflation" });
    const scores = matches.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  });

  test("matches a name that only the index knows, and nothing for an unknown word", async () => {
    const index = await model.index([...testSet, { id: "new", lang: "zh", text: "Zorblaxes 发布了产品" }]);
    expect(listMatchKeys(await index.search({ lang: "en", text: "Zorblaxes" }))).toEqual(["zh new"]);
    expect(await index.search({ lang: "en", text: "Quuxly the" })).toMatchObject({ known: 0, matches: [] });
  });

  test("applies filters before it selects the top matches", async () => {
    const index = await model.index(testSet);
    const [query] = filterByLanguage(testSet, "en");
    const { matches } = await index.search(query, { top: 1000 });
    const isRecent = ({ metadata }) => metadata.date > "2025-12";
    const cases = [
      [{ languages: ["ES", "zh"] }, ({ lang }) => lang === "es" || lang === "zh"],
      [
        { where: { outlet: "The Lantern", labels: ["film", "space"] } },
        ({ metadata, labels }) => metadata.outlet === "The Lantern" && /film|space/.test(labels),
      ],
      [{ where: isRecent }, isRecent],
      [{ minScore: matches[1].score }, (_, rank) => rank < 2],
    ];
    for (const [options, predicate] of cases) {
      const filtered = await index.search(query, { ...options, top: 3 });
      expect(filtered.matches).toEqual(matches.filter(predicate).slice(0, 3));
    }
  });

  test("related returns a story's translations first, and never the story itself", async () => {
    const index = await model.index(testSet);
    const keys = listMatchKeys(await index.related("story-100", "de", { top: 200 }));
    expect(keys).not.toContain("de story-100");
    expect(keys.slice(0, 3).sort()).toEqual(["en story-100", "es story-100", "zh story-100"]);
  });

  test("rejects languages that are not aligned in the model", async () => {
    const unalignedModel = await train(trainingSet, { method: "lda", iterations: 1 });
    const index = await unalignedModel.index(testSet);
    await expect(index.search(testSet[0])).rejects.toMatchObject({ code: "NO_BRIDGE" });
    expect(listMatchKeys(await index.search(testSet[0], { languages: "en", top: 1 }))).toEqual(["en story-085"]);
  });
});

describe("an index", () => {
  /** Returns, for two fixed queries, the score of every match by language and id. */
  async function collectScores(index) {
    const results = await index.search([testSet[0], testSet[40]], { top: 1000 });
    return results.map(({ matches }) =>
      Object.fromEntries(matches.map(({ lang, id, score }) => [`${lang} ${id}`, score])),
    );
  }

  function expectCloseScores(actual, expected) {
    const toMatchers = (scores) =>
      Object.fromEntries(Object.entries(scores).map(([key, score]) => [key, expect.closeTo(score, 5)]));
    expect(actual).toEqual(expected.map(toMatchers));
  }

  test("equals a rebuilt index after any sequence of updates with concurrent queries", async () => {
    const update = fc.record({ id: fc.nat(5), storyIndex: fc.option(fc.nat(testSet.length - 1)) });
    const property = fc.asyncProperty(fc.array(update, { maxLength: 20 }), async (updates) => {
      const index = await model.index();
      const pendingQueries = [];
      let expectedDocuments = [];
      for (const { id, storyIndex } of updates) {
        pendingQueries.push(index.search(testSet[1]));
        if (storyIndex === null) {
          await index.remove(id);
          expectedDocuments = expectedDocuments.filter((document) => document.id !== id);
        } else {
          const added = { ...testSet[storyIndex], id };
          await index.add(added);
          expectedDocuments = expectedDocuments.filter(
            (document) => document.id !== id || document.lang !== added.lang,
          );
          expectedDocuments.push(added);
        }
      }
      await Promise.all(pendingQueries);
      expect(index.size).toBe(expectedDocuments.length);
      expectCloseScores(await collectScores(index), await collectScores(await model.index(expectedDocuments)));
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test("returns the same scores after compaction", async () => {
    const index = await model.index(testSet);
    const expected = await collectScores(index);
    await Promise.all(range(12).flatMap(() => [index.add(testSet), index.related("story-100", "en")]));
    expectCloseScores(await collectScores(index), expected);
  });

  test("applies updates in call order, and shares no object with its results", async () => {
    const index = await model.index();
    const story = { ...testSet[0], metadata: { views: 7n } };
    await Promise.all([index.add(testSet), index.add(story), index.remove(testSet[1].id, "en")]);
    expect(index.size).toBe(testSet.length - 1);
    const where = { lang: "en", label: story.labels };
    const findBestMatch = async () => (await index.search(story, { where })).matches[0];
    (await findBestMatch()).labels.push("changed");
    expect(await findBestMatch()).toMatchObject({ labels: story.labels, metadata: { views: "7" } });
  });

  test.each(["Ａ１", "café".normalize("NFD"), " a1 "])("finds the unnormalized id and label %j", async (name) => {
    const [story, otherStory] = filterByLanguage(testSet, "en");
    const index = await model.index([{ ...story, id: name, labels: [name] }, otherStory]);
    for (const where of [{ id: name }, { labels: name }]) {
      expect((await index.search(story, { where })).matches).toHaveLength(1);
    }
    expect((await index.related(name, "en")).known).toBeGreaterThan(0);
    expect(await index.remove(name)).toBe(1);
    expect(index.size).toBe(1);
  });

  test("is unchanged if one of the added documents is invalid", async () => {
    const index = await model.index(testSet);
    const documents = [trainingSet[0], { lang: "en", text: "rain" }];
    await expect(index.add(documents)).rejects.toThrow(/Document 2: .* needs an "id"/);
    expect(index.size).toBe(testSet.length);
  });

  test("can be saved, and loads only with its own model", async () => {
    const index = await model.index(testSet);
    const path = createTempPath("news.cti");
    await index.remove("story-090", "es");
    await index.save(path);
    expectCloseScores(await collectScores(await model.loadIndex(path)), await collectScores(index));
    const otherModel = await train(trainingSet, { iterations: 1 });
    await expect(otherModel.loadIndex(path)).rejects.toMatchObject({ code: "OTHER_MODEL" });
  });
});
