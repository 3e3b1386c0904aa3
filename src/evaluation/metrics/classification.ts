// Cross-language classification: a classifier learns from topics in one language, and is scored in others.
import { getRowLength } from "../../core/math/sparse.js";
import type { RunOptions } from "../../core/run-options.js";
import { ROW_NUMBER_ID } from "../../input/corpus/document.js";
import type { ModelData } from "../../model/data.js";
import { LinearClassifier } from "../../tasks/classification/classifier.js";
import { fitClassifier } from "../../tasks/classification/fit.js";
import { computeMicroF1 } from "../../tasks/classification/scores.js";
import { TokenizedDocuments } from "../../tasks/tokenized-documents.js";
import type { EncodedSubset } from "../encoded-subset.js";
import { type DocumentReference, filterDocuments, type Subset } from "../subset.js";

function hasLabel({ labels = [] }: DocumentReference): boolean {
  return labels.some(Boolean);
}

export function selectLabelledDocuments(subset: Subset): Subset {
  return filterDocuments(subset, hasLabel);
}

/**
 * Trains a classifier on the topic proportions of `examples`, and resolves to its micro-F1 on each of `tests`. As in
 * Hao and Paul, labels are not balanced and the classifier does not self-train.
 */
export async function computeTransferF1(
  model: ModelData,
  examples: Subset,
  tests: Subset[],
  multiLabel: boolean | undefined,
  runOptions: RunOptions,
): Promise<number[]> {
  const data = await fitClassifier(model, new TokenizedDocuments(examples), {
    ...runOptions,
    features: "topics",
    balance: false,
    multiLabel,
  });
  const classifier = new LinearClassifier(model, data);
  const scores: number[] = [];
  for (const test of tests) {
    const expected = test.documents.map(({ labels = [] }) => {
      const distinctLabels = [...new Set(labels)].filter(Boolean);
      return classifier.summary.multiLabel ? distinctLabels : distinctLabels.slice(0, 1);
    });
    const predicted = (await classifier.classify(new TokenizedDocuments(test), runOptions)).map(({ labels }) => labels);
    scores.push(computeMicroF1(expected, predicted));
  }
  return scores;
}

/**
 * Returns the number of documents of `test` that are translations of the examples in `sourceLang`.
 *
 * `exampleCorpus` and `testCorpus` are the complete inputs, in all languages. If either contains both a document and
 * its translation, content hashes decide. Otherwise equal ids decide, unless they may be row numbers.
 */
export function countTranslatedExamples(
  exampleCorpus: EncodedSubset[],
  testCorpus: EncodedSubset[],
  sourceLang: string,
  test: Subset,
): number {
  const examples = listHashedDocuments(exampleCorpus, sourceLang).filter(hasLabel);
  const exampleIds = new Set<string | undefined>(examples.flatMap(({ id }) => id ?? []));
  const exampleHashes = new Set(examples.map(({ hash }) => hash));
  const translationHashes = new Set(
    listHashedDocuments(exampleCorpus, test.lang).flatMap(({ id, hash }) => (exampleIds.has(id) ? hash : [])),
  );
  const sourceHashById = new Map(listHashedDocuments(testCorpus, sourceLang).map(({ id, hash }) => [id, hash]));

  const isTranslatedExample = ({ id, hash }: HashedDocument) => {
    if (translationHashes.has(hash)) return true;
    if (id === undefined) return false;
    const sourceHash = sourceHashById.get(id);
    return sourceHash === undefined ? exampleIds.has(id) && !ROW_NUMBER_ID.test(id) : exampleHashes.has(sourceHash);
  };
  const testRows = new Set(test.documents.map(({ row }) => row));
  const testDocuments = listHashedDocuments(testCorpus, test.lang).filter(({ row }) => testRows.has(row));
  return testDocuments.filter(isTranslatedExample).length;
}

type HashedDocument = DocumentReference & { hash: number };

/** Returns the documents in `lang` that have a word in the vocabulary. All other documents have the same hash. */
function listHashedDocuments(corpus: EncodedSubset[], lang: string): HashedDocument[] {
  const subset = corpus.find((subset) => subset.lang === lang);
  if (!subset) return [];
  return subset.documents.flatMap((document, index) =>
    getRowLength(subset.wordIds, index) > 0 ? { ...document, hash: subset.hashes[index] } : [],
  );
}
