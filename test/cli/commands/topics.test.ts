// The commands that curate topics: `topics`, `documents` and `edit`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadModel } from "../../../lib/index.js";
import { createTempDirectory, fromJsonLines, runCli, toJsonLines } from "../../support/files.ts";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";

const CONTROLS = "\u001B[2J\u009B31m\r";
const { model, modelPath, testSet } = await trainNewsModel({ iterations: 100 });
const posts = filterByLanguage(testSet, "en").map(({ id, lang, text }, index) => ({
  id: id + CONTROLS.trim(),
  lang,
  text: `=${CONTROLS}${text}`,
  share: CONTROLS,
  desk: `desk ${index % 2}`,
}));
const cwd = createTempDirectory({ "posts.jsonl": toJsonLines(posts) });

function runAndGetOutput(...args) {
  const { status, stdout, stderr } = runCli(args, { cwd });
  expect(status, stderr).toBe(0);
  return stdout;
}

test("topics shows the diagnostics as text, as JSON and in a table", () => {
  const topics = model.topics({ diagnostics: true });
  expect(fromJsonLines(runAndGetOutput("topics", modelPath, "--json"))).toEqual(topics);
  const lowest = topics.toSorted((a, b) => a.coherence - b.coherence)[0];
  const text = runAndGetOutput("topics", modelPath);
  expect(text).toContain(`FREX: ${topics[0].diagnostics.de.frex[0].word}`);
  expect(text).toContain(`): topic ${lowest.topic} (${lowest.coherence.toFixed(2)})`);
  runAndGetOutput("topics", modelPath, "-o", "topics.jsonl");
  expect(fromJsonLines(readFileSync(join(cwd, "topics.jsonl"), "utf8"))[1]).toMatchObject({
    coherence: topics[1].coherence,
    exclusivity_zh: topics[1].diagnostics.zh.exclusivity,
    frex_de: topics[1].diagnostics.de.frex.map(({ word }) => word),
  });
});

test("documents prints no control character, and its JSON and table have the original text", async () => {
  const args = ["documents", modelPath, "posts.jsonl", "--topic", "2", "--top", "3", "--where", "desk=desk 1"];
  const json = runAndGetOutput(...args, "--json");
  const expected = await model.documents(posts, { topic: 2, top: 3, where: { desk: "desk 1" } });
  expect(fromJsonLines(json)).toEqual(expected);
  expect(json + runAndGetOutput(...args, "--full")).not.toMatch(/[^\P{Cc}\n]/u);
  runAndGetOutput(...args, "-o", "documents.jsonl");
  expect(fromJsonLines(readFileSync(join(cwd, "documents.jsonl"), "utf8"))).toMatchObject(
    expected.map(({ share, text }) => ({ share, text, metadata_share: CONTROLS })),
  );
});

test("edit prints the mapping, and never overwrites its input", async () => {
  const args = ["edit", modelPath, "--merge", "2,5", "--merge", "0, 6", "--drop", "1", "-o"];
  expect(JSON.parse(runAndGetOutput(...args, "edited.ctm", "--json")).mapping).toEqual([0, null, 1, 2, 3, 1, 0]);
  expect(runAndGetOutput(...args, "edited.ctm")).toMatch(/ 1 +- +dropped .*\n +2 +1 +merged /);
  expect(runCli([...args, modelPath])).toMatchObject({ status: 2, stderr: expect.stringContaining("same file") });
  await expect(model.edit({ drop: [0] }).save(modelPath)).rejects.toThrow("same file");
  expect((await loadModel(modelPath)).summary.topics).toBe(7);
});
