// Fits the examples again for each language that has few or none, with the word features weighted for that language.
import type { LanguageCount, SvmConfig } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { areInSameGroup } from "../../core/math/groups.js";
import { findMax } from "../../core/math/statistics.js";
import { getLanguageCodes, getLanguageData, type ModelData } from "../../model/data.js";
import { type Example, toNativeExamples, type VectorizedCorpus } from "./examples.js";
import { type FeatureOptions, type LinearModel, withFeatureMatrix } from "./feature-matrix.js";

/** A language is a target unless it has this many examples, or half as many as the language with the most. */
const MIN_LANGUAGE_EXAMPLE_COUNT = 20;
/** More target languages than this share one fit, which bounds the training time and the size of the file. */
const MAX_SEPARATE_TARGET_COUNT = 8;

/** The weights for the languages of `featureSet.transfer.target`. */
export interface TargetModel extends LinearModel {
  /** The norm of the word features, relative to their norm without a transfer. */
  wordWeight: number;
}

/** Returns the languages that are aligned with those of `examples`, but have too few of them to be scored. */
export function listTargetLanguages(model: ModelData, examples: { lang: string }[]): string[] {
  const [langs, source] = [getLanguageCodes(model), countLanguages(model, examples)];
  const minCount = Math.min(MIN_LANGUAGE_EXAMPLE_COUNT, findMax(source.map(({ count }) => count)) / 2);
  const isMeasured = (index: number) => source.some(({ language, count }) => language === index && count >= minCount);
  return langs.filter(
    (lang, index) => areInSameGroup(model.summary.aligned, langs[source[0].language], lang) && !isMeasured(index),
  );
}

/** Returns the number of `documents` in each language that has any, in the order of the model's languages. */
export function countLanguages(model: ModelData, documents: { lang: string }[]): LanguageCount[] {
  const documentsByLanguage = Map.groupBy(documents, ({ lang }) => getLanguageData(model, lang));
  return model.languages
    .map((data, language) => ({ language, count: documentsByLanguage.get(data)?.length ?? 0 }))
    .filter(({ count }) => count > 0);
}

/** Returns the indices of the languages that a target model classifies. */
export function getTargetLanguages({ featureSet }: LinearModel): number[] {
  return featureSet.transfer?.target.map(({ language }) => language) ?? [];
}

/** Fits `examples`, which are rows of `corpus`, for each of `langs`. */
export async function fitTargetModels(
  model: ModelData,
  corpus: VectorizedCorpus,
  examples: Example[],
  langs: string[],
  config: SvmConfig & { labels: string[] },
  options: FeatureOptions,
): Promise<TargetModel[]> {
  const targets = langs.map((lang) => ({ lang }));
  const targetGroups = targets.length > MAX_SEPARATE_TARGET_COUNT ? [targets] : targets.map((target) => [target]);
  const nativeExamples = toNativeExamples(examples);
  const source = countLanguages(model, examples);
  return Array.fromAsync(targetGroups, (group) => {
    const transfer = { source, target: countLanguages(model, group), reducesNorm: options.features === "both" };
    return withFeatureMatrix(model, [corpus], config.labels.length, { ...options, transfer }, async (matrix) => {
      const { trainingSet, featureSet, columns, wordWeight, signal } = matrix;
      const weights = await rejectOnAbort(signal, trainingSet.fit(nativeExamples, config));
      return { featureSet, columns, weights, wordWeight };
    });
  });
}
