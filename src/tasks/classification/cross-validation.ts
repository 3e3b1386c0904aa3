// Cross-validation, which selects the SVM's cost and scores the classifier.
import type { SvmConfig } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { groupByKeys } from "../../core/math/groups.js";
import { getRow } from "../../core/math/sparse.js";
import { type Example, toNativeExamples } from "./examples.js";
import type { FeatureMatrix } from "./feature-matrix.js";
import { computeF1Scores, computeLabelScores, countLabels, type LabelScore } from "./scores.js";
import type { ClassifierValidation } from "./summary.js";

const CANDIDATE_COSTS = [0.01, 0.1, 1, 10, 100];
/** With `balance`, a cost below 1 is tried only if its product with the number of examples reaches this. */
const MIN_TOTAL_COST = 100;
/** Copies and translations multiply the cost. A cost above 1 is tried only if its product with the mean group size is at most this. */
const MAX_GROUP_COST = 200;
const FOLD_COUNT = 5;

interface CostEvaluation {
  cost: number;
  /** The held-out labels of each example. */
  predicted: number[][];
  f1: number;
}

/**
 * Returns the smallest cost that no larger one beats by more than a standard error, because strongly regularized
 * weights transfer better to other languages. The score is macro-F1 with `balance`, and otherwise micro-F1.
 */
export async function selectCost(
  { trainingSet, signal }: FeatureMatrix,
  examples: Example[],
  { multiLabel, balance }: Omit<SvmConfig, "cost">,
): Promise<CostEvaluation> {
  const nativeExamples = toNativeExamples(examples);
  const folds = assignFolds(examples, balance);
  const expected = examples.map(({ labels }) => labels);
  const evaluateCost = async (cost: number): Promise<CostEvaluation> => {
    const config = { cost, multiLabel, balance };
    const labels = await rejectOnAbort(signal, trainingSet.crossValidate(nativeExamples, folds, config));
    const predicted = examples.map((_, index) => [...getRow(labels, index)]);
    return { cost, predicted, f1: computeF1Scores(expected, predicted)[balance ? "macroF1" : "microF1"] };
  };

  const minCost = balance ? Math.min(1, MIN_TOTAL_COST / examples.length) : 0;
  const maxCost = Math.max(1, (MAX_GROUP_COST * countGroups(examples)) / examples.length);
  const costs = CANDIDATE_COSTS.filter((cost) => cost >= minCost && cost <= maxCost);
  let best = await evaluateCost(costs[0]);
  for (const cost of costs.slice(1)) {
    const candidate = await evaluateCost(cost);
    const standardError = Math.sqrt((candidate.f1 * (1 - candidate.f1)) / examples.length);
    if (candidate.f1 > best.f1 + standardError) best = candidate;
    // Costs above 1 are slow to fit, and once one brings no improvement, the larger ones do not either.
    // Nor do they if a cost of 1 is already clearly worse than a smaller one.
    else if (cost > 1 || (cost === 1 && candidate.f1 < best.f1 - standardError)) break;
  }
  return best;
}

/**
 * Returns the fold of each example. Folds are stratified: they rotate within each example's rarest label, or without
 * `balance` its first. A group shares a fold, so that no copy or translation leaks another's label.
 */
function assignFolds(examples: Example[], balance: boolean): Uint8Array {
  const supports = countLabels(examples.map(({ labels }) => labels));
  const selectRarer = (a: number, b: number) => (Number(supports.get(b)) < Number(supports.get(a)) ? b : a);
  const foldByGroup = new Map<number, number>();
  const nextFoldByLabel = new Map<number, number>();
  const takeNextFold = (label: number) => {
    const fold = (nextFoldByLabel.get(label) ?? nextFoldByLabel.size) % FOLD_COUNT;
    nextFoldByLabel.set(label, fold + 1);
    return fold;
  };
  return Uint8Array.from(examples, ({ group, labels }) =>
    foldByGroup.getOrInsertComputed(group, () => takeNextFold(balance ? labels.reduce(selectRarer) : labels[0])),
  );
}

function countGroups(examples: Example[]): number {
  return new Set(examples.map(({ group }) => group)).size;
}

/** Scores the held-out labels `predicted`. `unmeasuredLanguages` are those with few examples or none. */
export function summarizeValidation(
  examples: Example[],
  predicted: number[][],
  labelNames: string[],
  unmeasuredLanguages: string[],
): ClassifierValidation {
  const expected = examples.map(({ labels }) => labels);
  const labelScores = computeLabelScores(expected, predicted);
  const examplesByLabel = groupByKeys(examples, ({ labels }) => labels.map((label) => labelNames[label]));
  const labels = labelNames.map((label, index) => ({
    label,
    ...(labelScores.get(index) as LabelScore),
    tooFewExamples: countGroups(examplesByLabel.get(label) ?? []) < FOLD_COUNT,
  }));
  const majorityLabels = [...labels.keys()]
    .sort((a, b) => labels[b].support - labels[a].support)
    .filter((index, rank) => rank === 0 || labels[index].support > examples.length / 2);

  const indicesByLanguage = Map.groupBy(examples.keys(), (index) => examples[index].lang);
  const languages = Array.from(indicesByLanguage, ([lang, indices]) => {
    const selectRows = (rows: number[][]) => indices.map((index) => rows[index]);
    return { lang, examples: indices.length, ...computeF1Scores(selectRows(expected), selectRows(predicted)) };
  }).sort((a, b) => b.examples - a.examples);
  return {
    ...computeF1Scores(expected, predicted),
    distinctExamples: countGroups(examples),
    baseline: computeF1Scores(
      expected,
      expected.map(() => majorityLabels),
    ),
    labels,
    languages,
    unmeasuredLanguages,
  };
}
