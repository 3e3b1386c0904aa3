import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { TopicModel } from "../../lib/api/model.js";
import { compareTopics, evaluate, loadModel, readCorpus, train } from "../../lib/index.js";
import { TEST_DOCUMENTS, TRAINING_DOCUMENTS, trainEvaluationModel } from "../support/evaluation.ts";
import { createTempDirectory, createTempPath, NEWS_FILES, runCli, toJsonLines } from "../support/files.ts";

let model;
beforeAll(async () => {
  model = await trainEvaluationModel();
});

test("training documents are never scored as held out, whatever their ids", async () => {
  const renamed = TRAINING_DOCUMENTS.slice(0, 30).map((document) => ({ ...document, id: `new-${document.id}` }));
  const heldOutResult = await evaluate(model, { test: TEST_DOCUMENTS });
  const mixedResult = await evaluate(model, { test: [...renamed, ...TEST_DOCUMENTS] });
  expect(mixedResult.test).toEqual({ documents: 80, seenInTraining: 30 });
  expect(mixedResult.perplexity).toEqual(heldOutResult.perplexity);

  const { perplexity, skipped } = await evaluate(model, { test: TRAINING_DOCUMENTS });
  expect(perplexity).toBeUndefined();
  expect(skipped).toContainEqual({ measure: "retrieval", reason: "the model was trained on every test document" });
});

test("unaligned languages are scored only separately", async () => {
  const unaligned = await train(TRAINING_DOCUMENTS, { method: "lda", topics: 4, iterations: 20 });
  const result = await evaluate(unaligned, { reference: TEST_DOCUMENTS, test: TEST_DOCUMENTS });
  expect([result.cnpmi, result.retrieval, result.classification]).toEqual([undefined, undefined, undefined]);
  expect(Object.keys({ ...result.npmi, ...result.perplexity })).toEqual(["en", "de"]);
  expect(result.skipped[0]).toEqual({
    measure: "cnpmi",
    reason: 'languages "en" and "de" are not aligned in this model',
  });
});

test("empty topics cause a warning in training, score 0, and are not matched", async () => {
  const path = createTempPath("model.ctm");
  const { stderr } = runCli(["train", NEWS_FILES[0], "--topics", "14", "-o", path]);
  expect(stderr).toMatch(/\d+ of 14 topics stayed empty/);
  const newsModel = await loadModel(path);
  const emptyTopics = newsModel.topics().filter(({ share }) => share === 0);
  const { topics } = await evaluate(newsModel, { reference: await readCorpus(NEWS_FILES[0]) });
  for (const { topic } of emptyTopics) expect(topics[topic].npmi.en).toBe(0);
  const { matches } = await compareTopics(newsModel, newsModel);
  expect(matches.map(({ overlap }) => overlap)).toEqual(Array(14 - emptyTopics.length).fill(1));
});

test("an aborted signal rejects the call", async () => {
  const controller = new AbortController();
  const options = { reference: TEST_DOCUMENTS, signal: controller.signal, onProgress: () => controller.abort() };
  await expect(evaluate(model, options)).rejects.toMatchObject({ code: "ABORTED" });
});

test("unusable documents and malformed word lists are rejected", async () => {
  const reference = [{ lang: "fr", text: "oui" }];
  await expect(evaluate(model, { reference })).rejects.toMatchObject({ code: "UNKNOWN_LANGUAGE" });
  await expect(evaluate(model, { train: TRAINING_DOCUMENTS })).rejects.toThrow('Add "test"');
  await expect(evaluate([{ en: "bank" }])).rejects.toThrow("Topic 0: expected a topic like");
});

test("the commands show topic names beside scores and matches", async () => {
  const path = createTempPath("named.ctm");
  await new TopicModel({ ...TopicModel.getData(model), names: ["", "Sport", "", ""] }).save(path);
  const cwd = createTempDirectory({ "test.jsonl": toJsonLines(TEST_DOCUMENTS) });
  const { stdout } = runCli(["evaluate", path, "--reference", "test.jsonl", "--per-topic"], { cwd });
  expect(stdout).toContain("Topic 1 Sport  CNPMI");
  expect(runCli(["compare", path, path]).stdout).toContain("Topics 1 Sport and 1 Sport share");
});

test("the command scores models and word lists, and reports skipped metrics", async () => {
  const wordLists = toJsonLines(model.topics({ top: 5 }));
  const cwd = createTempDirectory({
    "test.jsonl": toJsonLines(TEST_DOCUMENTS),
    "lists.jsonl": wordLists,
    "bad.jsonl": `${wordLists}[1]\n`,
  });
  await model.save(join(cwd, "m.ctm"));
  const runEvaluate = (...args) => runCli(["evaluate", ...args], { cwd });
  const [modelResult, listResult] = ["m.ctm", "lists.jsonl"].map((file) =>
    JSON.parse(runEvaluate(file, "--reference", "test.jsonl", "--top", "5", "--json").stdout),
  );
  expect(modelResult.topics).toHaveLength(4);
  expect(listResult.topics).toEqual(modelResult.topics);
  expect(runEvaluate("m.ctm", "--test", "test.jsonl").stdout).toMatch(
    /Micro-F1 +en to de 100.0%.*Not measured: cnpmi, npmi, because there is no reference: give --reference/s,
  );
  expect(runEvaluate("bad.jsonl")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("bad.jsonl:5: expected a topic"),
  });
});
