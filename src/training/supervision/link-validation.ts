// The verdict on links between documents. crates/lexicon/src/validation/links.rs defines the statistics.
import { type ExecutionContext, type LinkTestInput, loadBinding } from "../../core/binding.js";
import { formatCount } from "../../core/format.js";
import type { Validation } from "./language-pair.js";

const MIN_TRUSTED_MARGIN = 3;
/** At this margin or below, another pairing is the correct one. */
const MAX_MISALIGNED_MARGIN = -5;
/** With fewer links than this, correct links too often fail to reach the margin. */
const MIN_LINKS_TO_REJECT = 50;
/** At this correlation, linked documents share their topics even if shifted, as in a corpus sorted by a few themes. */
const MIN_TRUSTED_CORRELATION = 0.5;
/** Translations correlate at about 0.5, and comparable text at 0.25. That falls with the square of the true fraction. */
const MIN_CORRELATION = 0.06;

/** Tests links in file order between the languages whose codes are `firstLang` and `secondLang`. */
export async function validateLinks(
  [firstLang, secondLang]: [string, string],
  input: LinkTestInput,
  context: ExecutionContext,
): Promise<Validation> {
  const statistics = await loadBinding().computeLinkStatistics(input, context);
  const [overall, firstHalf] = statistics;
  const linkCount = input.links.length / 2;
  const misalignment = `The ${firstLang} and ${secondLang} documents are misaligned`;

  if (overall.reversalMargin <= MAX_MISALIGNED_MARGIN && overall.reversalMargin < overall.margin) {
    return { verdict: "false", cause: `${misalignment}: one language is in reverse order.` };
  }
  const shift = statistics.find(({ margin }) => margin <= MAX_MISALIGNED_MARGIN);
  if (shift) {
    const extent = firstHalf.margin >= MIN_TRUSTED_MARGIN ? ", starting near the middle or later" : "";
    const distance = `${formatCount(Math.abs(shift.offset), "line")} ${shift.offset > 0 ? "later" : "earlier"}`;
    const detail = `each ${firstLang} document matches the ${secondLang} document ${distance}`;
    const hint = "Look for a missing or extra line, such as a header.";
    return { verdict: "shifted", cause: `${misalignment}${extent}: ${detail}. ${hint}` };
  }
  const hasMargin = overall.margin >= MIN_TRUSTED_MARGIN;
  if (hasMargin && overall.correlation >= MIN_CORRELATION) return { verdict: "trusted" };
  if (linkCount < MIN_LINKS_TO_REJECT) return { verdict: "unverified" };
  if (overall.correlation >= MIN_TRUSTED_CORRELATION) return { verdict: "trusted" };
  const problem = `Link validation failed for ${formatCount(linkCount, `${firstLang}-${secondLang} pair`)}`;
  if (hasMargin) {
    const detail = `correlation ${overall.correlation.toFixed(2)}, required ${MIN_CORRELATION}`;
    return { verdict: "false", cause: `${problem}: ${detail}. Only a minority of them seem to be related.` };
  }
  const detail = `margin ${overall.margin.toFixed(1)}, required ${MIN_TRUSTED_MARGIN}`;
  return { verdict: "false", cause: `${problem}: ${detail}. The ids may be row numbers.` };
}
