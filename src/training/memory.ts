// Estimates of the memory that training needs. `npm run bench -- memory` compares them with real runs.
import { type Language, loadBinding, type ProblemSize } from "../core/binding.js";
import type { CrosstopicError } from "../core/errors.js";
import { formatOption } from "../core/format.js";
import { getRowCount } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import { countTuples } from "../core/math/tuples.js";
import { createOutOfMemoryError, getAvailableMemory } from "../core/memory.js";
import { estimateBlsaBytes } from "./blsa/estimates.js";
import type { SamplerInput } from "./gibbs/transfers/transfer.js";
import { mayUseIdLinks, usesTransfer } from "./method.js";
import type { Settings } from "./options.js";
import type { PreparedLanguage } from "./preprocessing/prepare.js";

const SUGGESTED_TOPIC_COUNTS = [5000, 2000, 1000, 500, 200, 100, 50, 20, 10];
/** A suggested topic count may use this fraction of the available memory, since the first estimate is a lower bound. */
const MAX_SUGGESTED_MEMORY_FRACTION = 0.6;
/** Beyond the dense kernel's tables, the reference sampler has this many rows of topics per word and per word pair. */
const REFERENCE_EXTRA_ROWS = { perWord: 3, perWordPair: 4 };

/** The sizes that depend on the supervision. */
interface SupervisionSize extends Pick<ProblemSize, "tupleCount" | "hasSoftLinks"> {
  wordPairCount: number;
}

/** Returns the bytes that training on `input` will allocate. */
export function estimateTrainingBytes({ corpus, transfers }: SamplerInput, settings: Settings): number {
  const supervision = {
    tupleCount: countTuples(corpus),
    hasSoftLinks: transfers.softLinks.length > 0,
    wordPairCount: sum(transfers.wordPairs.map(({ pairs }) => pairs.values.length)),
  };
  return estimateEngineBytes(corpus, supervision, settings);
}

/** Returns a lower bound on the additional bytes that training will need, before the supervision is known. */
export function estimateMinTrainingBytes(languages: PreparedLanguage[], settings: Settings): number {
  const corpus = languages.map(({ words, documents }) => ({ vocabularySize: words.length, documents }));
  const documentCounts = languages.map(({ documents }) => getRowCount(documents));
  const supervision = {
    tupleCount: mayUseIdLinks(settings) ? Math.max(...documentCounts) : sum(documentCounts),
    hasSoftLinks: usesTransfer(settings.method, "softlink"),
    wordPairCount: 0,
  };
  // The term ids are released before the engine is created.
  const releasedBytes = sum(languages.map(({ terms }) => terms.documents.values.byteLength));
  return estimateEngineBytes(corpus, supervision, settings) - releasedBytes;
}

function estimateEngineBytes(
  corpus: Omit<Language, "tuples">[],
  { tupleCount, hasSoftLinks, wordPairCount }: SupervisionSize,
  settings: Settings,
): number {
  const { method, topics, kernel, engine } = settings;
  if (method === "blsa") return estimateBlsaBytes(corpus, settings);
  const wordCount = sum(corpus.map(({ vocabularySize }) => vocabularySize));
  const referenceRowCount = REFERENCE_EXTRA_ROWS.perWord * wordCount + REFERENCE_EXTRA_ROWS.perWordPair * wordPairCount;
  return loadBinding().estimateSamplerBytes({
    languages: corpus.map(({ vocabularySize, documents }) => ({
      vocabularySize,
      tokenCount: documents.values.length,
    })),
    tupleCount,
    topicCount: topics,
    kernel: engine === "reference" ? "dense" : kernel,
    hasSelector: usesTransfer(method, "cbilda"),
    hasSoftLinks,
    hasWordPairs: usesTransfer(method, "voclink"),
    extraRowCount: engine === "reference" ? referenceRowCount : 0,
  });
}

/**
 * Returns an `OUT_OF_MEMORY` error if the run does not fit, and otherwise no error. `estimateBytes` is also called with
 * smaller topic counts, to suggest one that fits.
 */
export function findMemoryErrors(estimateBytes: (settings: Settings) => number, settings: Settings): CrosstopicError[] {
  const requiredBytes = estimateBytes(settings);
  const availableBytes = getAvailableMemory();
  if (requiredBytes <= availableBytes) return [];
  const suggestedTopicCount = SUGGESTED_TOPIC_COUNTS.find(
    (topics) =>
      topics < settings.topics &&
      estimateBytes({ ...settings, topics }) <= MAX_SUGGESTED_MEMORY_FRACTION * availableBytes,
  );
  const firstHint = suggestedTopicCount
    ? `Try ${formatOption("topics", suggestedTopicCount)}`
    : "Give the program more memory";
  const hint = `${firstHint}, train on a sample of the documents, or keep fewer words with ${formatOption("maxVocabulary")}.`;
  return [createOutOfMemoryError(requiredBytes, availableBytes, `Training ${settings.topics} topics`, hint)];
}
