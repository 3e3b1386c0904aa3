// Stored files whose checksums are valid and whose contents are not.
import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { evaluate, experiment, loadLanguageModel, loadModel, train } from "../../lib/index.js";
import { createTempPath, runCli } from "../support/files.ts";
import { BOTH_OUTCOMES, generateRounds, getOutcome, mutateValue, pickRandom } from "../support/mutate.ts";
import { packContainer, RELEASES, unpackContainer } from "../support/stored.ts";

const { path: getFixturePath, stories: corpus, tokens: tokenizedCorpus, answers } = RELEASES.at(-1);
const documents = corpus.slice(0, 4);
const MODIFIED_PATH = createTempPath("modified");

let model;
let languageModel;
beforeAll(async () => {
  model = await loadModel(getFixturePath("model"));
  languageModel = await loadLanguageModel(getFixturePath("en.arpa"));
});

async function exerciseModel(path) {
  const model = await loadModel(path);
  model.topics();
  await model.infer(documents);
  await model.lexicon({ from: "de", to: "en" });
  await (await model.index(documents)).search(documents);
  await (await languageModel.adapt(model, documents[1], { to: "en" })).score([documents[0]]);
  await evaluate(model, { reference: documents });
}

/** For each fixture, a function that loads a file of its kind and uses every section. */
const EXERCISES = {
  model: exerciseModel,
  "blsa-model": exerciseModel,
  async index(path) {
    const index = await model.loadIndex(path);
    await index.search(documents, { where: { desk: "sport" } });
    await index.search(documents);
    await index.related(documents[0].id, "en");
  },
  classifier: async (path) => (await model.loadClassifier(path)).classify(documents),
  checkpoint: (checkpoint) => train(tokenizedCorpus, { ...answers.checkpoint.options, checkpoint }),
};

/** Writes a copy of `fixture` with modified sections or header and matching checksums, and returns its path. */
function writeModifiedFixture(fixture, { modifySections = () => {}, modifyHeader = () => {} } = {}) {
  const container = unpackContainer(readFileSync(getFixturePath(fixture)));
  // Two sweeps must remain, so that the sampler runs on the modified state.
  if (fixture === "checkpoint") container.sections.state.sweeps -= 2;
  modifySections(container.sections);
  writeFileSync(MODIFIED_PATH, packContainer(container, modifyHeader));
  return MODIFIED_PATH;
}

function setAtPath(target, dotPath, value) {
  const keys = String(dotPath).split(".");
  const parent = keys.slice(0, -1).reduce((object, key) => object[key], target);
  parent[keys.at(-1)] = value;
}

describe("a container", () => {
  test.each(Object.keys(EXERCISES))("with a random mutation in a section of %s never crashes", async (fixture) => {
    await EXERCISES[fixture](writeModifiedFixture(fixture));
    const outcomes = new Set();
    for (const { round, randomInt } of generateRounds(fixture, 100)) {
      let section;
      const modifySections = (sections) => {
        // The few top-level sections, such as the manifest, get a third of the mutations.
        const names = Object.keys(sections);
        section = pickRandom(randomInt(3) === 0 ? names.filter((name) => !name.includes("/")) : names, randomInt);
        sections[section] = mutateValue(sections[section], randomInt);
      };
      const path = writeModifiedFixture(fixture, { modifySections });
      outcomes.add(await getOutcome(() => EXERCISES[fixture](path), `round ${round}, section ${section}`));
    }
    expect(outcomes).toEqual(BOTH_OUTCOMES);
  });

  const deeplyNestedArray = JSON.parse(`${"[".repeat(1000)}${"]".repeat(1000)}`);
  test.each([
    ["model", "en/counts/columns", 0, 3],
    ["model", "en/counts/offsets", 1, 2 ** 32 - 1],
    ["model", "en/counts/values", 0, NaN],
    ["model", "de/counts/values", 0, -1],
    ["model", "manifest", "alpha.0", 0],
    ["model", "manifest", "inference.iterations", 2 ** 32 - 1],
    ["model", "manifest", "summary.options.deep", deeplyNestedArray],
    ["model", "manifest", "lexicon.1", ["de", "en"]],
    ["model", "terms/0/anchors/values", 0, 2 ** 32 - 1],
    ["model", "terms/0-1/columns", 0, 2 ** 32 - 1],
    ["blsa-model", "manifest", "inference.tree.parents.3", 3],
    ["index", "0/bags/columns", 0, 2 ** 32 - 1],
    ["index", "1/topics/columns", 0, 2 ** 32 - 1],
    ["classifier", "columns", 20, 2 ** 32 - 1],
    ["classifier", "weights", 0, Infinity],
    ["classifier", "manifest", "set.languages.0", 2],
    ["checkpoint", "topics/0", 0, 3],
    ["checkpoint", "state", "sweeps", 1e9],
    ["checkpoint", "sent/0/values", 0, 1e6],
  ])("of %s is rejected if the section %s has an invalid value at %s", async (fixture, section, dotPath, value) => {
    const modifySections = (sections) => setAtPath(sections[section], dotPath, value);
    const matrixName = section.replace(/\/(offsets|columns|values)$/, "");
    await expect(EXERCISES[fixture](writeModifiedFixture(fixture, { modifySections }))).rejects.toMatchObject({
      code: "DAMAGED_FILE",
      // The validation of the contents must fail, not an earlier check.
      message: expect.stringMatching(`section "${matrixName}" (?!is missing|does not match its checksum)`),
    });
  });

  test("may list a word twice", async () => {
    const modifySections = (sections) => {
      for (const name of ["en/words", "terms/0/words"]) sections[name].fill("rain", 0, 2);
      for (const [name, section] of Object.entries(sections)) {
        // These sections hold words separated by line feeds. Every other byte becomes "a".
        const isWordList = /^lexicon.*\/(rows|columns)$/.test(name) && section instanceof Uint8Array;
        if (isWordList) sections[name] = section.map((byte) => (byte > 10 ? 97 : byte));
      }
    };
    await exerciseModel(writeModifiedFixture("model", { modifySections }));
  });

  test("with a random mutation in its header never crashes", async () => {
    const outcomes = new Set();
    for (const { round, randomInt } of generateRounds("header", 100)) {
      const modifyHeader = (header) => Object.assign(header, mutateValue(header, randomInt));
      const path = writeModifiedFixture("model", { modifyHeader });
      outcomes.add(await getOutcome(async () => (await loadModel(path)).topics(), `round ${round}`));
    }
    expect(outcomes).toEqual(BOTH_OUTCOMES);
  });

  test("is rejected if two sections overlap", async () => {
    const modifyHeader = (header) => Object.assign(header, { again: header.manifest });
    await expect(loadModel(writeModifiedFixture("model", { modifyHeader }))).rejects.toThrow("its header is malformed");
  });

  test("is rejected without being read if it is 64 GB long or infinite", async () => {
    const path = writeModifiedFixture("model");
    truncateSync(path, 2 ** 36);
    await expect(loadModel(path)).rejects.toThrow("it is too long");
    await expect(loadModel("/dev/zero")).rejects.toThrow("not a crosstopic model");
  });

  test("is rejected if its JSON would exhaust the heap", () => {
    const modifySections = (sections) => {
      sections["en/words"] = Buffer.from(`[${"{},".repeat(4e6)}{}]`);
    };
    const path = writeModifiedFixture("model", { modifySections });
    const { status, stderr } = runCli(["topics", path], { env: { NODE_OPTIONS: "--max-old-space-size=128" } });
    expect([status, stderr]).toEqual([2, expect.stringMatching(/of Node's heap.*--max-old-space-size/)]);
  });
});

test("an experiment with a random mutation in a run record never crashes", async () => {
  const output = createTempPath("experiment");
  const outcomes = new Set();
  for (const { round, randomInt } of generateRounds("experiment", 12)) {
    cpSync(getFixturePath("experiment"), output, { recursive: true });
    const path = join(output, "runs", pickRandom(readdirSync(join(output, "runs")), randomInt));
    writeFileSync(path, JSON.stringify(mutateValue(JSON.parse(readFileSync(path, "utf8")), randomInt)));
    const runExperiment = () => experiment(answers.experiment.spec, { output, data: getFixturePath("") });
    outcomes.add(await getOutcome(runExperiment, `round ${round}, file ${path}`));
  }
  expect(outcomes).toEqual(BOTH_OUTCOMES);
});
