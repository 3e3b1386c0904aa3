// The text output of `effects`: a regression table for each topic.
import { formatCount } from "../core/format.js";
import type { Effect, Effects, EffectTerm } from "../tasks/analysis/effects/result.js";
import { sanitizeText } from "./print.js";

const SIGNIFICANCE_LEVEL = 0.05;
const INTERVAL_WIDTH = 20;

export function formatEffectsHeader({ documents, clusters, cluster }: Effects): string {
  const units = cluster ? `by ${sanitizeText(cluster)}` : "of translations";
  const clustering = cluster || clusters < documents ? ` in ${formatCount(clusters, "cluster")} ${units}` : "";
  return [
    `Effects on each topic's share, in percentage points, from ${formatCount(documents, "document")}${clustering}.`,
    `* marks p < ${SIGNIFICANCE_LEVEL} after the adjustment for testing every topic.`,
    "",
  ].join("\n");
}

/** `effects` has one topic's item for each of `terms`. */
export function formatEffectsTable(terms: EffectTerm[], effects: Effect[]): string {
  const lines = [formatRow("effect", "95% interval", "p", "adjusted", "")];
  for (const [index, term] of terms.entries()) {
    const effect = effects[index];
    lines.push(formatEffect(term, effect));
    if (terms[index + 1]?.covariate === term.covariate) continue;
    const tested = effects.find((item, other) => terms[other].covariate === term.covariate && "jointPValue" in item);
    if (!tested) continue;
    const label = `${term.covariate}, all terms together`;
    lines.push(
      formatRow(
        "",
        "",
        formatPValue(tested.jointPValue),
        formatPValue(tested.adjustedJointPValue),
        label,
        tested.adjustedJointPValue,
      ),
    );
  }
  return `${lines.join("\n")}\n`;
}

function formatEffect(term: EffectTerm, effect: Effect): string {
  const { estimate, lower, upper, pValue, adjustedPValue } = effect;
  const interval =
    lower !== undefined && upper !== undefined
      ? `${formatPoints(lower)} to ${formatPoints(upper).padStart("+00.00".length)}`
      : effect.comparable === false
        ? "not comparable"
        : "single cluster";
  // That a topic's baseline share is not 0 is no finding.
  if (term.kind === "intercept") return formatRow(formatPoints(estimate), interval, "", "", term.term);
  const note = term.confoundedWithLanguage ? ` [${term.confoundedWithLanguage} confounded with language]` : "";
  const label = `${term.term} (${term.comparison})${note}`;
  return formatRow(
    formatPoints(estimate),
    interval,
    formatPValue(pValue),
    formatPValue(adjustedPValue),
    label,
    adjustedPValue,
  );
}

function formatRow(estimate: string, interval: string, p: string, adjusted: string, label: string, pValue = 1): string {
  const cells = [estimate.padStart(10), interval.padStart(INTERVAL_WIDTH), p.padStart(6), adjusted.padStart(8)];
  return `${cells.join("  ")} ${pValue < SIGNIFICANCE_LEVEL ? "*" : " "}  ${sanitizeText(label)}`.trimEnd();
}

/** An effect per unit of a large number, such as an income, needs more than two decimals. */
function formatPoints(proportion: number): string {
  const points = Math.abs(100 * proportion);
  return `${proportion < 0 ? "-" : "+"}${points >= 0.005 || points === 0 ? points.toFixed(2) : points.toExponential(1)}`;
}

function formatPValue(pValue?: number): string {
  if (pValue === undefined) return "";
  return pValue < 0.001 ? "<0.001" : pValue.toFixed(3);
}
