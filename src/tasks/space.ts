// The vector space in which a model compares documents across languages. Each native part is built on first use.
import { loadBinding, type Space, type Vectorizer } from "../core/binding.js";
import { sum } from "../core/math/statistics.js";
import { memoize } from "../core/memoize.js";
import { requireMemory } from "../core/memory.js";
import { mapSteps, runSteps } from "../core/steps.js";
import { copyStrings, getNativeTopics, loadNativeVocabulary } from "../model/compiled.js";
import { getLanguageCodes, loadTerms, type ModelData } from "../model/data.js";
import { loadTranslationGraph } from "../model/translations.js";
import { mapWordIds } from "../model/word-ids.js";

/** A term is stored as a stem and as a surface form. */
const BYTES_PER_TERM = 200;
/** A translation is stored in both directions. */
const BYTES_PER_TRANSLATION = 32;
const CHINESE_SEGMENTER_BYTES = 64e6;

/** Returns the space of `model`. The first call builds it, with `threads` threads. */
export async function getSpace(model: ModelData, threads?: number): Promise<Space> {
  await loadTerms(model);
  return getCachedSpace(model, threads);
}

const getCachedSpace = memoize((model: ModelData, threads?: number): Promise<Space> => {
  // This throws synchronously so that the failure is not cached: a later call may have enough memory.
  requireMemory(estimateSpaceBytes(model), "Comparing documents with this model");
  return createSpace(model, threads);
});

async function createSpace(model: ModelData, threads?: number): Promise<Space> {
  const { languages } = model.getTerms();
  const vocabularies = await Array.fromAsync(languages, (terms) => loadNativeVocabulary(terms, threads));
  const surfaceForms = await runSteps(mapSteps(languages, (terms) => copyStrings(terms.surfaceForms)));
  const statistics = getLanguageCodes(model).map((lang, language) => {
    const { documents, duplicates = 0 } = model.summary.languages[lang];
    return {
      groupId: model.summary.aligned.findIndex((group) => group.includes(lang)),
      documentFrequencies: languages[language].frequencies,
      documentCount: Math.max(0, documents - duplicates),
      anchors: languages[language].anchors,
    };
  });
  return loadBinding().createSpace(vocabularies, surfaceForms, statistics, await loadTranslationGraph(model));
}

function estimateSpaceBytes(model: ModelData): number {
  const { languages, tables } = model.getTerms();
  const termCount = sum(languages.map(({ words }) => words.length));
  const translationCount = sum(tables.map(({ pairs }) => pairs.values.length));
  const segmenterBytes = languages.some(({ rules }) => rules.lang.startsWith("zh")) ? CHINESE_SEGMENTER_BYTES : 0;
  return BYTES_PER_TERM * termCount + BYTES_PER_TRANSLATION * translationCount + segmenterBytes;
}

const getVectorizerCache = memoize((_: Space) => new Map<number, Vectorizer>());

/** Returns the vectorizer for the index `language`. `space` must be the space of `model`. */
export function getVectorizer(model: ModelData, space: Space, language: number): Vectorizer {
  return getVectorizerCache(space).getOrInsertComputed(language, () => {
    const data = model.languages[language];
    const topics = getNativeTopics(data, model.alpha);
    const topicWordIds = mapWordIds(model.getTerms().languages[language].words, data.words);
    return new (loadBinding().Vectorizer)(space, language, topics, topicWordIds, model.alpha, model.inference);
  });
}
