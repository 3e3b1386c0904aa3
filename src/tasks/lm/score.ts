// Scores sentences with a background or adapted model.
import { getExecutionContext, type NgramModel } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { resolveOptions } from "../../core/options.js";
import { readAhead } from "../../core/read-ahead.js";
import type { DocumentEntry } from "../../input/corpus/document.js";
import { SCORE_OPTIONS, type ScoreOptions } from "./options.js";
import { readMonolingualEntries, type Sentences, toSentenceBatches, toSentenceError } from "./sentences.js";
import { getTokenization } from "./tokenization.js";

/** The score of one sentence. */
export interface SentenceScore {
  /** The id of the document, or else its 1-based position in the input. Ids may repeat. */
  id: string;
  /** The 1-based line number within the document. */
  line: number;
  /** The base-10 log probability. Absent if a word is unknown and the model has no `<unk>`. */
  logProbability?: number;
  /** The base-10 log probability of the tokens that are in the vocabulary. */
  logProbabilityWithoutUnknown: number;
  /** The number of tokens, including `</s>`. */
  tokens: number;
  /** The number of out-of-vocabulary tokens. */
  unknown: number;
  /** The other fields of the document. */
  metadata?: Record<string, unknown>;
}

/** Yields the scores of `input` in batches. The next batch is read while the current one is scored. */
export async function* scoreBatches(
  ngrams: NgramModel,
  input: Sentences,
  options: ScoreOptions,
): AsyncGenerator<SentenceScore[]> {
  const { textVersion, lang: modelLang } = getTokenization(ngrams);
  const settings = resolveOptions(SCORE_OPTIONS, options, { textVersion });
  async function* startBatches() {
    for await (const entries of readMonolingualEntries(input, { ...settings, modelLang })) {
      const pendingScores = scoreEntries(ngrams, entries, settings);
      // The rejection is handled when the loop below reaches this batch.
      pendingScores.catch(() => {});
      yield { pendingScores, documentCount: entries.length };
    }
  }
  let done = 0;
  for await (const { pendingScores, documentCount } of readAhead(startBatches())) {
    yield await pendingScores;
    done += documentCount;
    settings.onProgress?.({ phase: "score", done });
  }
}

/** Returns the score of each sentence of `entries`. */
export async function scoreEntries(
  ngrams: NgramModel,
  entries: DocumentEntry[],
  options: ScoreOptions,
): Promise<SentenceScore[]> {
  const { isCased, hasUnknown } = ngrams.getInfo();
  const context = getExecutionContext(options.threads);
  const scores: SentenceScore[] = [];
  for (const batch of toSentenceBatches(entries, options, isCased)) {
    const result = await rejectOnAbort(options.signal, ngrams.scoreSentences(batch.sentences, context));
    if ("message" in result) throw toSentenceError(batch, result);
    const { knownLogProbabilities, unknownLogProbabilities, tokenCounts, unknownCounts } = result;
    batch.origins.forEach(({ entry, line }, index) => {
      const { id = "", metadata } = entry.document;
      const isFullyScored = hasUnknown || unknownCounts[index] === 0;
      scores.push({
        id,
        line,
        ...(isFullyScored && { logProbability: knownLogProbabilities[index] + unknownLogProbabilities[index] }),
        logProbabilityWithoutUnknown: knownLogProbabilities[index],
        tokens: tokenCounts[index],
        unknown: unknownCounts[index],
        ...(metadata && { metadata }),
      });
    });
  }
  return scores;
}
