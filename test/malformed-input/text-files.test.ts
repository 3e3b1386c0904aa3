// Malformed ARPA and MALLET files.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importMallet, loadLanguageModel, loadModel } from "../../lib/index.js";
import { createTempPath, ROOT } from "../support/files.ts";
import { BOTH_OUTCOMES, generateRounds, getOutcome, mutateText } from "../support/mutate.ts";
import { RELEASES } from "../support/stored.ts";

const { path: getFixturePath, stories: documents } = RELEASES.at(-1);
const STATE_PATH = join(ROOT, "test/fixtures/mallet/state.txt");
const KEYS_PATH = join(ROOT, "test/fixtures/mallet/topic-keys.txt");
const MODIFIED_PATH = createTempPath("modified");
const languages = ["en", "de"];
const model = await loadModel(getFixturePath("model"));

async function exerciseArpaFile(path) {
  const languageModel = await loadLanguageModel(path);
  await (await languageModel.adapt(model, documents[1], { to: "en" })).score([documents[0]]);
}

/** A model that the import accepts must also load after it is saved. */
async function importAndReload(statePath, topicKeys) {
  const modelPath = createTempPath("imported");
  await (await importMallet(statePath, { languages, topicKeys })).save(modelPath);
  await expect(loadModel(modelPath)).resolves.toBeDefined();
}

test.each([
  ["an ARPA file", getFixturePath("en.arpa"), exerciseArpaFile],
  ["MALLET's state", STATE_PATH, (path) => importAndReload(path, undefined)],
  ["MALLET's keys", KEYS_PATH, (path) => importAndReload(STATE_PATH, path)],
])("a random mutation in %s never crashes", async (name, originalPath, exerciseFile) => {
  await exerciseFile(originalPath);
  const outcomes = new Set();
  for (const { round, randomInt } of generateRounds(name, 60)) {
    writeFileSync(MODIFIED_PATH, mutateText(readFileSync(originalPath, "utf8"), randomInt));
    outcomes.add(await getOutcome(() => exerciseFile(MODIFIED_PATH), `round ${round}`));
  }
  expect(outcomes).toEqual(BOTH_OUTCOMES);
});

test.each([
  ["a very large document index", "60000000 1 0 0 bank 0", /skips too many/],
  ["a very large word id", "0 1 0 16000000 bank 0", /skips too many/],
  ["a line that could cause catastrophic backtracking", `0 ${"1 ".repeat(200_000)}x`, /expected a token/],
  ["an infinite prior", "#alpha : Infinity\n0 1 0 0 bank 0", /a prior of this run/],
])("rejects a MALLET state with %s", async (_, line, pattern) => {
  writeFileSync(MODIFIED_PATH, `#doc lang pos typeindex type topic\n0 0 0 0 rain 0\n${line}\n`);
  await expect(importMallet(MODIFIED_PATH, { languages })).rejects.toThrow(pattern);
});
