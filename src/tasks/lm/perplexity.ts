import { CrosstopicError } from "../../core/errors.js";
import type { SentenceScore } from "./score.js";

/** The perplexity of a text, and its size. */
export interface Perplexity {
  /** The perplexity over all tokens. Absent if a word is unknown and the model has no `<unk>`. */
  perplexity?: number;
  /** The perplexity over the tokens that are in the vocabulary. */
  perplexityWithoutUnknown: number;
  /** The number of sentences. */
  sentences: number;
  /** The number of tokens, including one `</s>` for each sentence. */
  tokens: number;
  /** The number of out-of-vocabulary tokens. */
  unknown: number;
}

/** Sums log probabilities and token counts over sentences. A mean of perplexities would overweight short texts. */
export class PerplexityAccumulator {
  /** Undefined once a sentence has had no log probability. */
  #logProbability: number | undefined = 0;
  #knownLogProbability = 0;
  #sentenceCount = 0;
  #tokenCount = 0;
  #unknownCount = 0;

  addScores(scores: SentenceScore[]): void {
    for (const { logProbability, logProbabilityWithoutUnknown, tokens, unknown } of scores) {
      if (logProbability === undefined) this.#logProbability = undefined;
      else if (this.#logProbability !== undefined) this.#logProbability += logProbability;
      this.#knownLogProbability += logProbabilityWithoutUnknown;
      this.#sentenceCount++;
      this.#tokenCount += tokens;
      this.#unknownCount += unknown;
    }
  }

  computePerplexity(): Perplexity {
    if (this.#tokenCount === 0) throw new CrosstopicError("NO_WORDS", "The input contains no text to score.");
    return {
      ...(this.#logProbability !== undefined && { perplexity: 10 ** (-this.#logProbability / this.#tokenCount) }),
      perplexityWithoutUnknown: 10 ** (-this.#knownLogProbability / (this.#tokenCount - this.#unknownCount)),
      sentences: this.#sentenceCount,
      tokens: this.#tokenCount,
      unknown: this.#unknownCount,
    };
  }
}
