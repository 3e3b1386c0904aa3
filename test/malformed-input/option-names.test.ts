// Every public function rejects an unknown option, and suggests the nearest name.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as crosstopic from "../../lib/index.js";
import { createTempPath, fromJsonLines, NEWS_FILES, runCli } from "../support/files.ts";

const [english, german] = NEWS_FILES.slice(0, 2).map((path) => fromJsonLines(readFileSync(path, "utf8")));
const path = createTempPath("out.csv");
const model = await crosstopic.train([...english, ...german], { topics: 4, iterations: 10 });
const RECEIVERS = {
  crosstopic,
  model,
  index: await model.index(english.slice(0, 5)),
  classifier: await model.classifier(english.slice(0, 40)),
  languageModel: await crosstopic.buildLanguageModel(["a b"], { order: 1 }),
};
const READERS = Object.keys(crosstopic).filter((name) => name.startsWith("read"));

test.each([
  ...READERS.map((method) => ["crosstopic", method, "encoding", [NEWS_FILES[0]]]),
  ...["train", "check", "chooseTopics"].map((method) => ["crosstopic", method, "iterations", [english]]),
  ["crosstopic", "demo", "topics", []],
  ["crosstopic", "evaluate", "reference", [model]],
  ["crosstopic", "compareTopics", "threads", [model, model]],
  ["crosstopic", "experiment", "output", [path]],
  ["crosstopic", "startWorker", "redis", []],
  ["crosstopic", "importMallet", "languages", [path]],
  ["crosstopic", "buildLanguageModel", "order", [["a"]]],
  ["crosstopic", "loadLanguageModel", "encoding", [path]],
  ["model", "topics", "top", []],
  ["model", "edit", "merge", []],
  ["model", "documents", "topic", [english]],
  ["model", "lexicon", "from", []],
  ...["infer", "index", "pair", "classifier", "prevalence", "effects"].map((method) => [
    "model",
    method,
    "threads",
    [english],
  ]),
  ...["report", "export"].map((method) => ["model", method, "documents", [path]]),
  ["model", "writeResults", "format", [path, []]],
  ...["add", "search"].map((method) => ["index", method, "threads", [[]]]),
  ["index", "related", "minScore", [english[0].id, "en"]],
  ["classifier", "classify", "threads", [[]]],
  ["languageModel", "score", "foldCase", [["a"]]],
  ["languageModel", "save", "threads", [path]],
  ["languageModel", "adapt", "weights", [model, english[0]]],
  ["languageModel", "evaluate", "weights", [model, english]],
])("%s.%s suggests %s for a misspelling of it", async (receiver, method, option, args) => {
  const misspelling = option + option.at(-1);
  await expect(async () => RECEIVERS[receiver][method](...args, { [misspelling]: 1 })).rejects.toMatchObject({
    code: "BAD_OPTION",
    message: expect.stringContaining(`Did you mean "${option}"?`),
  });
});

test("suggests an option whose name is part of the unknown name", async () => {
  await expect(crosstopic.train(english, { num_topics: 5 })).rejects.toThrow('Did you mean "topics"?');
});

test("a key of Object.prototype is not an option", async () => {
  await expect(crosstopic.train(english, { constructor: 5 })).rejects.toThrow('There is no option "constructor"');
});

test("the CLI suggests a flag", () => {
  expect(runCli(["infer", path, "--text-column", "a"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean --text-columns?"),
  });
});
