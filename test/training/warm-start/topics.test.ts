import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { createPlantedEncoder } from "../../../bench/support/planted-encoder.js";
import { train } from "../../../lib/index.js";
import { Checkpoint } from "../../../lib/training/gibbs/checkpoint.js";
import { generateCorpus, sum } from "../../support/corpora.ts";
import { createTempPath } from "../../support/files.ts";
import { listVocabulary } from "../../support/topics.ts";
import { listThemes } from "../../support/warm-start.ts";

const THEME_COUNT = 6;
/** With a large alpha the chain mixes well enough to give each theme its own topic. */
const OPTIONS = { topics: THEME_COUNT, iterations: 150, alpha: 1, beta: 0.1 };
const generate = (options) => generateCorpus({ themes: THEME_COUNT, tuples: 132, ...options });
const removeIds = (documents) => documents.map(({ id, ...document }) => document);
const createDictionary = (lang) => ({
  languages: ["en", lang],
  pairs: Array.from({ length: 30 * THEME_COUNT }, (_, index) =>
    ["en", lang].map((code) => `${code}${index % THEME_COUNT}_${Math.floor(index / THEME_COUNT)}`),
  ),
});
async function getBytes(model) {
  const path = createTempPath("model.ctm");
  await model.save(path);
  return readFileSync(path);
}

/** Runs training until it has saved a checkpoint after `sweep`. */
async function interruptAfterSweep(sweep, input, options) {
  const controller = new AbortController();
  let sweepCount = 0;
  const onProgress = ({ phase, done }) => {
    if (phase === "train") sweepCount = done;
    if (sweepCount === sweep) controller.abort();
  };
  using _ = vi.spyOn(Checkpoint.prototype, "isDue", "get").mockReturnValue(true);
  await expect(train(input, { ...options, onProgress, signal: controller.signal })).rejects.toThrow(/aborted/);
}

const documents = generate();
const oldDocuments = documents.slice(0, 240);
const initModel = (await train(oldDocuments, OPTIONS)).named({ 2: "Third" });
const otherModel = await train(oldDocuments, { ...OPTIONS, seed: 3 });
const initThemes = listThemes(initModel, "en");

test("a fresh run with another seed numbers the topics differently", async () => {
  expect(new Set(initThemes).size).toBe(THEME_COUNT);
  expect(listThemes(await train(documents, { ...OPTIONS, seed: 2 }), "en")).not.toEqual(initThemes);
});

describe.each(["native", "reference"])("the %s engine", (engine) => {
  test.each(["auto", "lda", "cbilda", "softlink", "doclink+softlink+voclink"])(
    "keeps topics under %s",
    async (method) => {
      const model = await train(documents.toReversed(), { initModel, engine, method, seed: 2 });
      expect([listThemes(model, "en"), listThemes(model, "de")]).toEqual([initThemes, initThemes]);
      expect(model.topics().map(({ name }) => name)).toEqual(initModel.topics().map(({ name }) => name));
      expect(model.summary.iterations).toBe(30);
      expect(model.summary.warnings.join()).not.toContain("no longer fit");
    },
  );

  test.each([2, 12])("a run that resumes after sweep %i gives the same bytes", async (sweep) => {
    const input = [...documents.slice(200), ...generate({ languages: ["fr"] }).slice(100)];
    const options = { initModel, engine, method: "doclink+voclink", kernel: "sparse", iterations: 20 };
    const expected = await getBytes(await train(input, { ...options, threads: 1 }));

    const checkpoint = createTempPath("run.checkpoint");
    await interruptAfterSweep(sweep, input, { ...options, checkpoint });
    await expect(train(input, { ...options, checkpoint, initModel: otherModel })).rejects.toMatchObject({
      code: "OTHER_RUN",
    });
    const notices = [];
    const resumed = await train(input, { ...options, checkpoint, threads: 2, onNotice: (line) => notices.push(line) });
    expect(notices).toContain(`Resuming after sweep ${sweep}.`);
    expect((await getBytes(resumed)).equals(expected)).toBe(true);
  });
});

describe("a new language takes the existing topic numbers", () => {
  const french = generate({ languages: ["fr"], seed: "french" });

  test.each([
    ["ids", [...oldDocuments, ...french], {}],
    ["a dictionary", [...oldDocuments, ...removeIds(french)], { dictionary: createDictionary("fr") }],
    ["an encoder", [...oldDocuments, ...removeIds(french)], { encoder: createPlantedEncoder() }],
    [
      "a dictionary to absent documents",
      [documents.at(-2), ...removeIds(french)],
      { dictionary: createDictionary("fr") },
    ],
  ])("through %s", async (_, input, options) => {
    const model = await train(input, { initModel, ...options });
    expect(model.summary.aligned).toEqual([["en", "de", "fr"]]);
    for (const lang of model.languages) expect(listThemes(model, lang)).toEqual(initThemes);
  });

  test("and not without supervision", async () => {
    const input = [...oldDocuments, ...removeIds(french)];
    await expect(train(input, { initModel })).rejects.toMatchObject({ code: "NO_BRIDGE" });
    const model = await train(input, { initModel, method: "doclink" });
    expect(model.summary.aligned).toEqual([["en", "de"], ["fr"]]);
    expect(listThemes(model, "fr")).not.toEqual(initThemes);
  });
});

test("languages that the init model did not align take the numbers of the first", async () => {
  const separate = await train(oldDocuments, { ...OPTIONS, method: "lda" });
  expect(listThemes(separate, "de")).not.toEqual(listThemes(separate, "en"));
  const model = await train(documents, { initModel: separate, method: "auto" });
  expect(listThemes(model, "de")).toEqual(listThemes(model, "en"));
  await expect(train(documents.slice(120), { initModel: separate, method: "auto" })).rejects.toThrow(
    /does not align "de"/,
  );
});

test.each([
  ["dictionary", createDictionary("de")],
  ["encoder", createPlantedEncoder()],
])("the %s of the init model need not be given again", async (name, value) => {
  const first = await train(removeIds(oldDocuments), { ...OPTIONS, learnLinks: false, [name]: value });
  const model = await train(removeIds(documents), { initModel: first, iterations: 200 });
  expect(model.summary).toMatchObject({ method: "softlink+voclink", aligned: [["en", "de"]] });
  expect(model.summary.encoder).toEqual(first.summary.encoder);
  expect(listThemes(model, "de")).toEqual(listThemes(first, "en"));
});

test.each([[[]], [["fr"]]])("an absent language stays aligned with a complete one, beside %j", async (newLanguages) => {
  const added = newLanguages.flatMap((lang) => generate({ languages: [lang], seed: "french" }));
  const model = await train([...documents.filter(({ lang }) => lang === "en"), ...added], { initModel });
  expect(model.summary.aligned).toEqual([["en", "de", ...newLanguages]]);
  for (const lang of model.languages) expect(listThemes(model, lang)).toEqual(initThemes);
});

test("a method that would lose the alignment is rejected", async () => {
  await expect(train(removeIds(documents), { initModel, method: "doclink" })).rejects.toThrow(
    /init model aligns "en" and "de"/,
  );
});

test.each([[documents], [documents.slice(240)]])("an edited model continues with its new numbers", async (input) => {
  const edited = (await train(documents.slice(0, 240), { initModel })).edit({ merge: [[0, 3]], drop: [1] });
  const model = await train(input, { initModel: edited });
  expect(listThemes(model, "de").slice(1)).toEqual([2, 4, 5].map((topic) => initThemes[topic]));
  expect(model.topics()[1].name).toBe("Third");
  expect(listVocabulary(model, "de")).not.toContain(`de${initThemes[1]}_0`);
});

test("seed words go to the topic that has their name or their tokens", async () => {
  const seedWords = [
    { name: "Last", words: [`en${initThemes[5]}_0`] },
    { name: "Third", words: [`en${initThemes[2]}_0`] },
  ];
  const seeded = await train(documents, { initModel, seedWords });
  // The second run inherits seed words that its input lacks.
  const model = await train(documents.slice(0, 2), { initModel: seeded });
  expect(model.summary.options.seedWords).toEqual(seedWords);
  expect(listThemes(model, "en")).toEqual(initThemes);
  expect(model.topics().map(({ name }) => name ?? "")).toEqual(["", "", "Third", "", "", "Last"]);
});

test("the report matches the two models, and warns of a named topic that new words took over", async () => {
  const replaceWords = ({ id, lang, tokens }) => ({
    id: `new ${id}`,
    lang,
    tokens: tokens.map((token, index) => (index % 4 === 0 ? token : `${token}x`)),
  });
  const added = generate({ tuples: 1800, seed: "new" }).filter(({ tokens }) =>
    tokens[0].startsWith(`${initThemes[2]}_`, 2),
  );
  const model = await train(added.map(replaceWords), { initModel, iterations: 50, links: "none" });

  const [before, after] = [initModel, model].map((version) => version.topics({ top: 1000 }));
  for (const { topic, changed, languages } of model.summary.warmStart.topics) {
    const lists = [before, after].map((topics) => topics[topic].words.de);
    const [first, second] = lists.map((words) => new Set(words.slice(0, 10).map(({ word }) => word)));
    expect(languages.de.keptWords).toBe(first.intersection(second).size);
    const [p, q] = lists.map((words) =>
      words.map(({ word, count }) => [word, count / sum(words.map(({ count }) => count))]),
    );
    const computeEntropy = (entries) => -sum(entries.map(([, value]) => value * Math.log2(value)));
    const mixture = [...Map.groupBy([...p, ...q], ([word]) => word)].map(([word, entries]) => [
      word,
      sum(entries.map(([, value]) => value)) / 2,
    ]);
    expect(languages.de.divergence).toBeCloseTo(
      computeEntropy(mixture) - (computeEntropy(p) + computeEntropy(q)) / 2,
      3,
    );
    expect(changed).toBe(topic === 2);
  }
  expect(model.summary.warnings).toContain(
    "These topics lost most of their top words, so their names may no longer fit: 2 Third.",
  );
});
