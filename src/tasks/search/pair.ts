// One-to-one pairing of the documents of two languages.

import { getExecutionContext, loadBinding } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { sum } from "../../core/math/statistics.js";
import { runCancellableTask } from "../../core/native-task.js";
import { number, type OptionTable, resolveOptions, withDefault } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import type { Documents } from "../../input/corpus/document.js";
import { isRareLanguage } from "../../input/languages/rarity.js";
import type { DocumentLink } from "../../input/resources/document-links.js";
import { assertAligned, type ModelData } from "../../model/data.js";
import { getSpace } from "../space.js";
import type { Segment } from "./document-store.js";
import { readSegments } from "./segments.js";

/** The options of `Model.pair`. */
export interface PairOptions extends RunOptions {
  /** The minimum confidence of a pair, from 0 to 1. Default: 0.8. */
  minConfidence?: number;
}

export const PAIR_OPTIONS = {
  minConfidence: withDefault(0.8, number("leave out pairs with less confidence", 0, 1)),
  ...RUN_OPTIONS,
} satisfies OptionTable<PairOptions>;

/** Returns the mutual nearest neighbours among `documents`, which must be in exactly two languages. */
export async function pairDocuments(
  model: ModelData,
  documents: Documents,
  options: PairOptions,
): Promise<Required<DocumentLink>[]> {
  const { minConfidence, ...runOptions } = resolveOptions(PAIR_OPTIONS, options);
  const segments = await readSegments(model, documents, runOptions, { requireIds: true, idsOnly: true });
  const segmentsByLanguage = Map.groupBy(segments, ({ language }) => language);
  removeRareLanguages(segmentsByLanguage);
  const languages = [...segmentsByLanguage.keys()];
  const langs = languages.map((language) => model.languages[language].rules.lang);
  if (languages.length !== 2) {
    const message = `Pairing needs documents in exactly two languages, but the input has: ${langs.join(", ") || "none"}.`;
    throw new CrosstopicError("BAD_INPUT", message);
  }
  assertAligned(model, languages);

  const space = await getSpace(model, runOptions.threads);
  const [source, target] = Array.from(segmentsByLanguage.values(), (group) => ({
    batches: group.map(({ vectors }) => vectors),
    documents: group.flatMap(({ documents }) => documents),
  }));
  const pairs = await runCancellableTask(runOptions.signal, (token) =>
    loadBinding().pairDocuments(space, source.batches, target.batches, token, getExecutionContext(runOptions.threads)),
  );
  for (const { vectors } of segments) vectors.dispose();
  return (pairs ?? [])
    .filter(({ confidence }) => confidence >= minConfidence)
    .map(({ first, second, confidence }) => ({
      sourceLang: langs[0],
      sourceId: source.documents[first].id,
      targetLang: langs[1],
      targetId: target.documents[second].id,
      weight: confidence,
    }));
}

/** Removes rare languages other than the two largest, because a few documents are always identified as a third one. */
function removeRareLanguages(segmentsByLanguage: Map<number, Segment[]>): void {
  const sizes = Array.from(segmentsByLanguage, ([language, segments]) => ({
    language,
    documentCount: sum(segments.map(({ documents }) => documents.length)),
  })).sort((first, second) => second.documentCount - first.documentCount);
  const totalCount = sum(sizes.map(({ documentCount }) => documentCount));
  for (const { language, documentCount } of sizes.slice(2)) {
    if (isRareLanguage(documentCount, totalCount, true)) segmentsByLanguage.delete(language);
  }
}
