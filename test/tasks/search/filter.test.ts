// Filters, metadata and ids either work or are errors. None is ignored.
import { describe, expect, test } from "vitest";
import { createTempPath } from "../../support/files.ts";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";

const { model, testSet } = await trainNewsModel();

const QUERY = { lang: "en", text: "The central bank and inflation" };
const DOCUMENTS = [
  { ...QUERY, id: "a", tenant: "north", views: 2, published: new Date("2024-02-29T00:00Z") },
  { ...QUERY, id: "b", tenant: "south", views: 9, published: "2024-02-29", pinned: 1 },
  { ...QUERY, id: "c", tenant: null, published: ["2024-02-29T01:00:00+01:00"] },
  { ...QUERY, id: "d", tenant: { name: "north" }, published: new Date("2024-02-29T00:00:01Z") },
];
const index = await model.index(DOCUMENTS);

async function findIds(where, searchIndex = index) {
  const { matches } = await searchIndex.search(QUERY, { where });
  return matches
    .map(({ id }) => id)
    .sort()
    .join("");
}

function createErrorMatcher(code, pattern) {
  return { code, message: expect.stringMatching(pattern) };
}

describe("where", () => {
  test.each([
    ["an async function", async () => false, /must not be async/],
    ["a function that returns a rejected promise", () => Promise.reject(new Error("offline")), /return a promise/],
    ["a function that returns an empty array", () => [], /returned an array. Return true or false/],
    ["a function that returns a function", () => () => false, /returned a function/],
    ["a generator function", function* () {}, /Return true or false/],
    ["an undefined value", { views: 2, tenant: undefined }, /undefined for the field "tenant"/],
    ["an undefined item", { tenant: ["north", undefined] }, /undefined for the field "tenant"/],
    ["an unknown operator", { views: { $regex: 5 } }, /"\$regex".*"views".*\$gt, .*pass a function/],
    ["a logical operator", { $or: [{ views: 2 }] }, /pass a function/],
    ["a symbol key", { [Symbol("or")]: [] }, /symbol key/],
    ["a regular expression", { tenant: /north/ }, /instance of RegExp/],
    ["a Set", { tenant: new Set(["north"]) }, /instance of Set/],
    ["NaN", { views: Number.NaN }, /NaN/],
    ["an invalid Date", { published: new Date("never") }, /invalid Date/],
    ["a Map of conditions", new Map([["tenant", "north"]]), /instance of Map/],
    ["a promise of conditions", Promise.resolve({ tenant: "north" }), /instance of Promise/],
    ["inherited conditions", Object.create({ tenant: "north" }), /plain object/],
  ])("rejects %s", async (_, where, pattern) => {
    const error = createErrorMatcher("BAD_OPTION", pattern);
    await expect(index.search(QUERY, { where })).rejects.toMatchObject(error);
    await expect(index.related("a", "en", { where })).rejects.toMatchObject(error);
  });

  test("is validated even if there are no queries", async () => {
    await expect(index.search([], { where: { tenant: undefined } })).rejects.toMatchObject({ code: "BAD_OPTION" });
  });

  test.each([
    [({ metadata }) => metadata.pinned, "b"],
    [({ id }) => id.match(/[ac]/), "ac"],
    [{ views: ["2", 9n] }, "ab"],
    [{ tenant: null }, "c"],
    [{ tenant: { toJSON: () => "south" } }, "b"],
    [{ tenant: "[object Object]" }, ""],
    [{ tenant: [] }, ""],
  ])("accepts %o", async (where, expectedIds) => {
    expect(await findIds(where)).toBe(expectedIds);
  });

  test("matches a Date by its instant, before and after saving", async () => {
    const path = createTempPath("dates.cti");
    await index.save(path);
    const loadedIndex = await model.loadIndex(path);
    for (const searchIndex of [index, loadedIndex]) {
      expect(await findIds({ published: new Date("2024-02-29") }, searchIndex)).toBe("abc");
      expect(await findIds({ published: [DOCUMENTS[3].published] }, searchIndex)).toBe("d");
    }
    expect(await loadedIndex.search(QUERY)).toEqual(await index.search(QUERY));
  });
});

describe("metadata", () => {
  class Secret {
    #value = 1;
    get value() {
      return this.#value;
    }
  }

  test.each([
    [new Set(["x"]), '"extra" is an instance of Set'],
    [{ list: [1, new Map()] }, '"extra.list.1" is an instance of Map'],
    [new Float32Array(2), "instance of Float32Array"],
    [new Error("failed"), "instance of Error"],
    [new Secret(), "instance of Secret"],
    [new Date("never"), "an invalid Date"],
    [Number.POSITIVE_INFINITY, "Infinity"],
    [() => 1, "a function"],
  ])("rejects %o with its location", async (extra, message) => {
    const documents = [DOCUMENTS[0], { ...QUERY, id: "e", extra }];
    const error = { ...createErrorMatcher("BAD_INPUT", message), location: { kind: "Document", index: 2 } };
    await expect(model.index(documents)).rejects.toMatchObject(error);
    await expect(index.add(documents)).rejects.toMatchObject(error);
    expect(index.size).toBe(DOCUMENTS.length);
  });

  test("is not checked by pair, which does not keep it", async () => {
    const documents = ["en", "de"].flatMap((lang) => filterByLanguage(testSet, lang));
    const taggedDocuments = documents.map((document) => ({ ...document, tags: new Set(["x"]) }));
    expect(await model.pair(taggedDocuments)).toEqual(await model.pair(documents));
  });
});

describe("remove", () => {
  test("takes any iterable of ids, and counts each document once", async () => {
    const searchIndex = await model.index(DOCUMENTS);
    expect(await searchIndex.remove(["a", "c", "a", "absent"])).toBe(2);
    expect(await searchIndex.remove(new Set(["b"]), "de")).toBe(0);
    expect(await searchIndex.remove(new Set(["b"]), "en")).toBe(1);
    expect(await findIds({}, searchIndex)).toBe("d");
  });

  test.each([[undefined], [{ id: "a" }], [["a", null]], [2 ** 60]])("rejects %o and removes nothing", async (ids) => {
    await expect(index.remove(ids)).rejects.toMatchObject(createErrorMatcher("BAD_OPTION", /An id must be/));
    expect(index.size).toBe(DOCUMENTS.length);
  });
});
