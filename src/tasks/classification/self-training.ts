// Self-training: the most confident predictions on unlabelled documents become additional examples. This teaches a
// classifier the words of those documents' language that no dictionary or link gave the model.
import type { SvmConfig } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { type Example, type LabelledDocument, toNativeExamples } from "./examples.js";
import { assignGroups, type FeatureMatrix } from "./feature-matrix.js";

/** Fewer unlabelled documents than this do not represent their language. */
export const MIN_UNLABELLED_COUNT = 200;
/** More unlabelled documents than this bring little improvement. */
export const MAX_UNLABELLED_COUNT = 20_000;
/** If one label has more than this fraction of the predictions, many of the others are errors that would be learned. */
export const MAX_MAJORITY_FRACTION = 0.7;
/** The fraction of each label's predictions that become examples, in each round. */
const PSEUDO_LABEL_FRACTIONS = [0.4, 0.6, 0.8];

/**
 * Fits the `documents` that have labels, and then refits with pseudo-labels on the others. Returns the weights, or
 * undefined if one label dominates the first predictions and `isForced` is false.
 */
export async function fitWithSelfTraining(
  matrix: FeatureMatrix,
  documents: LabelledDocument[],
  config: SvmConfig,
  isForced: boolean,
): Promise<Float32Array | undefined> {
  const { trainingSet, signal } = matrix;
  const grouped = await assignGroups(matrix, documents);
  const examples = grouped.filter(({ labels }) => labels.length > 0);
  const unlabelled = grouped.filter(({ labels }) => labels.length === 0);
  const unlabelledByRow = new Map(unlabelled.map((document) => [document.row, document]));
  const unlabelledRows = Uint32Array.from(unlabelledByRow.keys());
  const fitWeights = (pseudoExamples: Example[], balance: boolean) =>
    rejectOnAbort(signal, trainingSet.fit(toNativeExamples(examples.concat(pseudoExamples)), { ...config, balance }));

  let weights = await fitWeights([], config.balance);
  for (const [round, fraction] of PSEUDO_LABEL_FRACTIONS.entries()) {
    const selection = trainingSet.selectPseudoLabels(weights, unlabelledRows, fraction);
    const { rows, labels, majorityCount } = await rejectOnAbort(signal, selection);
    if (round === 0 && !isForced && majorityCount > MAX_MAJORITY_FRACTION * unlabelled.length) return undefined;
    // Balancing each round would compound, and move the predictions towards equal label proportions.
    const isLastRound = round === PSEUDO_LABEL_FRACTIONS.length - 1;
    weights = await fitWeights(
      Array.from(rows, (row, index) => ({ ...(unlabelledByRow.get(row) as Example), labels: [labels[index]] })),
      config.balance && isLastRound,
    );
  }
  return weights;
}
