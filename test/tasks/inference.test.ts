import { beforeAll, expect, test } from "vitest";
import { demo, readCorpus } from "../../lib/index.js";
import { argmax, sum } from "../support/corpora.ts";
import { NEWS_FILES } from "../support/files.ts";

let model;
let documents;
beforeAll(async () => {
  model = await demo();
  documents = await Array.fromAsync(await readCorpus(NEWS_FILES));
});

test("a sentence gets the same topic in each language", async () => {
  const results = await model.infer([
    { lang: "en", text: "The central bank cuts interest rates, says Zorblax." },
    { lang: "DE", text: "Die Zentralbank senkt die Zinsen." },
    { lang: "zh-CN", text: "央行下调利率。" },
  ]);
  const economy = model.topics().find(({ words }) => words.en.some(({ word }) => word === "inflation"));
  expect(results.map(({ topics }) => argmax(topics))).toEqual([economy.topic, economy.topic, economy.topic]);
  // Five words are known, and so are the phrases "central bank" and "interest rates".
  expect(results[0]).toMatchObject({ id: "1", lang: "en", known: 7, unknown: 1 });
});

test.each(["fold-in", "sampled"])(
  "%s inference does not depend on the batch or the thread count",
  async (inference) => {
    const model = await demo({ inference, iterations: 50 });
    const expected = await model.infer(documents);
    expect((await model.infer(documents.toReversed(), { threads: 1 })).reverse()).toEqual(expected);
    expect(await model.infer(documents[200])).toEqual(expected[200]);
  },
);

test("both engines infer the same proportions", async () => {
  const [native, reference] = [await model.infer(documents), await model.infer(documents, { engine: "reference" })];
  const differences = native.flatMap(({ topics }, index) =>
    topics.map((proportion, topic) => Math.abs(proportion - reference[index].topics[topic])),
  );
  expect(Math.max(...differences)).toBeLessThan(1e-5);
});

test("an empty document gets a result with its id, labels and metadata", async () => {
  const result = await model.infer({ id: 7, lang: "es", text: "", labels: "x", outlet: "The Lantern" });
  expect(result).toMatchObject({ id: "7", known: 0, unknown: 0, labels: ["x"], metadata: { outlet: "The Lantern" } });
  expect(sum(result.topics)).toBeCloseTo(1, 12);
});

test("the error for an unknown language lists the model's languages", async () => {
  await expect(model.infer({ lang: "fr", text: "la banque" })).rejects.toThrow(
    /no language "fr". It has: en, de, es, zh/,
  );
});
