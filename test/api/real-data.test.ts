import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { measureSearchPrecision, measureTopicPrecision } from "../../bench/support/precision.js";
import { keepLinkFraction, readSplit, readSplitDictionary, SPLITS } from "../../bench/support/splits.js";
import { readCorpus, train } from "../../lib/index.js";
import { argmax } from "../support/corpora.ts";
import { DATA_DIRECTORY } from "../support/files.ts";

describe("on real corpora", { tags: "corpora" }, () => {
  // Each bound is about two points below the lowest score of seeds 1 to 5, so a change of random draws passes and a
  // loss of quality does not.
  test.each([
    ["debian", 92],
    ["unesco", 90.5],
    ["libre", 93],
  ])("topics retrieve translations in %s with a precision above %d", async (name, minPrecision) => {
    const { training, test } = await readSplit(DATA_DIRECTORY, SPLITS.test[name]);
    const model = await train(training.flat(), { topics: 100, iterations: 200 });
    expect(await measureTopicPrecision(model, test)).toBeGreaterThan(minPrecision);
  });

  test("topics trained without supervision retrieve translations at chance", async () => {
    const { training, test } = await readSplit(DATA_DIRECTORY, SPLITS.test.unesco);
    const model = await train(training.flat(), { method: "lda", topics: 100, iterations: 50 });
    expect(await measureTopicPrecision(model, test)).toBeLessThan(3);
  });

  test("a dictionary alone aligns topics and finds translations", async () => {
    const { training, test } = await readSplit(DATA_DIRECTORY, SPLITS.test.unesco);
    const model = await train(keepLinkFraction(training, 0), {
      dictionary: await readSplitDictionary(DATA_DIRECTORY, SPLITS.test.unesco),
    });
    expect(await measureTopicPrecision(model, test)).toBeGreaterThan(42.5);
    expect(await measureSearchPrecision(model, test)).toBeGreaterThan(98);
  });

  test("related languages align with no supervision, and unrelated ones are rejected", async () => {
    const { training, test } = await readSplit(DATA_DIRECTORY, SPLITS.test.debian);
    expect(
      await measureTopicPrecision(await train(keepLinkFraction(training, 0), { iterations: 200 }), test),
    ).toBeGreaterThan(29);
    const unrelated = keepLinkFraction((await readSplit(DATA_DIRECTORY, SPLITS.tuning.unesco)).training, 0);
    await expect(train(unrelated)).rejects.toMatchObject({ code: "NO_BRIDGE" });
  });

  test("one topic holds a theme in six languages", async () => {
    const model = await train(await readCorpus(join(DATA_DIRECTORY, "unesco-heritage")), { iterations: 200 });
    const species = { en: "species", fr: "espèces", es: "especies", ru: "видов", ar: "الأنواع", zh: "物种" };
    const results = await model.infer(Object.entries(species).map(([lang, text]) => ({ lang, text })));
    const [english] = results;
    for (const { known, topics } of results) {
      expect(known).toBe(1);
      expect(english.topics[argmax(topics)]).toBeGreaterThan(0.25);
    }
  });

  test("a small parallel corpus is scored on its links, but only if they are verified", async () => {
    const corpus = await readCorpus(["en", "es"].map((lang) => join(DATA_DIRECTORY, `ntrex-news/${lang}.jsonl.gz`)));
    const countMarks = async (options) =>
      (await train(corpus, { iterations: 100, ...options })).topics().filter(({ mark }) => mark).length;
    expect(await countMarks({})).toBeLessThanOrEqual(2);
    expect(await countMarks({ verifyAlignment: false })).toBeGreaterThan(2);
  });

  test("ten languages of many scripts train together", async () => {
    const corpus = await readCorpus(join(DATA_DIRECTORY, "ntrex-news"));
    const results = (await (await train(corpus, { topics: 10, iterations: 100 })).infer(corpus)).map((row) => ({
      ...row,
      topic: argmax(row.topics),
    }));
    const englishTopics = new Map(results.filter(({ lang }) => lang === "en").map(({ id, topic }) => [id, topic]));
    expect(results.filter(({ id, topic }) => englishTopics.get(id) === topic).length / results.length).toBeGreaterThan(
      0.9,
    );
  });
});
