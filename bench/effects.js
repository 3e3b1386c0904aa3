// The validity and speed of effects: planted [RUNS] | text [RUNS] | placebo DATA [RUNS] | speed
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import seedrandom from "seedrandom";
import { TopicModel } from "../lib/api/model.js";
import { argmax, sum } from "../lib/core/math/statistics.js";
import { readCorpus, train } from "../lib/index.js";
import { assignClusters } from "../lib/tasks/analysis/clusters.js";
import { fitSample } from "../lib/tasks/analysis/effects/effects.js";
import { createSample } from "../lib/tasks/analysis/effects/sample.js";
import { estimateProportions } from "../lib/tasks/analysis/intervals.js";
import { collectObservations } from "../lib/tasks/analysis/observations.js";
import { findPythonPackage, PEER_DIRECTORY, PYTHON } from "./support/peers.js";
import {
  createTextSampler,
  generateProportions,
  PLANTED_EFFECTS,
  sampleDirichlet,
  TOPIC_COUNT,
} from "./support/planted-effects.js";
import { shuffleItems } from "./support/supervision.js";
import { mean, startTable } from "./support/table.js";

const LAYOUTS = {
  "400 independent": { clusterCount: 400, clusterSize: 1 },
  "50 clusters": { clusterCount: 50, clusterSize: 6 },
  "12 clusters": { clusterCount: 12, clusterSize: 20 },
};
const PLANTED_OPTIONS = { covariates: ["group", "dose"], cluster: "cluster" };
const RUN_OPTIONS = { threads: 1 };
const TOPICS = [...Array(TOPIC_COUNT).keys()];

const formatRate = (outcomes) => `${(100 * mean(outcomes.map(Number))).toFixed(1)}%`;
const covers = ({ lower, upper, planted }) => lower <= planted && planted <= upper;

/** Does all that `model.effects` does after inference. Without a `model`, the proportions are taken as certain. */
export async function fitProportions(observations, { model, correction = "cr2", ...options }) {
  const sample = await createSample(observations, { references: [], ...options }, RUN_OPTIONS);
  const errorOptions = { correction, uncertainty: model !== undefined };
  return fitSample(model ?? createStubModel(observations[0].proportions.length), sample, errorOptions, RUN_OPTIONS);
}

function createStubModel(topicCount) {
  return { alpha: Array(topicCount).fill(0.1), summary: { aligned: [["en"]] } };
}

const toObservation = (document, index) => ({
  id: String(index),
  lang: "en",
  location: { index },
  knownTokenCount: 100,
  ...document,
});

/** Returns the `effects` of the planted terms, each with its `planted` value. `themes` has each topic's planted one. */
function addPlantedValues(effects, themes = TOPICS) {
  const plantedEffects = effects.filter(({ term }) => Object.hasOwn(PLANTED_EFFECTS, term));
  return plantedEffects.map((effect) => ({ ...effect, planted: PLANTED_EFFECTS[effect.term][themes[effect.topic]] }));
}

/** Returns the effects of `runCount` samples of true proportions. */
export async function simulatePlantedEffects(layout, runCount, options = {}) {
  const random = seedrandom.alea(`proportions ${layout.clusterCount}`);
  const effects = [];
  for (let run = 0; run < runCount; run++) {
    const documents = generateProportions(random, layout).map(toObservation);
    effects.push(...addPlantedValues((await fitProportions(documents, { ...PLANTED_OPTIONS, ...options })).effects));
  }
  return effects;
}

async function runPlanted([runCount = "300"]) {
  const printRow = startTable({ documents: 15, term: 7, cr2: 6, cr1: 6, unclustered: 11 });
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    const variants = [];
    for (const options of [{}, { correction: "cr1" }, { cluster: undefined }]) {
      variants.push(await simulatePlantedEffects(layout, Number(runCount), options));
    }
    for (const term of Object.keys(PLANTED_EFFECTS)) {
      printRow(
        name,
        term,
        ...variants.map((effects) => formatRate(effects.filter((effect) => effect.term === term).map(covers))),
      );
    }
  }
}

/** Returns the effect with the posterior variance counted twice, as simulating from the posterior does. */
function doubleUncertainty(effect, { standardError: samplingError }) {
  const { estimate, upper, standardError } = effect;
  const margin = ((upper - estimate) / standardError) * Math.sqrt(2 * standardError ** 2 - samplingError ** 2);
  return { ...effect, lower: estimate - margin, upper: estimate + margin };
}

async function runText([runCount = "100"]) {
  const printRow = startTable({
    tokens: 6,
    documents: 15,
    coverage: 8,
    "non-zero": 8,
    "no uncertainty": 14,
    twice: 6,
    recovered: 9,
  });
  for (const length of [20, 100, 300]) {
    const [random, sampleText] = [seedrandom.alea(`text ${length}`), createTextSampler(length)];
    const generateDocuments = (layout) =>
      generateProportions(random, layout).map(({ metadata, proportions }) => ({
        lang: "en",
        tokens: sampleText(proportions, length),
        ...metadata,
      }));
    const model = await train(generateDocuments({ clusterCount: 3000, clusterSize: 1 }), { topics: TOPIC_COUNT });
    const probes = TOPICS.map((theme) => ({
      lang: "en",
      tokens: sampleText(
        TOPICS.map((topic) => Number(topic === theme)),
        500,
      ),
    }));
    const topicByTheme = (await model.infer(probes)).map(({ topics }) => argmax(topics));
    const themes = TOPICS.map((topic) => topicByTheme.indexOf(topic));
    if (themes.includes(-1)) console.log(`With ${length} tokens, the model merged topics: ${topicByTheme}.`);

    for (const [name, layout] of Object.entries(LAYOUTS)) {
      const [effects, certainEffects] = [[], []];
      for (let run = 0; run < Number(runCount); run++) {
        const documents = generateDocuments(layout);
        const estimate = async (uncertainty) =>
          (await model.effects(documents, { ...PLANTED_OPTIONS, uncertainty })).effects;
        effects.push(...addPlantedValues(await estimate(true), themes));
        certainEffects.push(...addPlantedValues(await estimate(false), themes));
      }
      const nonZero = effects.filter(({ planted }) => planted);
      const doubled = effects.map((effect, index) => doubleUncertainty(effect, certainEffects[index]));
      const recovered =
        sum(nonZero.map(({ estimate, planted }) => estimate * planted)) /
        sum(nonZero.map(({ planted }) => planted ** 2));
      printRow(
        length,
        name,
        ...[effects, nonZero, certainEffects, doubled].map((list) => formatRate(list.map(covers))),
        formatRate([recovered]),
      );
    }
  }
}

/** Assigns the German speeches' days to two groups at random. Returns whether each contrast is significant, by method. */
export async function simulatePlacebo(data, runCount, seed = 1) {
  const corpus = await readCorpus(join(data, "parlspeech-immigration/de.jsonl.gz"));
  const model = TopicModel.getData(await train(corpus, { topics: TOPIC_COUNT, seed }));
  const { observations } = await collectObservations(model, corpus, {});
  const days = [...new Set(observations.map(({ metadata }) => metadata.date))];
  const outcomes = { effects: [], unclusteredEffects: [], prevalence: [], unclusteredPrevalence: [] };
  for (let run = 0; run < runCount; run++) {
    const treatedDays = new Set(shuffleItems(days, `placebo ${seed} ${run}`).slice(days.length / 2));
    for (const { metadata } of observations) metadata.arm = treatedDays.has(metadata.date);
    const testEffects = async (cluster) => {
      const { effects } = await fitProportions(observations, { model, covariates: ["arm"], cluster });
      return effects.filter(({ term }) => term === "arm=true").map(({ pValue }) => pValue < 0.05);
    };
    const testPrevalence = async (cluster) => {
      const groups = [...Map.groupBy(observations, ({ metadata }) => metadata.arm).values()];
      const { intervals } = await estimateProportions(groups, {}, cluster && assignClusters(observations, cluster));
      const [first, second] = intervals;
      return first.map(({ low, high }, topic) => low > second[topic].high || high < second[topic].low);
    };
    outcomes.effects.push(...(await testEffects("date")));
    outcomes.unclusteredEffects.push(...(await testEffects()));
    outcomes.prevalence.push(...(await testPrevalence("date")));
    outcomes.unclusteredPrevalence.push(...(await testPrevalence()));
  }
  return outcomes;
}

async function runPlacebo([data, runCount = "300"]) {
  const printRow = startTable({ seed: 4, effects: 7, unclustered: 11, prevalence: 10, "unclustered ": 12 });
  for (const seed of [1, 2, 3]) {
    printRow(seed, ...Object.values(await simulatePlacebo(data, Number(runCount), seed)).map(formatRate));
  }
}

function generateLargeSample() {
  const random = seedrandom.alea("speed");
  const sampleInteger = (count) => Math.floor(count * random());
  const means = Array(100).fill(0.01);
  return Array.from({ length: 100_000 }, (_, index) => {
    const date = new Date(Date.UTC(2015, 0, 1 + sampleInteger(3650))).toISOString().slice(0, 10);
    const metadata = {
      party: `p${sampleInteger(8)}`,
      age: String(25 + sampleInteger(50)),
      date,
      speaker: `s${sampleInteger(1000)}`,
    };
    return toObservation({ metadata, proportions: new Float32Array(sampleDirichlet(random, means, 100)) }, index);
  });
}

/** Returns the CPU seconds of statsmodels, and its standard errors by topic. */
function timeStatsmodels(documents, formula, cluster) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "crosstopic-effects-"));
  const [outcomesPath, metadataPath] = ["outcomes.f32", "metadata.json"].map((name) => join(directory.path, name));
  writeFileSync(outcomesPath, Buffer.concat(documents.map(({ proportions }) => Buffer.from(proportions.buffer))));
  writeFileSync(metadataPath, JSON.stringify(documents.map(({ metadata }) => metadata)));
  const args = [
    join(PEER_DIRECTORY, "statsmodels_effects.py"),
    outcomesPath,
    metadataPath,
    formula,
    cluster ?? [],
  ].flat();
  return JSON.parse(execFileSync(PYTHON, args, { env: { ...process.env, OPENBLAS_NUM_THREADS: "1" } }));
}

async function runSpeed() {
  const documents = generateLargeSample();
  const hasPeer = findPythonPackage("statsmodels") !== undefined;
  const printRow = startTable({
    covariates: 18,
    cluster: 7,
    "default, s": 10,
    "cr1, s": 6,
    "statsmodels, s": 14,
    "error ratio - 1": 15,
  });
  const timeFit = async (options) => {
    const start = process.cpuUsage();
    const { effects } = await fitProportions(documents, options);
    return { effects, seconds: (sum(Object.values(process.cpuUsage(start))) / 1e6).toFixed(2) };
  };
  for (const [formula, cluster] of [
    ["party+age"],
    ["party+age", "speaker"],
    ["party+s(date)"],
    ["party*s(date)", "speaker"],
    ["party*s(date)"],
  ]) {
    const ours = await timeFit({ covariates: [formula], cluster, model: createStubModel(100) });
    const conventional = await timeFit({ covariates: [formula], cluster, correction: "cr1" });
    const peer = hasPeer && !formula.includes("s(") ? timeStatsmodels(documents, formula, cluster) : undefined;
    const deviations = peer?.errors
      .flat()
      .map((error, index) => Math.abs(conventional.effects[index].standardError / error - 1));
    printRow(
      formula,
      cluster ?? "",
      ours.seconds,
      conventional.seconds,
      peer?.seconds.toFixed(2) ?? "",
      peer ? Math.max(...deviations).toExponential(0) : "",
    );
  }
}

export async function run([mode = "planted", ...args]) {
  await { planted: runPlanted, text: runText, placebo: runPlacebo, speed: runSpeed }[mode](args);
}
