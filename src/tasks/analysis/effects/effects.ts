// Effects: the regression of each topic's proportion on the documents' metadata.
import type { Uncertainty } from "../../../core/binding.js";
import { createOptionError } from "../../../core/errors.js";
import { formatOption } from "../../../core/format.js";
import { findMax, sum } from "../../../core/math/statistics.js";
import { resolveOptions } from "../../../core/options.js";
import type { RunOptions } from "../../../core/run-options.js";
import type { Documents } from "../../../input/corpus/document.js";
import type { ModelData } from "../../../model/data.js";
import { resolveClusterField } from "../clusters.js";
import { summarizeLanguageBias } from "../group-estimator.js";
import { estimateLanguageBiases } from "../language-bias.js";
import {
  collectAlignedObservations,
  countLeftOut,
  type FieldRecord,
  listLanguages,
  type Observation,
  resolveFieldName,
} from "../observations.js";
import { regressProportions } from "../regression.js";
import { getTopicHeading } from "../topics.js";
import { planCurves } from "./curves.js";
import { type DesignTerm, listTerms } from "./design.js";
import { parseFormula, parseReferences } from "./formula.js";
import { createBiasEstimator, findConfounding, mergeConfounding } from "./language.js";
import { EFFECTS_OPTIONS, type EffectsOptions } from "./options.js";
import type { Effects, EffectTerm } from "./result.js";
import { createSample, type Sample } from "./sample.js";
import { FitSummarizer } from "./summarizer.js";

export async function estimateEffects(
  model: ModelData,
  documents: Documents,
  options: EffectsOptions,
): Promise<Effects> {
  const { covariates, reference, cluster, dateOrder, correction, uncertainty, languages, ...runOptions } =
    resolveOptions(EFFECTS_OPTIONS, options);
  if (covariates === undefined) {
    throw createOptionError(`Name the fields to regress on, like ${formatOption("covariates", ["party", "year"])}.`);
  }
  const references = parseReferences([reference ?? []].flat());
  const sampleOptions = { covariates: [covariates].flat(), references, cluster, dateOrder };
  const checkFields = (records: FieldRecord[]) => {
    parseFormula(records, sampleOptions.covariates);
    for (const [name] of references) resolveFieldName(records, name);
    if (cluster !== undefined) resolveClusterField(records, cluster);
  };
  const observationSet = await collectAlignedObservations(model, documents, { languages, checkFields }, runOptions);
  const sample = await createSample(observationSet.observations, sampleOptions, runOptions);
  return {
    ...(await fitSample(model, sample, { correction, uncertainty }, runOptions)),
    documents: sample.observations.length,
    clusters: findMax(sample.clusterIndices) + 1,
    ...(sample.clusterField && { cluster: sample.clusterField }),
    languages: listLanguages(model, sample.observations),
    leftOut: countLeftOut(observationSet, sample.observations.length),
  };
}

export async function fitSample(
  model: ModelData,
  { observations, design, clusterIndices, clusterField }: Sample,
  { correction, uncertainty }: Required<Pick<EffectsOptions, "correction" | "uncertainty">>,
  runOptions: RunOptions,
): Promise<Pick<Effects, "terms" | "effects" | "curves" | "languageBias">> {
  const designTerms = await listTerms(design, runOptions);
  const curvePlans = planCurves(design);
  const contrasts = [...designTerms.map(({ contrast }) => contrast), ...curvePlans.flatMap((plan) => plan.contrasts)];
  const jointTests = listJointTests(designTerms);
  const observationsByLanguage = Map.groupBy(observations, ({ lang }) => lang);
  const [langs, languageGroups] = [[...observationsByLanguage.keys()], [...observationsByLanguage.values()]];
  const fit = await regressProportions(
    observations,
    {
      design,
      clusterIndices,
      correction,
      uncertainty: uncertainty ? computeUncertainty(model, observations) : undefined,
      contrasts: new Float64Array(contrasts.flat()),
      jointTests,
      langs,
    },
    runOptions,
  );

  const confoundings = findConfounding(designTerms, fit, langs);
  const terms = designTerms.map(
    ({ description }, index): EffectTerm => ({
      ...description,
      ...(confoundings[index] && { confoundedWithLanguage: confoundings[index].extent }),
      ...(!fit.degreesOfFreedom[index] && { singleCluster: true }),
    }),
  );
  checkSomeTermHasError(terms, clusterField);
  const biases = confoundings.some(Boolean)
    ? await estimateLanguageBiases(model, languageGroups, runOptions)
    : undefined;
  const headings = model.alpha.map((_, topic) => getTopicHeading(model, topic));
  const estimateSquaredBias =
    biases && createBiasEstimator(biases, languageGroups, fit.outcomes.slice(headings.length));
  const summarizer = new FitSummarizer(fit, headings, estimateSquaredBias);

  const effectsByTerm = terms.map((term, index) => {
    // A joint test does not allow for language bias, so a confounded covariate has none.
    const jointTest = jointTests.findIndex(
      (test) => test.includes(index) && !test.some((other) => confoundings[other]),
    );
    return summarizer.summarizeTerm(term, index, confoundings[index], jointTest < 0 ? undefined : jointTest);
  });
  let nextContrast = terms.length;
  const curves = curvePlans.map(({ description, block, contrasts }) => {
    const isOnCurve = (term: DesignTerm) => term.block.every((covariate) => block.includes(covariate));
    const confounding = mergeConfounding(confoundings.filter((_, index) => isOnCurve(designTerms[index])));
    const topics = summarizer.summarizeCurve(
      contrasts.map(() => nextContrast++),
      confounding,
    );
    return { ...description, ...(confounding && { confoundedWithLanguage: confounding.extent }), topics };
  });
  return {
    terms,
    effects: headings.flatMap(({ topic }) => effectsByTerm.map((effects) => effects[topic])),
    curves,
    ...(biases && { languageBias: summarizeLanguageBias(model, langs, biases) }),
  };
}

/** Returns the indices of the terms of each covariate or interaction that has several. */
function listJointTests(terms: DesignTerm[]): number[][] {
  return [...Map.groupBy(terms.keys(), (index) => terms[index].block).values()].filter(({ length }) => length > 1);
}

/** A proportion `p` of a Dirichlet posterior has the variance `p(1-p) / (tokens + sum of alpha + 1)`. */
function computeUncertainty({ alpha }: ModelData, observations: Observation[]): Uncertainty {
  const priorCount = sum(alpha);
  const factors = observations.map(({ knownTokenCount }) => 1 / (knownTokenCount + priorCount + 1));
  return { factors: new Float64Array(factors), topicCount: alpha.length };
}

function checkSomeTermHasError([, ...terms]: EffectTerm[], clusterField?: string): void {
  if (terms.some(({ singleCluster }) => !singleCluster)) return;
  const [{ term, comparison }] = terms;
  const unit = clusterField ? `cluster of "${clusterField}"` : "document";
  const problem = `No term has a standard error: ${term} (${comparison}) and any others rest on a level in a single ${unit}`;
  const hint = `Merge rare levels, or change ${formatOption("reference")} or ${formatOption("cluster")}.`;
  throw createOptionError(`${problem}. ${hint}`);
}
