// Creating, selecting from and splitting subsets of tokenized documents.
import { hash } from "node:crypto";
import { sum } from "../core/math/statistics.js";
import type { Documents } from "../input/corpus/document.js";
import { resolveTextVersion } from "../model/text-rules.js";
import type { DocumentReference, Subset } from "../tasks/tokenized-documents.js";
import { type TokenizedLanguage, type TokenizeOptions, tokenizeCorpus } from "../training/preprocessing/tokenize.js";

export type { DocumentReference, Subset };

/**
 * Tokenizes `documents`, and returns one subset for each language, with all its documents in input order.
 * `onLanguage` may read the native tokens of each language before they are freed.
 */
export async function tokenizeSubsets(
  documents: Documents,
  options: Omit<TokenizeOptions, "requireEqualLineCounts">,
  onLanguage?: (language: TokenizedLanguage) => Promise<unknown>,
): Promise<Subset[]> {
  const documentsByLang = new Map<string, DocumentReference[]>();
  const languages = await tokenizeCorpus(
    documents,
    { ...options, requireEqualLineCounts: options.links !== "none" },
    (entries) => {
      for (const { id, lang, labels } of entries.map(({ document }) => document)) {
        const references = documentsByLang.getOrInsertComputed(lang, () => []);
        references.push({ row: references.length, id, labels });
      }
    },
  );
  try {
    const subsets: Subset[] = [];
    const textVersion = resolveTextVersion(options);
    for (const language of languages) {
      await onLanguage?.(language);
      const { lang, pretokenized = false } = language;
      const list = await language.tokens.listTokens();
      const table = { pretokenized, textVersion, surfaceForms: list.distinctTokens, tokens: list.documents };
      subsets.push({ lang, table, documents: documentsByLang.get(lang) ?? [] });
    }
    return subsets;
  } finally {
    for (const { tokens } of languages) tokens.dispose();
  }
}

export function countDocuments(subsets: Subset[]): number {
  return sum(subsets.map(({ documents }) => documents.length));
}

/** Returns the subset of the same table that consists of `documents`. */
export function replaceDocuments({ lang, table }: Subset, documents: DocumentReference[]): Subset {
  return { lang, table, documents };
}

export function filterDocuments(subset: Subset, predicate: (document: DocumentReference) => unknown): Subset {
  return replaceDocuments(subset, subset.documents.filter(predicate));
}

export function selectDocuments(subset: Subset, indices: number[]): Subset {
  const documents = indices.map((index) => subset.documents[index]);
  return replaceDocuments(subset, documents);
}

/** Returns `subset` without ids, so that none of its documents is linked. */
export function removeIds(subset: Subset): Subset {
  const documents = subset.documents.map(({ row, labels }) => ({ row, labels }));
  return replaceDocuments(subset, documents);
}

/** Returns two parallel lists: the indices in `first` and in `second` of the documents with equal ids. */
export function findLinkedIndices(first: Subset, second: Subset): [number[], number[]] {
  const secondIndexById = new Map(second.documents.map(({ id }, index) => [id, index]));
  const [firstIndices, secondIndices]: number[][] = [[], []];
  for (const [firstIndex, { id }] of first.documents.entries()) {
    const secondIndex = secondIndexById.get(id);
    if (id === undefined || secondIndex === undefined) continue;
    firstIndices.push(firstIndex);
    secondIndices.push(secondIndex);
  }
  return [firstIndices, secondIndices];
}

/** Returns the MD5 digest of the id: a pseudorandom sort key that is reproducible, and equal for translations. */
export function computeShuffleKey({ id, row }: DocumentReference): string {
  return hash("md5", id ?? String(row));
}

/** Holds out about `heldOutFraction` of the documents. A document and its translations are never separated. */
export function splitSubsets(subsets: Subset[], heldOutFraction: number): { training: Subset[]; heldOut: Subset[] } {
  const isHeldOut = (document: DocumentReference) =>
    Number.parseInt(computeShuffleKey(document).slice(0, 8), 16) < heldOutFraction * 2 ** 32;
  return {
    training: subsets.map((subset) => filterDocuments(subset, (document) => !isHeldOut(document))),
    heldOut: subsets.map((subset) => filterDocuments(subset, isHeldOut)),
  };
}
