import seedrandom from "seedrandom";
import { expect, test, vi } from "vitest";
import { train } from "../../../lib/index.js";
import { selectTopDocuments, TopDocumentSelector } from "../../../lib/tasks/analysis/top-documents.js";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";
import { trainThemeModel } from "../../support/theme-model.ts";

const { model, testSet } = await trainNewsModel({ iterations: 100 });
const topic = 0;
const [{ id: storyId }] = await model.documents(testSet, { topic, top: 1, languages: "en" });
const story = testSet.find(({ id, lang }) => id === storyId && lang === "en");
const listIds = (documents) => documents.map(({ id }) => id);

test("a long stream gives the same documents as a full sort of the results of infer", async () => {
  const { model } = await trainThemeModel();
  const random = seedrandom("stream");
  const createToken = () => `en${Math.floor(4 * random() ** 2)}_${Math.floor(30 * random())}`;
  const documents = Array.from({ length: 5000 }, () => ({
    lang: "en",
    tokens: Array.from({ length: 1 + Math.floor(30 * random()) }, createToken),
  }));
  const results = await model.infer(documents);
  const observations = results.map(({ id, known, topics }) => ({ id, knownTokenCount: known, proportions: topics }));
  const rankIds = (getScore) => listIds(results.toSorted((a, b) => getScore(b) - getScore(a)));
  const expected = rankIds(({ topics, known }) => (topics[2] * known) / (known + 20));

  for (const top of [1, 25, 600]) {
    const actual = await model.documents(documents.values(), { topic: 2, top, keepDuplicates: true });
    expect(new Set(listIds(actual))).toEqual(new Set(expected.slice(0, top)));
    const shares = actual.map(({ id }) => results[id - 1].topics[2]);
    expect(actual.map(({ share }) => share)).toEqual(shares.sort((a, b) => b - a));
  }
  expect(listIds((await selectTopDocuments(observations, 4, 25))[2])).toEqual(expected.slice(0, 25));
  const byShare = await model.documents(documents, { topic: 2, top: 25, keepDuplicates: true, ignoreLength: true });
  expect(listIds(byShare)).toEqual(rankIds(({ topics }) => topics[2]).slice(0, 25));
  expect(new Set(listIds(byShare))).not.toEqual(new Set(expected.slice(0, 25)));
});

test("copies of a post and one-word documents do not displace other documents", async () => {
  const copies = Array.from({ length: 1500 }, (_, index) => ({
    id: `copy ${index}`,
    lang: "en",
    text: `RT @user${index}: ${story.text} https://example.org/${index}`,
  }));
  const words = model.topics()[topic].words.en.map(({ word }) => ({ id: word, lang: "en", text: word }));
  const others = filterByLanguage(testSet, "en").filter((other) => other !== story);
  const input = [...words, ...copies, ...others];
  const expected = listIds(await model.documents([copies[0], ...others], { topic, top: 3 }));
  expect(expected).toContain("copy 0");
  expect(listIds(await model.documents(input, { topic, top: 3 }))).toEqual(expected);
  const withCopies = await model.documents([...words, ...copies.slice(0, 3)], { topic, top: 3, keepDuplicates: true });
  expect(listIds(withCopies)).toEqual(["copy 0", "copy 1", "copy 2"]);
});

test("filters apply before the selection, and a topic may be given by name", async () => {
  const date = new Date("2025-03-01");
  const documents = testSet.map(({ id, lang, text }) => ({ id, lang, text, date: id === "story-099" ? date : null }));
  const named = model.named({ [topic]: "Rates" });
  for (const where of [{ DATE: date }, { id: "story-099" }, ({ metadata }) => metadata.date !== null]) {
    const actual = await named.documents(documents, { topic: "rates", top: 1, languages: "German", where });
    expect(actual).toMatchObject([{ id: "story-099", lang: "de", metadata: { date } }]);
  }
  expect(await model.documents(documents, { topic, where: { id: "none" } })).toEqual([]);
});

test("the text is returned as it was given, and a document without a known word is never listed", async () => {
  const text = `<p>${story.text}</p>\n  Mail a@example.org &amp; e\u0301`;
  expect(
    await model.documents(
      [
        { lang: "en", text: "" },
        { lang: "en", text },
      ],
      { topic },
    ),
  ).toMatchObject([{ id: "2", text, metadata: {} }]);
  const zawgyiDocuments = [{ lang: "my", text: "ျမန္မာ ေက်ာင္းသား" }];
  const burmeseModel = await train(zawgyiDocuments, { topics: 1, iterations: 1, minDocuments: 1, maxDocumentShare: 1 });
  expect(await burmeseModel.documents(zawgyiDocuments, { topic: 0 })).toMatchObject(zawgyiDocuments);
});

test.each([
  [{}, [story], "Give a topic's number or name"],
  [{ topic: 7 }, [story], "There is no topic 7. The model has 0 to 6."],
  [{ topic: 0, languages: ["fr"] }, [story], 'the model has no language "fr"'],
  [{ topic: 0 }, [{ lang: "en", text: "qwerty" }], "No word of the 1 input document"],
])("the options %j are rejected", async (options, documents, message) => {
  await expect(model.documents(documents, options)).rejects.toThrow(message);
});

test("an abort during the comparison of candidates rejects without waiting for it", async () => {
  const controller = new AbortController();
  using _finish = vi.spyOn(TopDocumentSelector.prototype, "finish").mockImplementation(() => {
    controller.abort();
    return Promise.withResolvers().promise;
  });
  const documents = [{ lang: "en", text: model.topics()[0].words.en[0].word }];
  await expect(model.documents(documents, { topic: 0, signal: controller.signal })).rejects.toMatchObject({
    code: "ABORTED",
  });
});
