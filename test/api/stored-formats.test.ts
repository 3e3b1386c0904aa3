// Files that earlier releases wrote. `fixtures/stored/make.js` adds those of this one.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sumTransferredCounts } from "../../bench/support/counts.js";
import { VERSION } from "../../lib/core/version.js";
import { experiment, loadLanguageModel, loadModel, train } from "../../lib/index.js";
import { createTempDirectory, createTempPath } from "../support/files.ts";
import { packContainer, RELEASES, unpackContainer } from "../support/stored.ts";

const expectCloseTo = (value) =>
  JSON.parse(JSON.stringify(value), (_, item) => (typeof item === "number" ? expect.closeTo(item, 3) : item));

test("this release has its fixtures", () => {
  expect(RELEASES.map(({ release }) => release)).toContain(VERSION);
});

describe.each(RELEASES)("of release $release", ({ path, stories, tokens, answers }) => {
  const german = stories.filter(({ lang }) => lang === "de");
  const copyFixture = (name) => {
    const copy = createTempPath(name);
    cpSync(path(name), copy, { recursive: true });
    return copy;
  };

  test.each(["model", "blsa-model"])("the %s gives the same answers, and is saved whole", async (name) => {
    const copy = createTempPath(name);
    await (await loadModel(path(name))).save(copy);
    for (const model of [await loadModel(path(name)), await loadModel(copy)]) {
      expect(model.summary).toEqual(answers[name].summary);
      expect(model.topics({ top: 6 })).toMatchObject(expectCloseTo(answers[name].topics));
      const inferred = await model.infer(stories.slice(0, 2));
      expect(inferred.map(({ topics }) => topics)).toEqual(expectCloseTo(answers[name].inferred));
    }
  });

  test("the model's lexicon translates, and adapts the ARPA file", async () => {
    const [model, background] = [await loadModel(path("model")), await loadLanguageModel(path("en.arpa"))];
    const [{ translations }] = await model.lexicon({ from: "de", to: "en", words: "Regen" });
    expect(translations[0].word).toBe("rain");
    expect((await background.score(stories, { lang: "en" })).perplexity).toBeCloseTo(answers.perplexity, 4);
    const adapted = await background.adapt(model, german[0], { to: "en", weights: "bold" });
    const [before, after] = [await background.score([stories[0]]), await adapted.score([stories[0]])];
    expect(after.perplexity).toBeLessThan(before.perplexity);
  });

  test("the index finds each story's translation", async () => {
    const index = await (await loadModel(path("model"))).loadIndex(path("index"));
    const results = await index.search(german, { top: 1, languages: ["en"] });
    expect(index.size).toBe(stories.length);
    expect(results.map(({ matches }) => matches[0])).toMatchObject(
      german.map(({ id, labels, desk }) => ({ id, labels, metadata: { desk } })),
    );
  });

  test("the index and the classifier match the model after it is saved again", async () => {
    const copy = createTempPath("model");
    await (await loadModel(path("model"))).save(copy);
    const model = await loadModel(copy);
    expect((await model.loadIndex(path("index"))).size).toBe(stories.length);
    expect(await (await model.loadClassifier(path("classifier"))).classify(german)).toHaveLength(german.length);
  });

  test("the classifier labels the other language", async () => {
    const classifier = await (await loadModel(path("model"))).loadClassifier(path("classifier"));
    expect((await classifier.classify(german)).map(({ labels }) => labels)).toEqual(german.map(({ labels }) => labels));
  });

  test("the checkpoint of a last sweep gives that run's topics", async () => {
    const [{ options, topics }, notices] = [answers.checkpoint, []];
    const onNotice = (notice) => notices.push(notice);
    const model = await train(tokens, { ...options, checkpoint: copyFixture("checkpoint"), onNotice });
    expect(notices).toContain(`Resuming after sweep ${options.iterations}.`);
    // A topic's words have equal counts, so they are compared by word and not by rank.
    const indexByWord = (results, field) =>
      Object.fromEntries(
        results.flatMap(({ topic, words }) =>
          Object.entries(words).flatMap(([lang, entries]) =>
            entries.map((entry) => [`${topic} ${lang} ${entry.word}`, entry[field]]),
          ),
        ),
      );
    const expected = indexByWord(topics, "probability");
    // The recorded probabilities are from the sum of the own and the transferred counts.
    expect(indexByWord(sumTransferredCounts(model).topics({ top: 6 }), "probability")).toEqual(expectCloseTo(expected));
    // Each word occurs six times in its language.
    const expectedCounts = Object.fromEntries(Object.keys(expected).map((key) => [key, 6]));
    expect(indexByWord(model.topics({ top: 6 }), "count")).toEqual(expectedCounts);
  });

  test("the experiment's directory accepts another grid, and keeps its results", async () => {
    const { spec, rows } = answers.experiment;
    const grids = { ...spec.grids, new: { ...spec.grids.old, topics: [2] } };
    const output = copyFixture("experiment");
    await experiment({ ...spec, grids }, { output, data: path(""), grids: ["new"] });
    const [header, ...lines] = readFileSync(join(output, "results.csv"), "utf8").trim().split("\n");
    const getColumn = (name) => lines.map((line) => line.split(",")[header.split(",").indexOf(name)]);
    expect(getColumn("grid")).toEqual(["old", "new"]);
    expect(Number(getColumn("diversity")[0])).toBeCloseTo(rows[0].diversity, 5);
    expect(Number(getColumn("seconds")[0])).toBe(rows[0].seconds);
  });

  test("a file of a newer format is reported as such, whatever else has changed in it", async () => {
    const model = await loadModel(path("model"));
    const openers = {
      model: loadModel,
      index: (file) => model.loadIndex(file),
      classifier: (file) => model.loadClassifier(file),
      checkpoint: (checkpoint) => train(tokens, { ...answers.checkpoint.options, checkpoint }),
    };
    const expectedError = { code: "NEWER_FILE", message: expect.stringMatching(/newer crosstopic.*Upgrade/) };
    for (const [name, open] of Object.entries(openers)) {
      const bytes = packContainer({
        ...unpackContainer(readFileSync(path(name))),
        version: "99",
        sections: { other: [] },
      });
      await expect(open(join(createTempDirectory({ [name]: bytes }), name))).rejects.toMatchObject(expectedError);
    }
    const output = copyFixture("experiment");
    writeFileSync(join(output, "runs/experiment.format.json"), '{"name":"experiment","version":99}');
    await expect(experiment(answers.experiment.spec, { output, data: path("") })).rejects.toMatchObject(expectedError);
  });
});
