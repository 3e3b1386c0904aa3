// Every slow call, aborted at any point, rejects at once, leaves no file, and leaves its objects usable.
import { getEventListeners } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { beforeAll, expect, test, vi } from "vitest";
import * as crosstopic from "../../lib/index.js";
import { generateCorpus } from "../support/corpora.ts";
import { createTempDirectory, createTempPath, toJsonLines } from "../support/files.ts";

const {
  buildLanguageModel,
  check,
  chooseTopics,
  compareTopics,
  evaluate,
  importMallet,
  loadLanguageModel,
  readCorpus,
  train,
} = crosstopic;
const CORPUS = generateCorpus({ tuples: 40, length: 15 }).map((document, position) => ({
  ...document,
  labels: `theme ${(position >> 1) % 4}`,
}));
const SMALL_RUN = { topics: 4, iterations: 12 };
const [STATE, ARPA] = [createTempPath("state.gz"), createTempPath("lm.arpa")];
let model, index, classifier, lm, expectedAnswers;

/** Each takes documents, options with a signal, and an output path. */
const DOCUMENT_CALLS = {
  train: (documents, options) => train(documents, { ...SMALL_RUN, ...options }),
  "train by soft links": (documents, options) =>
    train(documents, { ...SMALL_RUN, method: "doclink+softlink", ...options }),
  "train by EM": (documents, options) => train(documents, { topics: 4, iterations: 3, method: "blsa", ...options }),
  check: (documents, options) => check(documents, { ...SMALL_RUN, ...options }),
  chooseTopics: (documents, options) =>
    chooseTopics(documents, { candidates: [2, 4], seeds: 2, iterations: 5, ...options }),
  infer: (documents, options) => model.infer(documents, options),
  index: (documents, options) => model.index(documents, options),
  add: (documents, options) => index.add(documents, options),
  search: (documents, options) => index.search(documents, options),
  pair: (documents, options) => model.pair(documents, options),
  classifier: (documents, options) => model.classifier(documents, options),
  classify: (documents, options) => classifier.classify(documents, options),
  documents: (documents, options) => model.documents(documents, { topic: 0, ...options }),
  prevalence: (documents, options) => model.prevalence(documents, options),
  effects: (documents, options) => model.effects(documents, { covariates: "lang", ...options }),
  evaluate: (reference, options) => evaluate(model, { reference, ...options }),
  compareTopics: (corpus, options) => compareTopics(model, model, { documents: corpus, ...options }),
  buildLanguageModel: (documents, options) => buildLanguageModel(documents, { lang: "en", ...options }),
  score: (documents, options) => lm.score(documents, { lang: "en", ...options }),
  adapt: (documents, options) => lm.adapt(model, documents, { from: "de", to: "en", ...options }),
  "evaluate adaptation": (documents, options) =>
    lm.evaluate(model, Array.isArray(documents) ? documents.slice(0, 8) : documents, { to: "en", ...options }),
  report: (documents, options, path) => model.report(path, { documents, ...options }),
  ...Object.fromEntries(
    ["csv", "jsonl", "parquet", "mallet-doc-topics"].map((format) => [
      `export ${format}`,
      (documents, options, path) => model.export(path, { documents, format, ...options }),
    ]),
  ),
  writeResults: (documents, options, path) =>
    model.writeResults(path, model.inferEach(documents), { format: "csv", ...options }),
};
const OTHER_CALLS = {
  related: (_, options) => index.related("d1", "en", options),
  importMallet: (_, options) => importMallet(STATE, { languages: ["en", "de"], ...options }),
  loadLanguageModel: (_, options) => loadLanguageModel(ARPA, options),
  "save a language model": (_, options, path) => lm.save(path, options),
  "export words": (_, options, path) => model.export(path, { format: "csv", ...options }),
  "export topic keys": (_, options, path) => model.export(path, { format: "mallet-topic-keys", ...options }),
};
/** These first remove their temporary file, which takes a few turns of the event loop. */
const WRITING_CALL = /report|export|write|save/;

const queryAll = () =>
  Promise.all([model.infer(CORPUS[0]), index.search(CORPUS[0]), classifier.classify(CORPUS[1]), lm.score([CORPUS[0]])]);

beforeAll(async () => {
  model = await train(CORPUS, { ...SMALL_RUN, state: STATE });
  [index, classifier] = [await model.index(CORPUS), await model.classifier(CORPUS)];
  lm = await buildLanguageModel(CORPUS, { lang: "en" });
  await lm.save(ARPA);
  expectedAnswers = await queryAll();
});

const getOutcome = (promise) =>
  promise.then(
    () => "done",
    (error) => error.code ?? error,
  );

test.each(Object.entries({ ...DOCUMENT_CALLS, ...OTHER_CALLS }))(
  "%s aborts at any turn of the event loop",
  async (name, call) => {
    for (let turns = -1, result; result !== "done"; turns = turns < 1 ? turns + 1 : 4 * turns) {
      const [directory, controller] = [createTempDirectory(), new AbortController()];
      if (turns < 0) controller.abort();
      result = undefined;
      const settled = getOutcome(call(CORPUS, { signal: controller.signal }, join(directory, "out"))).then(
        (outcome) => {
          result = outcome;
        },
      );
      for (let turn = 0; turn < turns && !result; turn++) await setImmediate();
      controller.abort();
      await setImmediate();
      // A module may still be loading at first, and `add` finishes once it has begun to store.
      if (turns > 16 && !WRITING_CALL.test(name) && name !== "add") expect(result).toBeDefined();
      await settled;
      expect(turns < 0 ? ["ABORTED"] : ["ABORTED", "done"]).toContain(result);
      expect(readdirSync(directory)).toEqual(result === "done" && WRITING_CALL.test(name) ? ["out"] : []);
      expect(getEventListeners(controller.signal, "abort")).toEqual([]);
    }
    expect(await queryAll()).toEqual(expectedAnswers);
  },
);

test.each(Object.entries(DOCUMENT_CALLS))("%s aborts while its stream of documents has stalled", async (_, call) => {
  const [directory, controller] = [createTempDirectory(), new AbortController()];
  let [resume, isClosed] = [undefined, false];
  async function* stallAfterTen() {
    try {
      yield* CORPUS.slice(0, 10);
      await new Promise((resolve) => {
        resume = resolve;
        setImmediate().then(() => controller.abort());
      });
      yield* CORPUS.slice(10);
    } finally {
      isClosed = true;
    }
  }
  expect(await getOutcome(call(stallAfterTen(), { signal: controller.signal }, join(directory, "out")))).toBe(
    "ABORTED",
  );
  expect(readdirSync(directory)).toEqual([]);
  resume();
  await vi.waitFor(() => expect(isClosed).toBe(true), { interval: 1, timeout: 10_000 });
});

test.runIf(process.platform === "linux")("a call that is aborted closes its files", async () => {
  const path = join(createTempDirectory({ "many.jsonl": toJsonLines(CORPUS).repeat(200) }), "many.jsonl");
  const isOpen = (descriptor) => {
    try {
      return /many\.jsonl|crosstopic-[\w-]{36}/.test(readlinkSync(join("/proc/self/fd", descriptor)));
    } catch {
      return false;
    }
  };
  const countOpenFiles = () => readdirSync("/proc/self/fd").filter(isOpen).length;
  const controller = new AbortController();
  let openDuringExport;
  const onProgress = () => {
    openDuringExport = countOpenFiles();
    controller.abort();
  };
  const options = { documents: await readCorpus(path), signal: controller.signal, onProgress };
  expect(await getOutcome(model.export(createTempPath("out.csv"), options))).toBe("ABORTED");
  expect(openDuringExport).toBe(2);
  await vi.waitFor(() => expect(countOpenFiles()).toBe(0), { timeout: 10_000 });
});

test("computed results are not yielded after the signal", async () => {
  const streams = [
    (options) => model.inferEach(CORPUS, options),
    (options) => index.searchEach(CORPUS, options),
    (options) => classifier.classifyEach(CORPUS, options),
    (options) => lm.scoreEach(CORPUS, { lang: "en", ...options }),
  ];
  for (const stream of streams) {
    const controller = new AbortController();
    const results = stream({ signal: controller.signal })[Symbol.asyncIterator]();
    await results.next();
    controller.abort();
    expect(await getOutcome(Array.fromAsync(results))).toBe("ABORTED");
  }
});

test("a change that is queued can be aborted, and then changes nothing", async () => {
  const emptyIndex = await model.index();
  let resolveFirst;
  const firstDocument = new Promise((resolve) => {
    resolveFirst = resolve;
  });
  const first = emptyIndex.add(
    (async function* () {
      yield await firstDocument;
    })(),
  );
  const controller = new AbortController();
  const second = emptyIndex.add(CORPUS, { signal: controller.signal });
  controller.abort();
  expect(await getOutcome(second)).toBe("ABORTED");
  resolveFirst(CORPUS[0]);
  await first;
  await emptyIndex.remove("none");
  expect(emptyIndex.size).toBe(1);
});

test("hundreds of calls share one listener on their signal", async () => {
  const controller = new AbortController();
  const calls = Array.from({ length: 200 }, () => getOutcome(model.infer(CORPUS[0], { signal: controller.signal })));
  expect(getEventListeners(controller.signal, "abort")).toHaveLength(1);
  controller.abort();
  expect(new Set(await Promise.all(calls))).toEqual(new Set(["ABORTED"]));
});
