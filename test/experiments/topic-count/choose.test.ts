import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { generatePlantedCorpus } from "../../../bench/support/planted-corpora.js";
import { chooseTopics, evaluate, train } from "../../../lib/index.js";
import { generateCorpus } from "../../support/corpora.ts";
import { createTempDirectory, runCli, toJsonLines } from "../../support/files.ts";

const QUICK_OPTIONS = { candidates: [2, 4], seeds: 2, iterations: 10 };

/** Returns independent documents whose ids are row numbers. */
function generateFalselyLinkedCorpus() {
  const { documents } = generatePlantedCorpus({
    topicCount: 6,
    supervision: "dictionary",
    seed: 1,
    documentCount: 300,
  });
  return documents.map((document) => ({ ...document, id: document.id.slice(2) }));
}

test.each([
  ["linked", "cnpmi"],
  ["dictionary", "npmi"],
])("the recommendation is the number of topics of a generated corpus: %s", async (supervision, coherence) => {
  const { documents, options } = generatePlantedCorpus({ topicCount: 6, supervision, seed: 1, documentCount: 300 });
  const choice = await chooseTopics(documents, { ...options, candidates: [18, 2, 6], iterations: 150 });
  expect(choice).toMatchObject({ recommended: 6, coherence, stable: true });
  expect(choice.candidates.map(({ topics }) => topics)).toEqual([2, 6, 18]);
  expect(choice.documents.training + choice.documents.heldOut).toBe(600);
});

test("runs that share a plan score as separately trained models do", async () => {
  const corpus = generateCorpus();
  // These are the ids whose MD5 digest is in the lowest fifth of its range.
  const isHeldOut = ({ id }) => hash("md5", id) < "33333333";
  const [training, heldOut] = [corpus.filter((document) => !isHeldOut(document)), corpus.filter(isHeldOut)];
  const scores = [];
  for (const seed of [1, 2]) {
    const model = await train(training, { topics: 4, iterations: 10, seed });
    scores.push((await evaluate(model, { reference: heldOut, top: 10 })).cnpmi);
  }
  const { candidates } = await chooseTopics(corpus, QUICK_OPTIONS);
  expect(candidates[1].coherence.mean).toBeCloseTo((scores[0] + scores[1]) / 2, 10);
});

test("false links are rejected with the error of training", async () => {
  const corpus = generateFalselyLinkedCorpus();
  const { code, message } = await train(corpus, { iterations: 1 }).catch((error) => error);
  expect(code).toBe("FALSE_LINKS");
  await expect(chooseTopics(corpus, QUICK_OPTIONS)).rejects.toMatchObject({ code, message });
});

test("the result has the warnings of training, each once", async () => {
  const options = { method: "doclink", focus: 0.9, iterations: 10 };
  const { warnings } = (await train(generateCorpus(), options)).summary;
  expect(warnings).not.toEqual([]);
  const choice = await chooseTopics(generateCorpus(), { ...QUICK_OPTIONS, ...options });
  expect(choice.warnings.filter((warning) => warnings.includes(warning))).toEqual(warnings);
});

test("coherence is NPMI if few documents are linked", async () => {
  const corpus = generateCorpus({ tuples: 200 }).map((document, index) =>
    index < 80 ? document : { ...document, id: document.lang + document.id },
  );
  expect((await chooseTopics(corpus, QUICK_OPTIONS)).coherence).toBe("npmi");
});

test("candidates have at least as many topics as the seed words name", async () => {
  const corpus = generateCorpus({ themes: 6, languages: ["en"] });
  const seedWords = Array.from({ length: 6 }, (_, theme) => ({ name: `Theme ${theme}`, words: [`en${theme}_0`] }));
  const { candidates } = await chooseTopics(corpus, { seedWords, seeds: 2, iterations: 2 });
  expect(candidates.map(({ topics }) => topics)).toEqual([10, 20, 40, 80]);
  await expect(chooseTopics(corpus, { seedWords, candidates: [5, 10] })).rejects.toThrow("has 5, expected at least 6");
});

test("the languages and ids of document links are normalized as in training", async () => {
  const chooseWithLinks = (sourceLang, idSuffix) => {
    const documentLinks = Array.from({ length: 120 }, (_, tuple) => ({
      sourceLang,
      sourceId: `d${tuple}${idSuffix}`,
      targetLang: "de",
      targetId: `d${(tuple + 4) % 120}`,
    }));
    const options = { candidates: [2, 4], seeds: 2, iterations: 10, method: "softlink", documentLinks };
    return chooseTopics(generateCorpus(), options);
  };
  const expected = await chooseWithLinks("en", "");
  expect(await chooseWithLinks("en-GB", "")).toEqual(expected);
  expect(await chooseWithLinks("en", " ")).toEqual(expected);
});

test("the command uses NPMI for a monolingual corpus, and prints warnings on standard error", () => {
  const cwd = createTempDirectory({ "in.jsonl": toJsonLines(generateCorpus({ languages: ["en"] })) });
  const { stdout, stderr } = runCli(["choose-topics", "in.jsonl", "--candidates", "2,4", "--iterations", "60"], {
    cwd,
  });
  expect(stdout).toMatch(/K +NPMI.*Use --topics 4\./s);
  expect(stderr).toContain(
    "Warning: K = 4 is the largest candidate, so a larger K may be better. Add 8 to --candidates.",
  );
});
