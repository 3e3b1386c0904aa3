// The levels of a categorical field. Values that differ only in letter case or spacing are one level.
import { clearMissingValue, stripZeroFraction } from "../../input/cells.js";
import { getFieldValues, type Observation } from "./observations.js";

/** The markers of a missing value in hand-written data and database exports. `none` and `unknown` may be levels. */
const MISSING_LEVEL = /^(n\/a|null)$/i;
/** Matches invisible characters, and whitespace next to punctuation. */
const IGNORED_CHARACTERS = /\p{Cf}|(?<=\p{P}) | (?=\p{P})/gu;

/** Returns the levels of `field` for each of `observations`. */
export function readLevels(observations: Observation[], field: string): Map<Observation, string[]> {
  const lists = mergeVariants(observations.map((observation) => getFieldValues(observation, field)));
  return new Map(observations.map((observation, index) => [observation, lists[index]]));
}

/** Returns the values of `field` that are not markers of a missing value, such as `NA`. */
export function getPresentValues(observation: Observation, field: string): string[] {
  return getFieldValues(observation, field).filter((text) => clearMissingValue(text) && !MISSING_LEVEL.test(text));
}

/** Replaces each value in `lists` with the most frequent variant of its level. */
export function mergeVariants(lists: string[][]): string[][] {
  const counts = new Map<string, number>();
  for (const list of lists) for (const text of list) counts.set(text, (counts.get(text) ?? 0) + 1);
  const nameByKey = new Map<string, string>();
  const nameByVariant = new Map<string, string>();
  for (const [text] of [...counts].sort(([, a], [, b]) => b - a)) {
    const name = nameByKey.getOrInsert(toLevelKey(text), text);
    if (name !== text) nameByVariant.set(text, name);
  }
  if (nameByVariant.size === 0) return lists;
  return lists.map((list) => [...new Set(list.map((text) => nameByVariant.get(text) ?? text))]);
}

/** Returns the same key for all variants of a level, such as `CDU/CSU` and `cdu / csu`, or `7` and `7.0`. */
export function toLevelKey(text: string): string {
  const normalized = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
  return stripZeroFraction(normalized.replace(IGNORED_CHARACTERS, "").trim());
}
