// The part of the result of `check` that shows how each dictionary was read.
import type { Dictionary } from "../input/resources/dictionary/index.js";
import type { Settings } from "./options.js";

/** A dictionary as it was read, before preprocessing. */
export interface DictionaryReport extends Omit<Dictionary, "pairs"> {
  /** The number of word pairs. */
  pairs: number;
}

export function createDictionaryReports({ dictionary = [] }: Settings): DictionaryReport[] {
  return [dictionary]
    .flat(2)
    .map(({ name, format, languages, pairs }) => ({ name, format, languages, pairs: pairs.length }));
}
