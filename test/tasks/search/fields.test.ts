import { expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { selectLinkedArticles } from "../../support/example-news.ts";
import { createTempPath } from "../../support/files.ts";

const model = await train(selectLinkedArticles("en", "de"), { topics: 2, iterations: 5, threads: 1, phrases: false });
const DOCUMENTS = [
  { id: "in text", lang: "en", title: "Harbour", text: "Quorvak" },
  { id: "in title", lang: "en", title: "Quorvak", text: "Harbour" },
  { id: "untitled", lang: "en", text: "Rain", tags: ["C++", "Zebulon"] },
];

async function searchIds(index, text) {
  return (await index.search({ lang: "en", text })).matches.map(({ id }) => id);
}

test("the weight of a field decides the rank of its words", async () => {
  const searchWith = async (fields) => searchIds(await model.index(DOCUMENTS, { fields }), "quorvak");
  expect(await searchWith(undefined)).toEqual(["in text"]);
  expect(await searchWith({ title: 3 })).toEqual(["in title", "in text"]);
  expect(await searchWith({ title: 0.2 })).toEqual(["in text", "in title"]);
});

test("a weight counts like that many repetitions in the text", async () => {
  const repeated = DOCUMENTS.map(({ title = "", ...rest }) => ({
    ...rest,
    text: `${`${title} `.repeat(3)}${rest.text}`,
  }));
  const getScores = async (index) => (await index.search("quorvak")).matches.map(({ score }) => score);
  const expected = await getScores(await model.index(repeated));
  expect(expected).toHaveLength(2);
  expect(await getScores(await model.index(DOCUMENTS, { fields: { title: 3 } }))).toEqual(expected);
});

test("a loaded index applies its fields to added documents, which need not have them", async () => {
  const path = createTempPath("index");
  await (await model.index([], { fields: { title: 3, tags: 1 } })).save(path);
  const index = await model.loadIndex(path);
  for (const document of DOCUMENTS) await index.add(document);
  expect(await searchIds(index, "quorvak")).toEqual(["in title", "in text"]);
  for (const text of ["zebul", "C++"]) expect(await searchIds(index, text)).toEqual(["untitled"]);
});

test.each([
  [{ title: 0 }, /weights from 0.1 to 100/],
  [{ title: "3" }, /weights from 0.1 to 100/],
  [{ text: 2 }, /"text" always has weight 1/],
  [{ titel: 3 }, /"titel", which none of the documents has. Did you mean "title"\?/],
])("fields %j are rejected", async (fields, message) => {
  await expect(model.index(DOCUMENTS, { fields })).rejects.toMatchObject({
    code: "BAD_OPTION",
    message: expect.stringMatching(message),
  });
});

test("a field that is not text is rejected", async () => {
  const documents = [{ lang: "en", text: "Rain", title: { rendered: "Rain" } }];
  await expect(model.index(documents, { fields: { title: 2 } })).rejects.toThrow(/field "title" must be a string/);
});
