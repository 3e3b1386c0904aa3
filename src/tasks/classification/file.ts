// The classifier file. The keys and section names in this module are the stored format, and must not change.
import * as v from "valibot";
import type { LanguageTransfer } from "../../core/binding.js";
import { integerInRange, numberInRange, UINT32, uniqueArray } from "../../core/schema.js";
import {
  Container,
  type FileFormat,
  type Section,
  toJsonSection,
  writeContainer,
} from "../../io/container/container.js";
import { loadTerms, type ModelData } from "../../model/data.js";
import { assertSameModel, computeFingerprint } from "../../model/fingerprint.js";
import type { LinearModel } from "./feature-matrix.js";
import type { ClassifierData } from "./fit.js";

const CLASSIFIER_FORMAT: FileFormat = { name: "classifier", version: 2 };

const FEATURE_KIND = v.picklist(["both", "topics", "words"]);
const FINITE_NUMBER = v.pipe(v.number(), v.finite());
const F1_SCORES = { macroF1: FINITE_NUMBER, microF1: FINITE_NUMBER };
const VALIDATION = v.object({
  ...F1_SCORES,
  distinctExamples: UINT32,
  baseline: v.object(F1_SCORES),
  labels: v.array(
    v.object({
      label: v.string(),
      precision: FINITE_NUMBER,
      recall: FINITE_NUMBER,
      f1: FINITE_NUMBER,
      support: UINT32,
      predicted: UINT32,
      tooFewExamples: v.boolean(),
    }),
  ),
  languages: v.array(v.object({ lang: v.string(), examples: UINT32, ...F1_SCORES })),
  unmeasuredLanguages: v.array(v.string()),
});
const FEATURE_SET = v.object({ features: FEATURE_KIND, languages: v.pipe(uniqueArray(UINT32), v.nonEmpty()) });
const LANGUAGE_COUNTS = v.pipe(
  v.array(v.object({ language: UINT32, count: integerInRange(1, 2 ** 32 - 1) })),
  v.nonEmpty(),
);
const TARGET_FEATURE_SET = v.object({
  ...FEATURE_SET.entries,
  source: LANGUAGE_COUNTS,
  target: LANGUAGE_COUNTS,
  reducesNorm: v.boolean(),
});
const MANIFEST = v.object({
  summary: v.object({
    labels: v.pipe(v.array(v.string()), v.minLength(2)),
    multiLabel: v.boolean(),
    features: FEATURE_KIND,
    examples: UINT32,
    adaptedTo: UINT32,
    cost: FINITE_NUMBER,
    crossValidatedF1: v.optional(FINITE_NUMBER),
    // Version 1 lacks the keys from here on. Its classifiers are unbalanced, so its `crossValidatedF1` is micro-F1.
    balance: v.optional(v.boolean(), false),
    adaptation: v.optional(v.picklist(["adapted", "off", "multi-label", "too-few-documents", "one-label-dominates"])),
    validation: v.optional(VALIDATION),
    wordWeights: v.optional(v.array(v.object({ lang: v.string(), weight: numberInRange(0, 1) })), []),
  }),
  // The sections `columns` and `weights` belong to `set`, and those under `targets/I/` to item I of `targetSets`.
  set: FEATURE_SET,
  targetSets: v.optional(v.array(TARGET_FEATURE_SET), []),
  model: v.string(),
});

export function writeClassifier(path: string, model: ModelData, data: ClassifierData): Promise<void> {
  const { record, baseModel, targetModels } = data;
  const { labels, multiLabel, features, examples, adaptedTo, cost, crossValidatedF1, balance, adaptation, validation } =
    record;
  const manifest: v.InferInput<typeof MANIFEST> = {
    summary: {
      labels,
      multiLabel,
      features,
      examples,
      adaptedTo,
      cost,
      crossValidatedF1,
      balance,
      adaptation,
      validation,
      wordWeights: record.wordWeights,
    },
    set: toStoredSet(baseModel),
    targetSets: targetModels.map((targetModel) => {
      const { source, target, reducesNorm } = targetModel.featureSet.transfer as LanguageTransfer;
      return { ...toStoredSet(targetModel), source, target, reducesNorm };
    }),
    model: computeFingerprint(model),
  };
  const sections: Record<string, Section> = { manifest: toJsonSection(manifest) };
  for (const [index, { columns, weights }] of [baseModel, ...targetModels].entries()) {
    const prefix = index === 0 ? "" : getTargetPrefix(index - 1);
    sections[`${prefix}columns`] = columns;
    sections[`${prefix}weights`] = weights;
  }
  return writeContainer(path, CLASSIFIER_FORMAT, sections);
}

function toStoredSet({ featureSet }: LinearModel): v.InferOutput<typeof FEATURE_SET> {
  return { features: featureSet.kind, languages: featureSet.languages };
}

function getTargetPrefix(index: number): string {
  return `targets/${index}/`;
}

export async function readClassifier(path: string, model: ModelData): Promise<ClassifierData> {
  const file = await Container.open(path, CLASSIFIER_FORMAT);
  const { summary, set, targetSets, model: fingerprint } = file.readJson("manifest", MANIFEST);
  const { languages: terms } = await loadTerms(model);
  assertSameModel(model, fingerprint, `The classifier ${path}`, "train it again");

  const readLinearModel = (
    prefix: string,
    { features, languages }: v.InferOutput<typeof FEATURE_SET>,
    transfer?: LanguageTransfer,
  ): LinearModel => {
    const transferLanguages = [transfer?.source ?? [], transfer?.target ?? []].flat().map(({ language }) => language);
    file.checkBelow("manifest", Uint32Array.from([...languages, ...transferLanguages]), terms.length, "language index");
    const topicCount = model.alpha.length;
    const featureCount = languages.reduce((count, language) => count + terms[language].words.length, topicCount);

    const [columnsName, weightsName] = [`${prefix}columns`, `${prefix}weights`];
    const columns = file.readArray(columnsName, "U32");
    const isAscending = columns.every((column, index) => column < (columns[index + 1] ?? featureCount));
    file.check(columnsName, isAscending, `is not an ascending list of indices below ${featureCount}`);
    const weights = file.readArray(weightsName, "F32", (columns.length + 1) * summary.labels.length);
    file.check(weightsName, weights.every(Number.isFinite), "has a weight that is not a finite number");
    return { featureSet: { kind: features, topicCount, languages, transfer }, columns, weights };
  };
  const adaptation = summary.adaptation ?? (summary.adaptedTo > 0 ? "adapted" : "off");
  return {
    record: { ...summary, adaptation },
    baseModel: readLinearModel("", set),
    targetModels: targetSets.map(({ source, target, reducesNorm, ...targetSet }, index) =>
      readLinearModel(getTargetPrefix(index), targetSet, { source, target, reducesNorm }),
    ),
  };
}
