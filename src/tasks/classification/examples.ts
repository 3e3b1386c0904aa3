// The training documents of a classifier: their vectors, and the examples among them.
import type { Examples, VectorBatch } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatCount, formatOption, formatValue } from "../../core/format.js";
import { toRaggedArray } from "../../core/math/sparse.js";
import type { RunOptions } from "../../core/run-options.js";
import type { Document, Documents } from "../../input/corpus/document.js";
import type { ModelData } from "../../model/data.js";
import { vectorizeDocuments } from "../vectorizer.js";

export interface VectorizedCorpus {
  batches: { language: number; vectors: VectorBatch }[];
  /** The documents in input order, except those set aside. A `row` is a position in the concatenation of `batches`. */
  documents: (Pick<Document, "id" | "lang" | "labels"> & { row: number })[];
}

export interface LabelledDocument {
  id?: string;
  lang: string;
  /** The row of the document in the feature matrix. */
  row: number;
  /** Indices into the label names. */
  labels: number[];
}

export interface Example extends LabelledDocument {
  /** A document shares its group with its copies and translations. */
  group: number;
}

export interface LabelledSet {
  /** The distinct labels, sorted. */
  labelNames: string[];
  multiLabel: boolean;
  documents: LabelledDocument[];
}

/** Vectorizes `documents` and discards their text. Stops after the input batch that reaches `maxDocumentCount`. */
export async function vectorizeCorpus(
  model: ModelData,
  documents: Documents,
  runOptions: RunOptions,
  maxDocumentCount = Number.POSITIVE_INFINITY,
): Promise<VectorizedCorpus> {
  const corpus: VectorizedCorpus = { batches: [], documents: [] };
  for await (const { entries, groups } of vectorizeDocuments(model, documents, runOptions)) {
    const offset = corpus.documents.length;
    const rows = new Uint32Array(entries.length);
    for (const [row, index] of groups.flatMap(({ indices }) => indices).entries()) rows[index] = offset + row;
    corpus.batches.push(...groups.map(({ language, output }) => ({ language, vectors: output })));
    corpus.documents.push(
      ...entries.flatMap(({ document: { id, lang, labels }, isSetAside }, index) =>
        isSetAside ? [] : { id, lang, labels, row: rows[index] },
      ),
    );
    if (corpus.documents.length >= maxDocumentCount) break;
  }
  return corpus;
}

/**
 * Returns the documents of `corpus` that have a label. If `requestedMultiLabel` is false, only the first label of each
 * is used. If it is undefined, it is true when any document has several labels.
 */
export function selectExamples({ documents }: VectorizedCorpus, requestedMultiLabel?: boolean): LabelledSet {
  const labelled = documents
    .map(({ id, lang, row, labels = [] }) => ({ id, lang, row, labels: [...new Set(labels)].filter(Boolean) }))
    .filter(({ labels }) => labels.length > 0);
  const multiLabel = requestedMultiLabel ?? labelled.some(({ labels }) => labels.length > 1);
  if (!multiLabel) for (const { labels } of labelled) labels.length = 1;

  const labelNames = [...new Set(labelled.flatMap(({ labels }) => labels))].sort();
  if (labelNames.length < 2) {
    const inputSummary = `${formatCount(documents.length, "example")} with ${formatCount(labelNames.length, "label")}`;
    const hint = `Put the labels in a "labels" column, or name their column with ${formatOption("labelColumn")}.`;
    throw new CrosstopicError(
      "BAD_INPUT",
      `A classifier needs at least two labels, but the input has ${inputSummary}. ${hint}`,
    );
  }
  const indexByName = new Map(labelNames.map((name, index) => [name, index]));
  const examples = labelled.map(({ labels, ...document }) => ({
    ...document,
    labels: labels.map((name) => indexByName.get(name) as number),
  }));
  return { labelNames, multiLabel, documents: examples };
}

/** Throws if all the examples of a label are among `emptyRows`, because that label could never be predicted. */
export function assertLabelsLearnable({ labelNames, documents }: LabelledSet, emptyRows: Set<number>): void {
  const learnable = new Set(documents.flatMap(({ row, labels }) => (emptyRows.has(row) ? [] : labels)));
  const unlearnable = labelNames.filter((_, index) => !learnable.has(index));
  if (unlearnable.length === 0) return;
  const others =
    unlearnable.length > 1 ? ` The same holds for ${formatCount(unlearnable.length - 1, "other label")}.` : "";
  const problem = `Cannot learn the label ${formatValue(unlearnable[0])}: no example of it has a word that the model knows.`;
  const hint = "Add examples, remove the label, or train the model on a corpus that includes these examples.";
  throw new CrosstopicError("BAD_INPUT", `${problem}${others} ${hint}`);
}

export function toNativeExamples(examples: Example[]): Examples {
  return {
    rows: Uint32Array.from(examples, ({ row }) => row),
    labels: toRaggedArray(examples.map(({ labels }) => labels)),
    groups: Uint32Array.from(examples, ({ group }) => group),
  };
}
