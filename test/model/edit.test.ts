import { readFileSync, writeFileSync } from "node:fs";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { TopicModel } from "../../lib/api/model.js";
import { getExecutionContext } from "../../lib/core/binding.js";
import { buildLanguageModel, compareTopics, evaluate, loadModel, train } from "../../lib/index.js";
import { getNativeTopics, getNativeVocabulary } from "../../lib/model/compiled.js";
import { generateCorpus, getTheme, sum } from "../support/corpora.ts";
import { createTempPath } from "../support/files.ts";
import { getFixturePath, importFixtureModel } from "../support/mallet.ts";
import { trainOneLanguageTopic } from "../support/one-language-topic.ts";
import { readReportData, writeReport } from "../support/report.ts";
import { packContainer, RELEASES, unpackContainer } from "../support/stored.ts";
import { trainThemeModel } from "../support/theme-model.ts";

const CORPUS = generateCorpus({ tuples: 48, length: 20 });
const PAIRS = [0, 1, 2, 3].flatMap((theme) =>
  Array.from({ length: 30 }, (_, rank) => [`en${theme}_${rank}`, `de${theme}_${rank}`]),
);
const [VERSION_1] = RELEASES;
const { model, topicByTheme } = await trainThemeModel();

const trainVariant = (options) => train(CORPUS, { topics: 4, iterations: 20, threads: 1, ...options });
const expectCloseTo = (actual, expected, digits = 10) =>
  expect(actual).toEqual(expected.map((value) => expect.closeTo(value, digits)));
const createThemeTokens = (theme, length) => Array.from({ length }, (_, rank) => `en${theme}_${rank % 10}`);

async function reload(edited) {
  const path = createTempPath("edited.ctm");
  await edited.save(path);
  return loadModel(path);
}

/** Returns the proportions that the edit `mapping` should give, from the unedited `proportions`. */
function mapProportions(proportions, mapping) {
  const sumOf = (isIncluded) => sum(proportions.filter((_, part) => isIncluded(mapping[part])));
  return Array.from(
    { length: Math.max(...mapping) + 1 },
    (_, topic) => sumOf((other) => other === topic) / sumOf((other) => other !== null),
  );
}

function readMalletDocuments() {
  return ["en", "de"].flatMap((lang) =>
    readFileSync(getFixturePath(`${lang}.txt`), "utf8")
      .trim()
      .split("\n")
      .map((line, index) => ({ id: String(index), lang, tokens: line.split(/\s+/).slice(2) })),
  );
}

describe.each([
  ["doclink", () => trainVariant({ method: "doclink" }), CORPUS],
  ["sampled inference", () => trainVariant({ method: "cbilda", inference: "sampled" }), CORPUS],
  [
    "voclink",
    () => trainVariant({ method: "voclink", dictionary: [{ languages: ["en", "de"], pairs: PAIRS }] }),
    CORPUS,
  ],
  ["blsa", () => trainVariant({ method: "blsa", iterations: 5 }), CORPUS],
  ["a MALLET import", importFixtureModel, readMalletDocuments()],
  ["format version 1", () => loadModel(VERSION_1.path("model")), VERSION_1.stories],
  ["blsa in format version 1", () => loadModel(VERSION_1.path("blsa-model")), VERSION_1.stories],
])("%s", async (_, createModel, corpus) => {
  const original = await createModel();
  const topicCount = original.summary.topics;
  const edit = topicCount > 3 ? { merge: [[0, 2]], drop: [1] } : { drop: [1] };
  const edited = await reload(original.edit(edit));
  const [{ mapping }] = edited.summary.edits;
  const documents = corpus.map((document, index) => ({ ...document, labels: [`label ${(index >> 1) % 2}`] }));

  test.each(["native", "reference"])("the %s engine gives the sums of the unedited proportions", async (engine) => {
    const sample = documents.slice(0, 4);
    const [before, after] = [await original.infer(sample, { engine }), await edited.infer(sample, { engine })];
    for (const [index, { topics, known }] of before.entries()) {
      expectCloseTo(after[index].topics, mapProportions(topics, mapping));
      expect(after[index].known).toBe(known);
    }
  });

  test("search and evaluation get the same proportions from the binding", async () => {
    const { languages, alpha, inference } = TopicModel.getData(edited);
    const document = documents.find(({ lang }) => lang === edited.languages[0]);
    const context = getExecutionContext(1);
    const encoded = await getNativeVocabulary(languages[0]).encode([document.tokens ?? document.text], context);
    const actual = await getNativeTopics(languages[0], alpha).infer(encoded.documents, inference, context);
    expectCloseTo([...actual], (await edited.infer(document)).topics);
  });

  test("every task accepts the edited model", async () => {
    const editedCount = edited.summary.topics;
    const [from, to] = edited.languages;
    expect(sum(edited.topics({ diagnostics: true }).map(({ share }) => share))).toBeCloseTo(1);
    const pairDocuments = documents.filter(({ lang }) => lang === from || lang === to);
    const [{ matches }] = await (await edited.index(documents)).search([documents[0]], { top: 1 });
    expect(matches[0].score).toBeGreaterThan(0);
    expect(await (await edited.classifier(documents)).classify(documents)).toHaveLength(documents.length);
    expect(await edited.pair(pairDocuments, { minConfidence: 0 })).not.toEqual([]);
    expect((await edited.prevalence(documents)).groups[0].topics).toHaveLength(editedCount);
    expect((await edited.effects(documents, { covariates: ["labels"] })).effects).not.toEqual([]);
    expect((await evaluate(edited, { reference: documents })).topics).toHaveLength(editedCount);
    expect(JSON.stringify(await compareTopics(edited, original, { documents }))).not.toContain("null");
    expect(readReportData(await writeReport(edited, { documents })).topics).toHaveLength(editedCount);

    const path = createTempPath("keys.txt");
    await edited.export(path, { format: "mallet-topic-keys" });
    expect(readFileSync(path, "utf8").match(/^\d+\t/gm)).toHaveLength(editedCount);
    await edited.export(path, { format: "mallet-doc-topics", documents });
    expect(readFileSync(path, "utf8").split("\n")[1].split("\t")).toHaveLength(2 + editedCount);

    const target = documents.filter(({ lang }) => lang === to);
    const lm = await buildLanguageModel(target, { lang: to });
    const story = documents.find(({ lang }) => lang === from);
    const adapted = await lm.adapt(edited, story, { to, allowMismatch: true });
    expect((await adapted.score(target.slice(0, 2), { lang: to })).perplexity).toSatisfy(Number.isFinite);
  });
});

test("a merged topic has the summed counts and the names of its parts, and the other topics are unchanged", () => {
  const named = model.named({ 0: "Sport", 1: "Junk", 2: "Film", 3: "Football" });
  const edited = named.edit({ merge: [["football", 0]], drop: ["Junk"] });
  expect(edited.summary.edits).toEqual([{ merge: [[0, 3]], drop: [1], mapping: [0, null, 1, 0] }]);
  const [before, after] = [named, edited].map((variant) => variant.topics({ top: 1000, diagnostics: true }));
  expect(after.map(({ name }) => name)).toEqual(["Sport + Football", "Film"]);
  const getCount = ({ words }, word) => words.de.find((entry) => entry.word === word)?.count ?? 0;
  for (const { word, count } of after[0].words.de) {
    expect(count).toBeCloseTo(getCount(before[0], word) + getCount(before[3], word), 3);
  }
  expect(after[1]).toMatchObject({ words: before[2].words, coherence: before[2].coherence });
  expect(after[1].alignment).toBe(before[2].alignment);
  expect(after[0].alignment).toBeLessThanOrEqual(Math.min(before[0].alignment, before[3].alignment));
  expect(named.summary.edits).toBeUndefined();
});

test("no other topic receives the tokens of a dropped topic", async () => {
  const edited = model.edit({ drop: [topicByTheme[0]] });
  const kept = [...createThemeTokens(1, 10), ...createThemeTokens(2, 10)];
  const junk = createThemeTokens(0, 60);
  const [clean, mixed, pure] = await edited.infer(
    [kept, [...kept, ...junk], junk].map((tokens) => ({ lang: "en", tokens })),
  );
  expectCloseTo(mixed.topics, clean.topics, 2);
  expectCloseTo([clean.dropped, mixed.dropped, pure.dropped], [0, 0.75, 1], 2);
  const almostPure = await edited.infer({ lang: "en", tokens: [...junk, ...kept.slice(0, 3)] });
  expect([pure.topic, almostPure.topic]).toEqual([undefined, undefined]);
  const documents = [[...kept, ...junk], junk, []].map((tokens) => ({ lang: "en", tokens }));
  expect((await edited.prevalence(documents)).leftOut).toEqual({ wordless: 1, blank: 0, dropped: 1 });
});

test("an adapted language model does not lose the words of a dropped topic", async () => {
  const createDocument = (lang) => ({
    lang,
    tokens: [0, 1].flatMap((theme) => createThemeTokens(theme, 10)).map((token) => token.replace("en", lang)),
  });
  const lm = await buildLanguageModel(CORPUS, { lang: "en", order: 1 });
  const edited = model.edit({ drop: [topicByTheme[0]] });
  const adapted = await lm.adapt(edited, createDocument("de"), { to: "en", weights: "topics" });
  const [before, after] = [await lm.score([createDocument("en")]), await adapted.score([createDocument("en")])];
  expect(after.perplexity).toBeLessThan(before.perplexity);
});

test("training continues from an edited model with its topic numbers, and the result can be edited again", async () => {
  const initModel = await reload(model.named({ [topicByTheme[3]]: "Last" }).edit({ drop: [topicByTheme[0]] }));
  const updated = await train(generateCorpus({ tuples: 40, seed: "more" }), { initModel });
  const describeTopics = (variant) => variant.topics().map(({ name, words }) => [name, getTheme(words.en[0].word)]);
  expect(describeTopics(updated)).toEqual(describeTopics(initModel));
  const edited = await reload(updated.edit({ merge: [[0, 1]] }));
  expect(edited.summary.warmStart).toBeUndefined();
  const mapping = edited.summary.edits.at(-1).mapping;
  expectCloseTo(
    (await edited.infer(CORPUS[1])).topics,
    mapProportions((await updated.infer(CORPUS[1])).topics, mapping),
  );
});

test("any sequence of edits equals the composition of their mappings", async () => {
  const random = seedrandom("edits");
  const original = await trainVariant({ topics: 12 });
  const [{ topics }] = await original.infer([CORPUS[0]]);
  let [edited, expected] = [original, topics];
  while (edited.summary.topics > 3) {
    const shuffled = [...expected.keys()].map((topic) => [random(), topic]).sort(([a], [b]) => a - b);
    const [a, b, c] = shuffled.map(([, topic]) => topic);
    edited = await reload(edited.edit({ merge: [[a, b]], drop: random() < 0.5 ? [c] : [] }));
    expected = mapProportions(expected, edited.summary.edits.at(-1).mapping);
    expectCloseTo((await edited.infer(CORPUS[0])).topics, expected);
  }
  expect(JSON.stringify(readReportData(await writeReport(edited)))).toMatch(
    /"Edit 1","Of 12 topics: merged \d+, \d+ into new topic \d+/,
  );
});

test("a topic that is merged with a marked one is marked", async () => {
  const { model: original, markedTopic } = await trainOneLanguageTopic();
  const other = (markedTopic + 1) % 4;
  const edited = original.edit({ merge: [[markedTopic, other]] });
  const merged = edited.topics().find(({ words }) => words.en.some(({ word }) => getTheme(word) === 3));
  expect(original.topics()[other].mark).toBeUndefined();
  expect(edited.topics().filter(({ mark }) => mark)).toEqual([merged]);
});

test("merges that share a topic are joined, and a repeated topic counts once", () => {
  const { edits } = model.edit({
    merge: [
      [3, 1],
      [1, 2, 2],
    ],
    drop: [0, "0"],
  }).summary;
  expect(edits).toEqual([{ merge: [[1, 2, 3]], drop: [0], mapping: [null, 0, 0, 0] }]);
});

test.each([
  [{}, "Nothing to edit"],
  [{ drop: [4] }, "There is no topic 4. The model has 0 to 3."],
  [{ drop: [1.5] }, "There is no topic 1.5."],
  [{ drop: [""] }, 'There is no topic "".'],
  [{ merge: [[0, -1]] }, "There is no topic -1."],
  [{ merge: [[2, 2]] }, "at least two different topics"],
  [{ merge: [0, 1] }, "a list of lists of topics"],
  [{ merge: [[0, 1]], drop: [1] }, "Topic 1 is in both"],
  [{ drop: [0, 1, 2, 3] }, "Keep at least one."],
  [{ drop: ["Sprt"] }, 'Did you mean "Sport"?'],
  [{ drop: ["Other"] }, 'Topics 1, 2 are all named "Other".'],
])("the edit %j is rejected", (options, message) => {
  expect(() => model.named({ 0: "Sport", 1: "Other", 2: "Other" }).edit(options)).toThrow(message);
});

test("an index or classifier of another edit is rejected, even if the priors are equal", async () => {
  const original = await trainVariant({ learnPriors: false });
  const variants = [original, original.edit({ drop: [0] }), original.edit({ drop: [1] })];
  const examples = CORPUS.map((document, index) => ({ ...document, labels: [String((index >> 1) % 2)] }));
  const [indexPath, classifierPath] = [createTempPath("index"), createTempPath("classifier")];
  for (const owner of variants.slice(0, 2)) {
    await (await owner.index(CORPUS)).save(indexPath);
    await (await owner.classifier(examples)).save(classifierPath);
    await (await reload(owner)).loadIndex(indexPath);
    await expect(variants[2].loadIndex(indexPath)).rejects.toMatchObject({ code: "OTHER_MODEL" });
    await expect(variants[2].loadClassifier(classifierPath)).rejects.toMatchObject({ code: "OTHER_MODEL" });
  }
});

test.each([[[0, 1, 2]], [[0, 1, null, 3]], [[0, 0, null, 1]]])(
  "the stored topic map %j is rejected",
  async (topicMap) => {
    const path = createTempPath("edited.ctm");
    await model.edit({ drop: [2] }).save(path);
    const container = unpackContainer(readFileSync(path));
    container.sections.manifest.unedited.topicMap = topicMap;
    writeFileSync(path, packContainer(container));
    await expect(loadModel(path)).rejects.toThrow("unedited.topicMap");
  },
);

test("the warnings about topics describe the edited model", async () => {
  const documents = [{ lang: "en", tokens: ["apple", "pear"] }];
  const first = await train(documents, { topics: 6, iterations: 5, samples: 1, minDocuments: 1, maxDocumentShare: 1 });
  const drop = first.topics().flatMap(({ topic, share }) => (share === 0 ? topic : []));
  const listEmptyWarnings = ({ summary }) => summary.warnings.filter((warning) => warning.includes("stayed empty"));
  expect(listEmptyWarnings(first)).toEqual([`${drop.length} of 6 topics stayed empty. Try fewer topics.`]);
  expect(listEmptyWarnings(first.edit({ drop }))).toEqual([]);
  expect(listEmptyWarnings(first.edit({ drop: drop.slice(1) }))).toEqual([
    expect.stringContaining(`1 of ${7 - drop.length} topics`),
  ]);
});
