import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { expect, test } from "vitest";
import { computeJobKey, GRID_FILE, JOB_FILE, OUTCOME_FILE } from "../../../lib/experiments/storage/formats.js";
import { ROOT } from "../../support/files.ts";

const RUNS_DIRECTORY = join(ROOT, "test/fixtures/stored/0.1.0/experiment/runs");

function readStoredFile({ extension }) {
  const name = readdirSync(RUNS_DIRECTORY).find((name) => name.replace(/^\w+\./, "") === extension);
  return { key: name.split(".")[0], json: readFileSync(join(RUNS_DIRECTORY, name), "utf8") };
}

const roundTrip = (type, json) => JSON.stringify(type.serialize(v.parse(type.schema, JSON.parse(json))));

test.each([JOB_FILE, OUTCOME_FILE, GRID_FILE])("a released $extension file is written back unchanged", (type) => {
  const { json } = readStoredFile(type);
  expect(roundTrip(type, json)).toBe(json);
});

test("a released job keeps its key", () => {
  const { key, json } = readStoredFile(JOB_FILE);
  expect(computeJobKey(v.parse(JOB_FILE.schema, JSON.parse(json)))).toBe(key);
});

test("the optional fields of a job keep their stored names and order, on which its key depends", () => {
  const selection = { skip: 1, take: 2, linked: false, labels: { constructor: "a" }, inputs: { en: "0a" } };
  const json = JSON.stringify({
    version: "0.1.0",
    languages: ["en", "de"],
    coherence: { top: 20, neverTogether: 0, relevance: 1 },
    training: selection,
    classification: { constructor: { train: selection, test: selection, multiLabel: false } },
    reference: selection,
    test: selection,
    languageModel: "0b",
    options: { topics: 3, method: "blsa" },
    scenario: "E",
    comparability: 0.5,
    coverage: 0.5,
    dictionary: "0c",
    monolingual: selection,
  });
  expect(roundTrip(JOB_FILE, json)).toBe(json);
});
