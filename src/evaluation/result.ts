import type { CoherenceOptions, PairCoherence } from "./metrics/coherence.js";

/** The result of `evaluate`. A metric that could not be computed is absent, and listed in `skipped`. None is NaN. */
export interface Evaluation {
  /** The cross-lingual NPMI, averaged over topics and then over `pairs`. */
  cnpmi?: number;
  /** The mean of {@link PairCoherence.coverage} over `pairs`. */
  coverage?: number;
  pairs: PairCoherence[];
  /** The CNPMI of each topic, averaged over `pairs`, and its NPMI in each language. */
  topics: { topic: number; name?: string; cnpmi?: number; npmi?: Record<string, number> }[];
  /** For each language, the NPMI averaged over topics. */
  npmi?: Record<string, number>;
  /** For each language, the fraction of its top words that are distinct. */
  diversity: Record<string, number>;
  /** Counts of reference documents. `seenInTraining` is absent for word lists, whose training data is unknown. */
  reference?: { documents: number; seenInTraining?: number };
  /** Counts of test documents: `documents` were scored, and `seenInTraining` were excluded. */
  test?: { documents: number; seenInTraining?: number };
  /** The perplexity of the second half of each document given the first, on the `tokens` in the vocabulary. */
  perplexity?: Record<string, { perplexity: number; tokens: number }>;
  /** How often a document's translation ranks first among `links` candidates, by topics alone and by `search`. */
  retrieval?: { languages: [string, string]; links: number; byTopics: number; bySearch: number }[];
  /** The micro-F1 on `documents` in the language `to` of a classifier trained on `examples` in the language `from`. */
  classification?: { from: string; to: string; examples: number; documents: number; microF1: number }[];
  settings: Required<CoherenceOptions>;
  skipped: { measure: string; reason: string }[];
  warnings: string[];
}
