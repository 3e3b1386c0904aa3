import { formatCount } from "../core/format.js";
import type { RepeatCounts } from "../model/summary.js";

/** Returns a line about the repeated text that training omits in a language, or `undefined` if there is none. */
export function formatRepeatCounts({ duplicates, repeatedLines }: RepeatCounts): string | undefined {
  const parts = [
    duplicates && `${formatCount(duplicates, "duplicate")} (--keep-duplicates)`,
    repeatedLines &&
      `${formatCount(repeatedLines.lines, "repeated line")} in ${formatCount(repeatedLines.documents, "document")} (--keep-repeated-lines)`,
  ].filter(Boolean);
  return parts.length > 0 ? `omitted: ${parts.join(", ")}` : undefined;
}
