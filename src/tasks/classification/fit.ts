// Trains a classifier: a linear SVM for each label.
import { rejectOnAbort } from "../../core/cancellation.js";
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import {
  choice,
  number,
  type OptionTable,
  resolveOptions,
  toggle,
  type WithDefaults,
  withDefault,
} from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { DOCUMENTS_OPTION } from "../../input/corpus/arguments.js";
import type { Documents } from "../../input/corpus/document.js";
import { getLanguageCodes, type ModelData } from "../../model/data.js";
import { selectCost, summarizeValidation } from "./cross-validation.js";
import {
  assertLabelsLearnable,
  type Example,
  type LabelledSet,
  selectExamples,
  toNativeExamples,
  type VectorizedCorpus,
  vectorizeCorpus,
} from "./examples.js";
import { assignGroups, type LinearModel, withFeatureMatrix } from "./feature-matrix.js";
import { fitWithSelfTraining, MAX_UNLABELLED_COUNT, MIN_UNLABELLED_COUNT } from "./self-training.js";
import type { TrainingRecord } from "./summary.js";
import {
  countLanguages,
  fitTargetModels,
  getTargetLanguages,
  listTargetLanguages,
  type TargetModel,
} from "./target-languages.js";

/** The options of `Model.classifier`. */
export interface ClassifierOptions extends RunOptions {
  /** The features of a document. Default: `both`. Hao and Paul use `topics`. */
  features?: "both" | "topics" | "words";
  /**
   * Whether a document may have several labels. With `false`, only the first label of each example is used.
   * Default: whether any example has several.
   */
  multiLabel?: boolean;
  /** The SVM's regularization parameter C. Default: selected by five-fold cross-validation. */
  cost?: number;
  /**
   * Whether a rare label counts as much as a frequent one. With `false`, as in Hao and Paul, the classifier maximizes
   * micro-F1 on the examples, and may never predict a rare label. Default: `true`.
   */
  balance?: boolean;
  /**
   * Unlabelled documents for self-training: the documents to classify, or similar ones. The classifier also trains on
   * its most confident predictions for the first 20,000, subject to `adapt`.
   * Default: none. The `classify` command passes the documents of `--predict`.
   */
  adaptTo?: Documents;
  /**
   * Whether to self-train on `adaptTo`. Default: if the classifier is not multi-label, there are at least 200
   * documents, and no label is predicted for more than 70% of them. `summary.adaptation` has the outcome.
   */
  adapt?: boolean;
}

export interface ClassifierData {
  record: TrainingRecord;
  /** The model for every language that none of `targetModels` classifies. */
  baseModel: LinearModel;
  /** Each classifies the languages of its `featureSet.transfer.target`. */
  targetModels: LinearModel[];
}

export const CLASSIFIER_OPTIONS = {
  features: withDefault(
    "both",
    choice("the features of a document; Hao and Paul use topics", ["both", "topics", "words"]),
  ),
  multiLabel: toggle("predict several labels, or learn only the first (default: several, if any example has)"),
  cost: number("the SVM's C (default: by cross-validation)", 1e-6, 1e6),
  balance: withDefault(true, toggle("count a rare label as much as a frequent one; Hao and Paul do not")),
  adaptTo: DOCUMENTS_OPTION,
  adapt: toggle(
    `self-train on the documents to label (default: for ${MIN_UNLABELLED_COUNT} or more, unless one label dominates)`,
  ),
  ...RUN_OPTIONS,
} satisfies OptionTable<ClassifierOptions>;

/** A classifier whose target languages may still lack their models. */
interface PartialClassifier extends ClassifierData {
  examples: Example[];
  targetModels: TargetModel[];
}

type ResolvedOptions = WithDefaults<ClassifierOptions, typeof CLASSIFIER_OPTIONS>;

export async function fitClassifier(
  model: ModelData,
  documents: Documents,
  userOptions: ClassifierOptions,
): Promise<ClassifierData> {
  const options = resolveOptions(CLASSIFIER_OPTIONS, userOptions);
  const { adapt, adaptTo } = options;
  if (adapt && !adaptTo) {
    throw createOptionError(`The option ${formatOption("adapt")} requires ${formatOption("adaptTo")}.`);
  }

  const corpora = [await vectorizeCorpus(model, documents, options)];
  try {
    const labelledSet = selectExamples(corpora[0], options.multiLabel);
    if (adapt && labelledSet.multiLabel) {
      const hint = `Omit ${formatOption("adapt")}, or learn only the first labels with ${formatOption("multiLabel", false)}.`;
      throw createOptionError(`A multi-label classifier cannot self-train. ${hint}`);
    }
    let classifier = await fitExamples(model, corpora[0], labelledSet, options);
    if (adapt !== false && adaptTo) {
      if (labelledSet.multiLabel) classifier = withAdaptation(classifier, "multi-label");
      else {
        corpora.push(await vectorizeCorpus(model, adaptTo, options, MAX_UNLABELLED_COUNT));
        classifier = await adaptClassifier(model, classifier, corpora, labelledSet, options);
      }
    }
    return await addTargetModels(model, classifier, corpora[0], options);
  } finally {
    for (const { vectors } of corpora.flatMap(({ batches }) => batches)) vectors.dispose();
  }
}

/** Fits and scores a classifier on the examples alone, so that its scores do not depend on `adaptTo`. */
function fitExamples(
  model: ModelData,
  corpus: VectorizedCorpus,
  labelledSet: LabelledSet,
  options: ResolvedOptions,
): Promise<PartialClassifier> {
  const { labelNames, multiLabel, documents } = labelledSet;
  const { features, balance, signal } = options;
  return withFeatureMatrix(model, [corpus], labelNames.length, options, async (matrix) => {
    const { trainingSet, featureSet, columns, emptyRows } = matrix;
    if (balance) assertLabelsLearnable(labelledSet, emptyRows);
    const examples = await assignGroups(matrix, documents);

    const crossValidate = async () => {
      const { cost, predicted } = await selectCost(matrix, examples, { multiLabel, balance });
      const validation = summarizeValidation(
        examples,
        // As in `classify`, a document with no known word gets no label.
        predicted.map((labels, index) => (emptyRows.has(examples[index].row) ? [] : labels)),
        labelNames,
        listTargetLanguages(model, examples),
      );
      return { cost, crossValidatedF1: balance ? validation.macroF1 : validation.microF1, validation };
    };
    const selected = options.cost === undefined ? await crossValidate() : { cost: options.cost };
    const config = { cost: selected.cost, multiLabel, balance };
    const weights = await rejectOnAbort(signal, trainingSet.fit(toNativeExamples(examples), config));
    const record: TrainingRecord = {
      labels: labelNames,
      multiLabel,
      features,
      balance,
      examples: examples.length,
      adaptation: "off",
      adaptedTo: 0,
      wordWeights: [],
      ...selected,
    };
    return { record, baseModel: { featureSet, columns, weights }, targetModels: [], examples };
  });
}

/** Returns the classifier that self-trains on the second of `corpora`, or `data` with the reason why it did not. */
async function adaptClassifier(
  model: ModelData,
  data: PartialClassifier,
  corpora: VectorizedCorpus[],
  { labelNames, documents }: LabelledSet,
  options: ResolvedOptions,
): Promise<PartialClassifier> {
  const isForced = options.adapt === true;
  const minCount = isForced ? 1 : MIN_UNLABELLED_COUNT;
  const firstRow = corpora[0].documents.length;
  const unlabelled = corpora[1].documents.map(({ id, lang, row }) => ({ id, lang, row: firstRow + row, labels: [] }));
  if (unlabelled.length < minCount) return withAdaptation(data, "too-few-documents");

  const [source, target] = [countLanguages(model, documents), countLanguages(model, unlabelled)];
  const targetLangs = listLanguagesToWeight(model, data);
  const isTransfer = target.some(({ language }) => targetLangs.includes(getLanguageCodes(model)[language]));
  // Self-training learns the target's own words, so the word features keep their full norm.
  const transfer = isTransfer ? { source, target, reducesNorm: false } : undefined;
  return withFeatureMatrix(model, corpora, labelNames.length, { ...options, transfer }, async (matrix) => {
    const { featureSet, columns, emptyRows, wordWeight } = matrix;
    const usable = unlabelled.filter(({ row }) => !emptyRows.has(row));
    if (usable.length < minCount) return withAdaptation(data, "too-few-documents");
    const weights = await fitWithSelfTraining(matrix, documents.concat(usable), data.record, isForced);
    if (!weights) return withAdaptation(data, "one-label-dominates");
    const adapted = { featureSet, columns, weights, wordWeight };
    const models = transfer ? { targetModels: [adapted] } : { baseModel: adapted };
    return withAdaptation({ ...data, ...models }, "adapted", usable.length);
  });
}

function withAdaptation(
  data: PartialClassifier,
  adaptation: TrainingRecord["adaptation"],
  adaptedTo = 0,
): PartialClassifier {
  return { ...data, record: { ...data.record, adaptation, adaptedTo } };
}

/**
 * Returns the target languages, or none if the classifier has no word features or is multi-label. There, no label
 * competes with another, and the weighted features would put too many scores above the thresholds.
 */
function listLanguagesToWeight(model: ModelData, { record, examples }: PartialClassifier): string[] {
  return record.features === "topics" || record.multiLabel ? [] : listTargetLanguages(model, examples);
}

/** Fits a model for each target language that self-training gave none, and records the weights of the word features. */
async function addTargetModels(
  model: ModelData,
  classifier: PartialClassifier,
  corpus: VectorizedCorpus,
  options: ResolvedOptions,
): Promise<ClassifierData> {
  const { record, baseModel, examples } = classifier;
  const targetModels = [...classifier.targetModels];
  const findModel = (lang: string) =>
    targetModels.find((item) => getTargetLanguages(item).includes(getLanguageCodes(model).indexOf(lang)));
  const langs = listLanguagesToWeight(model, classifier);
  const remaining = langs.filter((lang) => !findModel(lang));
  targetModels.push(...(await fitTargetModels(model, corpus, examples, remaining, record, options)));
  const wordWeights = langs.map((lang) => ({ lang, weight: (findModel(lang) as TargetModel).wordWeight }));
  return { record: { ...record, wordWeights }, baseModel, targetModels };
}
