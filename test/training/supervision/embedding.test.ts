import { appendFileSync, existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { createPlantedEncoder } from "../../../bench/support/planted-encoder.js";
import { shuffleItems } from "../../../bench/support/supervision.js";
import { runJob } from "../../../lib/experiments/execution/run-job.js";
import { ExperimentDirectory } from "../../../lib/experiments/storage/directory.js";
import { check, chooseTopics, loadModel, readDictionary, train } from "../../../lib/index.js";
import { generateCorpus, getTheme, sum } from "../../support/corpora.ts";
import { selectUnlinkedArticles } from "../../support/example-news.ts";
import { createSpec, EXAMPLES_DIRECTORY, runExperiment } from "../../support/experiments.ts";
import { createTempDirectory, createTempPath, runCli, toJsonLines } from "../../support/files.ts";
import { readReportData, writeReport } from "../../support/report.ts";
import { listExampleTranslations, writeTinyEncoder } from "../../support/tiny-encoder.ts";

const THEME_COUNT = 6;
const OPTIONS = { topics: THEME_COUNT, iterations: 100 };
const encoder = createPlantedEncoder();

function generateUnlinkedCorpus(languages = ["en", "de"], seed = "planted") {
  return generateCorpus({ themes: THEME_COUNT, languages, seed }).map(({ id, ...document }) => document);
}

/**
 * Returns the least overlap of any language with the first, in the mean topic proportions of new documents on each
 * theme. It is near 1 even if sampling splits a theme in two, provided that it does so in every language.
 */
async function measureAgreement(model) {
  const documents = generateUnlinkedCorpus(model.languages, "held out");
  const results = await model.infer(documents);
  const profiles = new Map(model.languages.map((lang) => [lang, new Float64Array(THEME_COUNT * THEME_COUNT)]));
  for (const [index, { lang, tokens }] of documents.entries()) {
    for (const [topic, proportion] of results[index].topics.entries()) {
      profiles.get(lang)[getTheme(tokens[0]) * THEME_COUNT + topic] += proportion;
    }
  }
  const [first, ...others] = profiles.values();
  return Math.min(...others.map((other) => sum(other.map((value, cell) => Math.min(value, first[cell]))) / sum(first)));
}

/** Writes the corpus, and a `.vec` file for each of `languages`. */
function writeInputs(documents, languages) {
  const formatVectors = (lang) => {
    const words = [...new Set(documents.flatMap((document) => (document.lang === lang ? document.tokens : [])))];
    return encoder
      .embed(words, lang)
      .map((vector, index) => `${words[index]} ${vector.join(" ")}\n`)
      .join("");
  };
  const vectorFiles = Object.fromEntries(languages.map((lang) => [`${lang}.vec`, formatVectors(lang)]));
  const directory = createTempDirectory({ "corpus.jsonl": toJsonLines(documents), ...vectorFiles });
  return {
    directory,
    wordVectors: Object.fromEntries(languages.map((lang) => [lang, join(directory, `${lang}.vec`)])),
  };
}

test.each(["a", "b", "c"])("an encoder alone aligns the topics of the corpus %s", async (seed) => {
  const documents = generateUnlinkedCorpus(["en", "de"], seed);
  const model = await train(documents, { ...OPTIONS, encoder });
  expect(model.summary).toMatchObject({ method: "softlink+voclink", aligned: [["en", "de"]], unverified: [] });
  expect(await measureAgreement(model)).toBeGreaterThan(0.9);
  await expect(train(documents, OPTIONS)).rejects.toMatchObject({ code: "NO_BRIDGE" });
  expect(await measureAgreement(await train(documents, { ...OPTIONS, method: "lda" }))).toBeLessThan(0.7);
});

test("each of seven languages is paired with three, and any two can be searched", async () => {
  const languages = ["en", "de", "fr", "es", "it", "pt", "nl"];
  const documents = generateUnlinkedCorpus(languages);
  const { pairs } = await check(documents, { ...OPTIONS, encoder });
  expect(pairs.filter((pair) => pair.encoder)).toHaveLength(3 + 3 * 4);

  const model = await train(documents, { ...OPTIONS, encoder });
  expect(await measureAgreement(model)).toBeGreaterThan(0.9);
  const [source, target] = pairs.find((pair) => !pair.encoder).languages;
  const candidates = documents.filter(({ lang }) => lang === target);
  const index = await model.index(candidates.map((document, id) => ({ ...document, id })));
  const { matches } = await index.search({ lang: source, tokens: [`${source}4_0`] }, { top: 1 });
  expect(candidates[matches[0].id].tokens).toContain(`${target}4_0`);
});

describe("the test of alignment", () => {
  const documents = generateUnlinkedCorpus();
  const meanings = [...new Set(documents.flatMap(({ tokens }) => tokens.map((token) => token.slice(2))))];
  const shuffled = shuffleItems(meanings, 1);
  const wrongEncoder = createPlantedEncoder({
    getMeaning: (meaning, lang) => (lang === "de" ? shuffled[meanings.indexOf(meaning)] : meaning),
  });

  test("rejects an encoder that pairs the wrong words with confidence", async () => {
    await expect(train(documents, { ...OPTIONS, encoder: wrongEncoder })).rejects.toMatchObject({
      code: "BAD_ENCODER",
      message: expect.stringContaining("are not used alike"),
    });
    const { summary } = await train(documents, { ...OPTIONS, encoder: wrongEncoder, method: "voclink" });
    expect(summary.aligned).toEqual([["en"], ["de"]]);
  });

  test("rejects an encoder that does not know a language", async () => {
    const getMeaning = (meaning, lang) => (lang === "de" ? `unrelated ${meaning.replace("_", " ")}` : meaning);
    await expect(train(documents, { ...OPTIONS, encoder: createPlantedEncoder({ getMeaning }) })).rejects.toThrow(
      /en-de dictionary from word vectors failed validation/,
    );
  });

  test.each([1, 2, 3, 4, 5])(
    "rejects unaligned vectors on a corpus too small to test contexts, seed %i",
    async (seed) => {
      const getMeaning = (meaning, lang) => `${seed} ${lang} ${meaning.replace("_", " ")}`;
      const options = { ...OPTIONS, encoderWords: 30 };
      const unalignedEncoder = createPlantedEncoder({ getMeaning });
      await expect(train(documents.slice(0, 12), { ...options, encoder: unalignedEncoder })).rejects.toThrow(
        /than chance/,
      );
      expect((await train(documents.slice(0, 12), { ...options, encoder })).summary.aligned).toHaveLength(1);
    },
  );

  test("drops a wrong encoder with a warning if a dictionary aligns the languages, also in chooseTopics", async () => {
    const dictionary = { languages: ["en", "de"], pairs: meanings.map((meaning) => [`en${meaning}`, `de${meaning}`]) };
    const options = { dictionary, candidates: [3, 6], seeds: 2, iterations: 20 };
    const embed = vi.fn(wrongEncoder.embed);
    const { candidates, warnings } = await chooseTopics(documents, { ...options, encoder: { embed } });
    expect(warnings).toContainEqual(expect.stringContaining("from word vectors failed validation"));
    expect(candidates).toEqual((await chooseTopics(documents, options)).candidates);
    expect(embed.mock.calls.flatMap(([words]) => words)).toHaveLength(2 * meanings.length);
  });

  test("warns of ids that are too few to reject", async () => {
    const numbered = Map.groupBy(documents, ({ lang }) => lang)
      .values()
      .flatMap((part, seed) =>
        shuffleItems(part, seed).map((document, id) => (id < 30 ? { ...document, id } : document)),
      );
    const { warnings } = await check([...numbered], { ...OPTIONS, encoder });
    expect(warnings).toContainEqual(expect.stringContaining("row numbers"));
  });

  test("can be skipped, which leaves the alignment unverified", async () => {
    const { summary } = await train(documents, { ...OPTIONS, encoder: wrongEncoder, verifyAlignment: false });
    expect(summary.unverified).toEqual([["en", "de"]]);
  });
});

test("a language without vectors is named, unless a dictionary aligns it", async () => {
  const documents = generateUnlinkedCorpus(["en", "de", "sw"]);
  const { wordVectors } = writeInputs(documents, ["en", "de"]);
  await expect(train(documents, { ...OPTIONS, wordVectors })).rejects.toMatchObject({
    code: "BAD_ENCODER",
    message: expect.stringMatching(/Swahili \(sw\).*LaBSE/),
  });
  const oneLink = documents.map((document, index) => (index < 3 ? { ...document, id: "shared" } : document));
  await expect(train(oneLink, { ...OPTIONS, wordVectors })).rejects.toThrow(/Swahili \(sw\).*LaBSE/);
  const words = new Set(documents.flatMap(({ lang, tokens }) => (lang === "en" ? tokens : [])));
  const dictionary = { languages: ["en", "sw"], pairs: Array.from(words, (word) => [word, word.replace("en", "sw")]) };
  const model = await train(documents, { ...OPTIONS, wordVectors, dictionary });
  expect(model.summary.warnings).toContainEqual(expect.stringContaining("Swahili (sw)"));
  expect(await measureAgreement(model)).toBeGreaterThan(0.9);
});

test("it combines with the ids of some documents", async () => {
  const documents = generateCorpus({ themes: THEME_COUNT }).map(({ id, ...document }, index) =>
    index < 40 ? { id, ...document } : document,
  );
  const model = await train(documents, { ...OPTIONS, encoder });
  expect(model.summary.method).toBe("doclink+softlink+voclink");
  expect(await measureAgreement(model)).toBeGreaterThan(0.9);
});

test("the saved dictionary holds translations, and aligns the corpus without the encoder", async () => {
  const [documents, saveDictionary] = [generateUnlinkedCorpus(), createTempPath("pairs.csv")];
  const { summary } = await train(documents, { ...OPTIONS, encoder, saveDictionary });
  const dictionary = await readDictionary(saveDictionary);
  const pairs = [dictionary].flat().flatMap((part) => part.pairs);
  expect(pairs).toHaveLength(summary.encoder.wordPairs);
  expect(pairs.filter(([first, second]) => first.slice(2) !== second.slice(2))).toEqual([]);
  expect(new Set(pairs.map(([word]) => getTheme(word))).size).toBe(THEME_COUNT);
  expect(await measureAgreement(await train(documents, { ...OPTIONS, dictionary }))).toBeGreaterThan(0.9);
});

test("a corrected dictionary is not overwritten, and a failed run writes none", async () => {
  const [documents, saveDictionary] = [generateUnlinkedCorpus(), createTempPath("pairs.csv")];
  const unalignedEncoder = createPlantedEncoder({ getMeaning: (meaning, lang) => lang + meaning });
  await check(documents, { encoder: unalignedEncoder, saveDictionary });
  expect(existsSync(saveDictionary)).toBe(false);
  await check(documents, { encoder, saveDictionary });
  await check(documents, { encoder, saveDictionary });
  appendFileSync(saveDictionary, "en,my word,de,mein Wort\n");
  await expect(check(documents, { encoder, saveDictionary })).rejects.toMatchObject({ code: "CANNOT_WRITE" });
  expect(readFileSync(saveDictionary, "utf8")).toContain("my word");
});

test("an option of SOFTLINK takes effect", async () => {
  const trainWith = (options) =>
    train(generateUnlinkedCorpus(), { topics: 3, iterations: 5, encoder, learnLinks: false, ...options });
  const [first, second] = await Promise.all([trainWith({}), trainWith({ focus: 0.9 })]);
  expect(first.summary.logLikelihoodPerToken).not.toBe(second.summary.logLikelihoodPerToken);
});

test("the model records its source without a path, and has the same bytes on any thread count", async () => {
  const documents = generateUnlinkedCorpus();
  const { directory, wordVectors } = writeInputs(documents, ["en", "de"]);
  const path = join(directory, "model.ctm");
  await (await train(documents, { ...OPTIONS, wordVectors, threads: 1 })).save(path);
  const flags = `--topics ${THEME_COUNT} --iterations 100 --threads 3 --word-vectors en=en.vec --word-vectors de=de.vec`;
  expect(runCli(`train corpus.jsonl -o cli.ctm ${flags}`.split(" "), { cwd: directory }).status).toBe(0);
  expect(readFileSync(join(directory, "cli.ctm")).equals(readFileSync(path))).toBe(true);
  expect(readFileSync(path).includes(directory)).toBe(false);

  const model = await loadModel(path);
  const { name, supervisionHash } = model.summary.encoder;
  expect(JSON.stringify(readReportData(await writeReport(model)).runRecord)).toContain(supervisionHash);
  expect(name).toContain("en.vec");
  const { summary } = await train(documents, { ...OPTIONS, wordVectors, encoderWords: 100 });
  expect(summary.encoder.supervisionHash).not.toBe(supervisionHash);
});

test("chooseTopics takes an encoder", async () => {
  const options = { encoder, candidates: [2, THEME_COUNT], seeds: 2, iterations: 50 };
  expect((await chooseTopics(generateUnlinkedCorpus(), options)).recommended).toBe(THEME_COUNT);
});

test("an experiment runs again when its word vectors change", async () => {
  const { directory, wordVectors } = writeInputs(generateUnlinkedCorpus(), ["en", "de"]);
  const spec = {
    options: { ...OPTIONS, wordVectors: { en: "en.vec", de: "de.vec" } },
    corpora: { planted: { pairs: [["en", "de"]], training: { path: "corpus.jsonl", linked: false } } },
    grids: { grid: {} },
  };
  const options = { data: directory, output: createTempDirectory() };
  expect((await runExperiment(spec, options)).rows).toMatchObject([
    { aligned: "yes", unverified: 0, encoder: "de.vec, en.vec" },
  ]);
  expect((await runExperiment(spec, options)).runs.reused).toBe(1);
  writeFileSync(wordVectors.de, readFileSync(wordVectors.de, "utf8").replace(/.*\n/, ""));
  const [jobFile] = globSync("runs/*.job.json", { cwd: options.output });
  expect((await runExperiment(spec, options)).runs.finished).toBe(1);

  // A worker that receives the first job now has other files than those that the job names.
  rmSync(join(options.output, jobFile.replace(".job", "")));
  await expect(
    runJob(new ExperimentDirectory(options.output), basename(jobFile, ".job.json"), {}),
  ).rejects.toMatchObject({
    code: "OTHER_RUN",
    message: expect.stringContaining("Use the same files"),
  });
});

test("without supervision, the command line prints itself with --encoder", () => {
  const { directory } = writeInputs(generateUnlinkedCorpus(), []);
  const { stderr } = runCli(["train", "corpus.jsonl", "--topics", "5", "-o", "my model.ctm"], { cwd: directory });
  expect(stderr).toContain("480 MB), run:\n  crosstopic train corpus.jsonl --topics 5 -o 'my model.ctm' --encoder\n");
});

test.each(["examples/news/en.jsonl", "examples/news"])("--encoder does not take the input %s as a model", (path) => {
  const { stderr } = runCli(["train", "--encoder", path, "examples/news/de.jsonl", "-o", createTempPath("m.ctm")]);
  expect(stderr).toContain("give --encoder without a name, after any input files");
});

test.each([
  [{ saveDictionary: "pairs.csv" }, /"saveDictionary" requires "encoder"/],
  [{ encoder, wordVectors: { en: "en.vec" } }, /different spaces/],
  [{ encoder: { embed: 1 } }, /embed\(words, lang\)/],
])("the options %o are rejected", async (options, message) => {
  await expect(train(generateUnlinkedCorpus(), options)).rejects.toThrow(message);
});

describe("a model in a directory", () => {
  const documents = selectUnlinkedArticles("en", "de");
  const writeEncoder = (options) => writeTinyEncoder(createTempDirectory(), options);

  test("is rejected for a language that its card lacks, with a model that has it", async () => {
    await expect(train(documents, { encoder: writeEncoder({ languages: ["en"] }) })).rejects.toMatchObject({
      code: "BAD_ENCODER",
      message: expect.stringMatching(/German \(de\).*paraphrase-multilingual-MiniLM/),
    });
  });

  test("without a list of languages must match enough words", async () => {
    const options = { topics: 7, iterations: 1 };
    const { summary } = await train(documents, { ...options, encoder: writeEncoder({ languages: [] }) });
    expect(summary.aligned).toEqual([["en", "de"]]);
    const translations = listExampleTranslations().filter((_, index) => index % 2 === 0);
    await expect(
      train(documents, { ...options, encoder: writeEncoder({ languages: [], translations }) }),
    ).rejects.toThrow(/of frequent words have a match/);
  });

  test("serves an experiment, relative to its data", async () => {
    const spec = createSpec({ comparability: [0], coverage: [0] });
    spec.options.encoder = relative(EXAMPLES_DIRECTORY, writeEncoder());
    expect((await runExperiment(spec)).rows).toMatchObject([{ aligned: "yes" }]);
  });
});
