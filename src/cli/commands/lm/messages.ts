// The result text and the warnings that the lm commands share.
import { formatCount, formatInteger } from "../../../core/format.js";
import type { Adaptation } from "../../../tasks/lm/adapt.js";
import type { Perplexity } from "../../../tasks/lm/perplexity.js";
import { formatPercent } from "../../print.js";

/** Text that is tokenized like a model's training text rarely has a larger fraction of unknown tokens. */
const MAX_UNKNOWN_FRACTION = 0.4;

export function formatAdaptation({ weights, matched }: Pick<Adaptation, "weights" | "matched">): string {
  return `weights: ${weights}; ${formatPercent(matched)} of the language model's mass matched`;
}

export function formatPerplexity({ perplexity, perplexityWithoutUnknown, unknown }: Perplexity): string {
  if (unknown === 0) return perplexityWithoutUnknown.toFixed(2);
  const knownOnly = `${perplexityWithoutUnknown.toFixed(2)} without unknown words`;
  if (perplexity === undefined) return `${knownOnly} (the model has no <unk>)`;
  return `${perplexity.toFixed(2)}, or ${knownOnly}`;
}

export function formatTokenCounts({ sentences, tokens, unknown }: Perplexity): string {
  return `${formatCount(sentences, "sentence")}, ${formatCount(tokens, "token")}, ${formatInteger(unknown)} unknown`;
}

export function warnIfUnchanged({ known }: Adaptation): void {
  if (known > 0) return;
  console.error("Warning: no word of the story is in the topic model, so the language model is unchanged.");
}

export function warnIfManyUnknown({ tokens, unknown }: Perplexity): void {
  if (unknown <= MAX_UNKNOWN_FRACTION * tokens) return;
  const hint = "If the text is not tokenised like the language model's training text, see --tokenize and --fold-case.";
  console.error(`Warning: ${Math.round((100 * unknown) / tokens)}% of the tokens are unknown. ${hint}`);
}
