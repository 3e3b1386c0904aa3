// The coherence of each topic: the mean NPMI of its top words. A model holds no corpus, so training computes the scores
// and stores them. A topic without a stored score is scored on the anchor documents, which are far fewer.
import { type CsrMatrix, loadBinding, type RaggedArray } from "../core/binding.js";
import { getRow, getRowCount, remapIds, toRaggedArray } from "../core/math/sparse.js";
import type { LanguageData, ModelData } from "./data.js";
import { selectTopWords } from "./top-words.js";
import { mapWordIds } from "./word-ids.js";

const SCORED_WORD_COUNT = 10;
const STORED_DECIMALS = 4;
/** The sample stays in memory during training. */
const MAX_SAMPLE_DOCUMENTS = 20_000;
const MAX_SAMPLE_TOKENS = 1_000_000;
/** A topic is scored if half of its top words occur in this many documents. A sample needs more, for its random error. */
const MIN_WORD_DOCUMENTS = { corpus: 2, sample: 5 };

/** The documents of one language on which coherence is computed, as word ids. */
interface CoherenceSample {
  documents: RaggedArray;
  /** Whether these are all the training documents. */
  isComplete: boolean;
}

/** Returns a copy of `documents`, or of evenly spaced ones if they are too many. */
export function sampleForCoherence(documents: RaggedArray): CoherenceSample {
  const documentCount = getRowCount(documents);
  const stride = Math.max(1, documentCount / MAX_SAMPLE_DOCUMENTS, documents.values.length / MAX_SAMPLE_TOKENS);
  const length = Math.ceil(documentCount / stride);
  const rows = Array.from({ length }, (_, index) => getRow(documents, Math.floor((index * documentCount) / length)));
  return { documents: toRaggedArray(rows), isComplete: length === documentCount };
}

/** Returns each topic's coherence, or null if its words occur too rarely in the sample. */
export function computeCoherence(counts: CsrMatrix, topicCount: number, sample: CoherenceSample): (number | null)[] {
  const rankings = selectTopWords({ counts }, topicCount, SCORED_WORD_COUNT);
  const topWords = toRaggedArray(rankings.map((ranking) => ranking.map(({ word }) => word)));
  const minDocuments = MIN_WORD_DOCUMENTS[sample.isComplete ? "corpus" : "sample"];
  return loadBinding()
    .estimateNpmi({ topWords, documents: sample.documents }, minDocuments)
    .map((score) => (typeof score === "number" ? Number(score.toFixed(STORED_DECIMALS)) : null));
}

/** Returns each topic's coherence on the anchor documents of `language`. */
export function estimateCoherence(model: ModelData, language: LanguageData): (number | null)[] {
  const { lang } = language.rules;
  const [{ words: terms, anchors }] = model.getTerms().languages.filter(({ rules }) => rules.lang === lang);
  const { documents, duplicates = 0 } = model.summary.languages[lang];
  return computeCoherence(language.counts, model.alpha.length, {
    documents: remapIds(anchors, mapWordIds(terms, language.words)),
    isComplete: getRowCount(anchors) >= documents - duplicates,
  });
}

export function getCoherence(model: ModelData, language: LanguageData): (number | null)[] {
  return language.coherence ?? estimateCoherence(model, language);
}
