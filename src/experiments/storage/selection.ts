// Resolves a `Selection` to the documents that it names.
import { CrosstopicError } from "../../core/errors.js";
import { formatCount } from "../../core/format.js";
import { memoize } from "../../core/memoize.js";
import {
  computeShuffleKey,
  findLinkedIndices,
  replaceDocuments,
  type Subset,
  selectDocuments,
} from "../../evaluation/subset.js";
import type { Selection } from "../job.js";
import type { ExperimentDirectory } from "./directory.js";

/** Resolves to all documents of each language of `selection`, in input order. */
export function loadAllDocuments(directory: ExperimentDirectory, { tokenKeys }: Selection): Promise<Subset[]> {
  return Promise.all(
    Object.entries(tokenKeys).map(async ([lang, key]) => findLanguage(await directory.loadTokens(key), lang)),
  );
}

/** Resolves to the selected documents of each language. In a linked selection, translations have equal indices. */
export async function loadSelection(directory: ExperimentDirectory, selection: Selection): Promise<Subset[]> {
  const { linked = true, skip = 0, take, labels } = selection;
  const shuffled = (await loadAllDocuments(directory, selection)).map((subset) => shuffleDocuments(subset));
  const candidates = linked
    ? findLinkedIndices(shuffled[0], shuffled[1]).map((indices, index) => selectDocuments(shuffled[index], indices))
    : shuffled;
  const requiredCount = skip + (take ?? 1);
  return candidates.map((subset) => {
    const { length } = subset.documents;
    if (length < requiredCount) {
      const unit = linked ? `linked ${candidates.map(({ lang }) => lang).join("-")} pair` : `"${subset.lang}" document`;
      const hint = length > 0 ? 'Lower "skip" or "take".' : 'If it has no links, give it "linked": false.';
      const message = `The set has ${formatCount(length, unit)}, and needs ${requiredCount}. ${hint}`;
      throw new CrosstopicError("BAD_INPUT", message);
    }
    const selected = replaceDocuments(subset, subset.documents.slice(skip, take && skip + take));
    return labels ? renameLabels(selected, new Map(Object.entries(labels))) : selected;
  });
}

function findLanguage(subsets: Subset[], lang: string): Subset {
  const subset = subsets.find((subset) => subset.lang === lang);
  if (subset) return subset;
  const langs = subsets.map((subset) => subset.lang).join(", ");
  throw new CrosstopicError("UNKNOWN_LANGUAGE", `The set has no "${lang}" document. It has: ${langs}.`);
}

/** Files are often sorted by subject, so their first documents would be a biased sample. */
const shuffleDocuments = memoize((subset: Subset): Subset => {
  const keys = subset.documents.map(computeShuffleKey);
  const order = [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : 1));
  return selectDocuments(subset, order);
});

/** Drops the labels that are not in `newNames`, and then the documents that have no label. */
function renameLabels(subset: Subset, newNames: Map<string, string>): Subset {
  const documents = subset.documents.flatMap((document) => {
    const labels = document.labels?.flatMap((label) => newNames.get(label) ?? []) ?? [];
    return labels.length > 0 ? { ...document, labels } : [];
  });
  return replaceDocuments(subset, documents);
}
