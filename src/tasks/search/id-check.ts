// Rejects `groupById` if equal ids are only row numbers, because grouping would then hide unrelated documents.
import { getExecutionContext } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import { getRowEntries } from "../../core/math/sparse.js";
import { memoize } from "../../core/memoize.js";
import { ROW_NUMBER_ID } from "../../input/corpus/document.js";
import type { ModelData } from "../../model/data.js";
import { findDependentPairs } from "../analysis/translation-pairs.js";
import type { DocumentStore, DocumentTable } from "./document-store.js";

const MAX_SAMPLED_ROWS = 200;
/** With fewer shared ids, the test would too often reject translations. */
const MIN_TESTED_IDS = 50;

/** For each pair of languages, the rows that the smaller one had when the pair last passed. */
const getTestedRowCounts = memoize((_: DocumentStore) => new Map<string, number>());

/**
 * Throws `FALSE_LINKS` if documents of `languages` with equal numeric ids are unrelated. Each language is compared with
 * the largest one, and again whenever it has grown by a quarter. The caller holds the read lock of `store`.
 */
export async function assertIdsAreLinks(
  model: ModelData,
  store: DocumentStore,
  languages: number[],
  threads?: number,
): Promise<void> {
  const { tables } = store;
  const [pivot, ...others] = languages.toSorted((a, b) => tables[b].rowById.size - tables[a].rowById.size);
  const testedRowCounts = getTestedRowCounts(store);
  for (const language of others) {
    const [key, rowCount] = [`${pivot} ${language}`, tables[language].rows.length];
    if (rowCount <= 1.25 * (testedRowCounts.get(key) ?? 0)) continue;
    const ids = sampleSharedIds(tables[language], tables[pivot]);
    if (ids.length < MIN_TESTED_IDS) continue;
    const readSample = (sampled: number) => readProportions(model, store, sampled, ids, threads);
    if (findDependentPairs(await readSample(pivot), await readSample(language)).length === 0) {
      const [first, second] = [pivot, language].map((index) => formatValue(model.languages[index].rules.lang));
      const problem = `The ${first} and ${second} documents with equal ids, such as ${formatValue(ids[0])}, are unrelated`;
      const hint = `Omit ${formatOption("groupById")}, or give equal ids only to translations.`;
      throw new CrosstopicError("FALSE_LINKS", `${problem}: the ids may be row numbers. ${hint}`);
    }
    testedRowCounts.set(key, rowCount);
  }
}

/** Returns the numeric ids of evenly spaced rows of `table` that `pivot` also has. */
function sampleSharedIds({ rows }: DocumentTable, pivot: DocumentTable): string[] {
  const length = Math.min(rows.length, MAX_SAMPLED_ROWS);
  const ids = Array.from({ length }, (_, index) => rows[Math.floor((index * rows.length) / length)]?.id ?? "");
  return ids.filter((id) => pivot.rowById.has(id) && ROW_NUMBER_ID.test(id));
}

async function readProportions(
  model: ModelData,
  store: DocumentStore,
  language: number,
  ids: string[],
  threads?: number,
) {
  const rows = ids.map((id) => store.tables[language].rowById.get(id) as number);
  const vectors = await store.invertedIndex.export(language, rows, 1, getExecutionContext(threads));
  const { topicVectors } = vectors.takeData();
  return ids.map((id, row) => {
    const proportions = new Float32Array(model.alpha.length);
    // A topic vector has unit length, so its squares sum to 1.
    for (const [topic, weight] of getRowEntries(topicVectors, row)) proportions[topic] = weight ** 2;
    return { id, proportions };
  });
}
