// The position of periods on a time axis, and the periods that lie too far from the others to be drawn.
import type { Period } from "../../tasks/analysis/dates.js";

export const DAY_MS = 86_400_000;
/** The greatest length of each period in days. */
const PERIOD_DAYS: Record<Period, number> = { day: 1, week: 7, month: 31, quarter: 92, year: 366 };

/** At most this fraction of the documents are outliers at each end of the axis, apart from placeholder dates. */
const MAX_OUTLIER_FRACTION = 0.05;
/** With this many documents, one may be an outlier although it exceeds `MAX_OUTLIER_FRACTION`. */
const MIN_DOCUMENTS_FOR_OUTLIER = 8;
/** A gap before an outlier is longer than both of these. */
const MIN_OUTLIER_GAP = { periods: 12, days: 180 };
/** The dates that programs write for a missing value. */
const PLACEHOLDER_TIMES = ["0001-01-01", "1899-12-30", "1900-01-01", "1969-12-31", "1970-01-01", "9999-12-31"].map(
  Date.parse,
);

/** Returns the start, in milliseconds, of a period such as `2025-03-31`, `2025-W14`, `2025-03`, `2025-Q1` or `2025`. */
export function getPeriodStart(name: string): number {
  const [, year, unit, number] = /^(\d{4})-([WQ])(\d+)$/.exec(name) ?? [];
  if (!unit) return Date.parse(name);
  // The first ISO 8601 week of a year is the one that contains 4 January.
  const date = new Date(`${year}-01-04`);
  if (unit === "Q") return date.setUTCMonth(3 * Number(number) - 3, 1);
  return date.setUTCDate(4 - ((date.getUTCDay() + 6) % 7) + 7 * (Number(number) - 1));
}

/** Returns whether the period that starts at `nextStart` directly follows the one that starts at `start`. */
export function areAdjacent(start: number, nextStart: number, period: Period): boolean {
  return nextStart - start <= PERIOD_DAYS[period] * DAY_MS;
}

/**
 * Returns the names of the periods that would leave more than half of the axis empty: those of a few documents, or of a
 * placeholder date, that a gap longer than the range of all the others separates from them.
 */
export function findOutlyingPeriods(documentCounts: Map<string, number>, period: Period): string[] {
  const names = [...documentCounts.keys()].sort();
  const starts = names.map(getPeriodStart);
  const isPlaceholder = (start: number) =>
    PLACEHOLDER_TIMES.some((time) => time >= start && time - start < PERIOD_DAYS[period] * DAY_MS);
  let total = 0;
  const cumulativeCounts = names.map((name, index) => {
    if (!isPlaceholder(starts[index])) total += documentCounts.get(name) ?? 0;
    return total;
  });
  if (total === 0) return [];

  const tailCount = Math.max(Math.floor(MAX_OUTLIER_FRACTION * total), Number(total >= MIN_DOCUMENTS_FOR_OUTLIER));
  let first = cumulativeCounts.findIndex((count) => count > tailCount);
  let last = cumulativeCounts.findIndex((count) => count >= total - tailCount);
  const minGap = DAY_MS * Math.max(MIN_OUTLIER_GAP.days, MIN_OUTLIER_GAP.periods * PERIOD_DAYS[period]);
  for (;;) {
    const maxGap = Math.max(minGap, starts[last] - starts[first]);
    if (first > 0 && starts[first] - starts[first - 1] <= maxGap) first--;
    else if (last + 1 < starts.length && starts[last + 1] - starts[last] <= maxGap) last++;
    else return [...names.slice(0, first), ...names.slice(last + 1)];
  }
}
