import { join } from "node:path";
import { expect, test } from "vitest";
import { compareTopics, readCorpus, train } from "../../lib/index.js";
import { generateCorpus } from "../support/corpora.ts";
import { rotateTopics } from "../support/evaluation.ts";
import { createTempDirectory, NEWS_FILES, runCli, toJsonLines } from "../support/files.ts";

test("a model matches a permuted copy of itself in every word", async () => {
  const documents = generateCorpus();
  const model = await train(documents, { topics: 4, iterations: 40 });
  const { overlap, matches, entropy } = await compareTopics(model, rotateTopics(model, ["en", "de"]), { documents });
  expect(overlap).toBe(1);
  expect(matches.map(({ second }) => second)).toEqual([1, 2, 3, 0]);
  expect(Object.keys(entropy.en)).toEqual(["shared"]);

  const cwd = createTempDirectory({ "in.jsonl": toJsonLines(documents) });
  await model.save(join(cwd, "m.ctm"));
  const { stdout } = runCli(["compare", "m.ctm", "m.ctm", "in.jsonl"], { cwd });
  expect(stdout).toContain(`Corpus entropy in en: both ${entropy.en.shared.toFixed(2)}`);
});

test("a stemmed and an unstemmed model are matched by surface forms", async () => {
  const corpus = await readCorpus(NEWS_FILES[0]);
  const models = await Promise.all([true, false].map((stem) => train(corpus, { topics: 7, iterations: 40, stem })));
  for (const { words } of (await compareTopics(...models)).matches) {
    expect(words.en.onlyFirst.filter((word) => words.en.onlySecond.includes(word))).toEqual([]);
  }
});
