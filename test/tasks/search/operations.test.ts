// What a service does with an index: lookups, pages, groups, repeated filters and large files.
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTempPath } from "../../support/files.ts";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";

const { model, trainingSet, testSet } = await trainNewsModel();
const index = await model.index(testSet);
const QUERY = { lang: "en", text: "storm bank hospital" };
const ALL = { top: 10_000 };
const listIds = ({ matches }) => matches.map(({ id }) => id);

test("has, get and ids follow the updates", async () => {
  const published = new Date("2025-03-31");
  const small = await model.index([
    { id: 7, lang: "de", text: "Sturm", published },
    { id: "b", lang: "de", text: "Regen" },
    { id: 7, lang: "en", text: "Storm", labels: "weather" },
  ]);
  expect([small.has(7), small.has("7", "German"), small.has("b", "en"), small.has("c")]).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect([small.ids(), small.ids("en")]).toEqual([["7", "b"], ["7"]]);
  expect(small.get(7, "en")).toEqual({ id: "7", lang: "en", labels: ["weather"] });
  small.get(7, "de").metadata.published = "changed";
  expect(small.get(7, "de").metadata).toEqual({ published: published.toJSON() });

  await small.remove(7);
  expect([small.has(7), small.get(7), small.ids()]).toEqual([false, undefined, ["b"]]);
  await expect(small.related(7, "en")).rejects.toMatchObject({ code: "UNKNOWN_ID" });
});

test.each([false, true])("pages are slices of the whole result, with groupById %s", async (groupById) => {
  const { matches: ungrouped } = await index.search(QUERY, ALL);
  const isFirstOfId = ({ id }, rank) => ungrouped.findIndex((match) => match.id === id) === rank;
  const expected = groupById ? ungrouped.filter(isFirstOfId) : ungrouped;
  expect(ungrouped.every(isFirstOfId)).toBe(false);
  const property = fc.asyncProperty(fc.nat(40), fc.integer({ min: 1, max: 12 }), async (offset, top) => {
    const { total, matches } = await index.search(QUERY, { offset, top, groupById });
    expect([total, matches]).toEqual([expected.length, expected.slice(offset, offset + top)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("groupById accepts numeric ids of translations, and rejects row numbers", async () => {
  const numberRows = (documents) => documents.map((document, id) => ({ ...document, id }));
  const [english, german] = ["en", "de"].map((lang) => filterByLanguage(trainingSet, lang));
  const translations = await model.index([...numberRows(english), ...numberRows(german)]);
  expect((await translations.search(QUERY, { groupById: true })).total).toBeGreaterThan(0);

  const unrelated = await model.index([...numberRows(english), ...numberRows(german.toReversed())]);
  await expect(unrelated.search(QUERY, { groupById: true })).rejects.toMatchObject({ code: "FALSE_LINKS" });
  expect((await unrelated.search(QUERY, { groupById: true, languages: "de" })).total).toBeGreaterThan(0);
});

test("a repeated object filter equals a function after any updates", async () => {
  const update = fc.record({ id: fc.nat(8), lang: fc.constantFrom("en", "de"), views: fc.option(fc.nat(9)) });
  const property = fc.asyncProperty(fc.array(update), async (updates) => {
    const small = await model.index();
    for (const { id, lang, views } of updates) {
      await (views === null ? small.remove(id) : small.add({ id, lang, views, text: "Bank" }));
      const expected = await small.search(QUERY, { where: ({ metadata }) => metadata.views > 4 });
      expect(await small.search(QUERY, { where: { views: { $gt: 4 } } })).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

describe("filters on two tenants", () => {
  const indexViews = (...views) =>
    model.index(["a", "b"].map((id, row) => ({ id, lang: "en", text: "bank", tenant: id, views: views[row] })));

  test("the error of a range quotes no excluded document, and ends with its removal", async () => {
    const small = await indexViews("secret", undefined);
    const options = { where: { views: { $gt: 1 }, tenant: "b" } };
    const expected = { code: "BAD_OPTION", message: expect.not.stringContaining("secret") };
    await expect(small.search(QUERY, options)).rejects.toMatchObject(expected);
    await small.remove("a");
    expect(await small.search(QUERY, options)).toMatchObject({ total: 0 });
  });

  test("a range is valid if only an excluded document has a comparable value", async () => {
    const small = await indexViews(3, "n/a");
    expect(await small.search(QUERY, { where: { tenant: "b", views: { $gt: 1 } } })).toMatchObject({ total: 0 });
  });

  test("searchEach applies the filter as it was at the call", async () => {
    const where = { tenant: "a" };
    const results = (await indexViews()).searchEach([QUERY], { where });
    where.tenant = "b";
    expect(await Array.fromAsync(results, listIds)).toEqual([["a"]]);
  });
});

test("add rejects a replacement whose language cannot be identified", async () => {
  const small = await model.index([{ id: "a", lang: "en", text: "bank", isPublic: true }]);
  await expect(small.add({ id: "a", text: "", isPublic: false })).rejects.toMatchObject({ code: "BAD_INPUT" });
  await small.add({ id: "b", text: "" });
  expect([small.ids(), small.setAside]).toEqual([["a"], { und: 1 }]);
});

describe("an index of several segments", () => {
  const documents = Array.from({ length: 4200 }, (_, id) => ({ id, lang: "en", text: "storm", views: id }));
  // The two copies of one word are in different segments.
  for (const id of [0, 4199]) documents[id].text += " quokka";
  documents[1].text += " wombat";

  test("is saved whole, and counts rare terms across segments", async () => {
    const path = createTempPath("large.cti");
    await (await model.index(documents, { minTermDocuments: 2 })).save(path);
    const loaded = await model.loadIndex(path);
    expect(loaded.ids()).toEqual(documents.map(({ id }) => String(id)));
    expect(listIds(await loaded.search({ lang: "en", text: "quokka wombat" }))).toEqual(["0", "4199"]);
    await expect(model.loadIndex(path, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "ABORTED" });
  });

  test("lets the event loop run during a slow filter, and stops it on abort", async () => {
    const large = await model.index(documents);
    const controller = new AbortController();
    let callCount = 0;
    const where = () => {
      if (callCount++ === 0) setImmediate().then(() => controller.abort());
      return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    };
    await expect(large.search(QUERY, { where, signal: controller.signal })).rejects.toMatchObject({ code: "ABORTED" });
    // An update waits for the searches before it.
    await large.remove(0);
    expect(callCount).toBeLessThan(100);
  });
});
