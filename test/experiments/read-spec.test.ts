import { join } from "node:path";
import { expect, test } from "vitest";
import { readSpec } from "../../lib/experiments/read-spec.js";
import { createSpec, EXAMPLES_DIRECTORY, NEWS_PATH, runExperiment, TRAINING_SET } from "../support/experiments.ts";
import { createTempDirectory, runCli } from "../support/files.ts";

test.each([
  ['grids.grid: there is no key "method". Did you mean "methods"?', createSpec({ method: ["doclink"] })],
  [
    'corpora.news.training: there is no key "paths". Did you mean "path"?',
    createSpec({}, { training: { paths: "a" } }),
  ],
  ['The spec: the key "corpora" is missing.', { grids: { grid: {} } }],
  ["The spec: it must be an object, not [].", []],
  ['grids: "constructor" must be an object, not 3.', { ...createSpec({}), grids: { constructor: 3 } }],
  ['corpora.news: "test" must be a path, or an object with a "path", not 3.', createSpec({}, { test: 3 })],
  ["each item a number from 0 to 1", createSpec({ comparability: [2] })],
  ['there is no corpus "other"', createSpec({ corpora: ["other"] })],
  ['scenario D needs the corpus to have a "monolingual" set', createSpec({ scenarios: ["D"] })],
  ['"checkpoint" is not allowed in "options"', createSpec({ options: { checkpoint: "file" } })],
  [
    "corpora.news.training: The set has 112 linked en-de pairs, and needs 500",
    createSpec({}, { training: { path: NEWS_PATH, take: 500 } }),
  ],
  ["corpora.news.reference: Cannot read", createSpec({}, { reference: "missing/{lang}.jsonl" })],
  ["Every test document is in the training set", createSpec({ scenarios: ["F"] }, { test: TRAINING_SET })],
])("an invalid spec is rejected before any run: %s", (message, spec) =>
  expect(runExperiment(spec)).rejects.toThrow(message),
);

test("the command reports the line of a JSON syntax error", () => {
  const cwd = createTempDirectory({ "spec.json": '{\n"corpora": {},\n}' });
  const result = runCli(["experiment", "spec.json", "-o", "out"], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("spec.json:3") });
});

test("the command names an invalid training option as a key of the spec, not as a flag", () => {
  const cwd = createTempDirectory({ "spec.json": JSON.stringify(createSpec({ options: { minDocuments: 0 } })) });
  const { stderr } = runCli(["experiment", "spec.json", "-o", "out"], { cwd });
  expect(stderr).toMatch(/grids\.grid.*"minDocuments" must be/);
});

test.each(["hao-paul", "tam-schultz"])("the spec %s.json is valid", (name) =>
  readSpec(join(EXAMPLES_DIRECTORY, `experiments/${name}.json`)),
);
