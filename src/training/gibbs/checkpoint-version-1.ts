// Version 1 checkpoints number the words with equal counts in order of first occurrence, and not in byte order.
// This module converts the sampler's input to those ids, and a snapshot back from them.
import { type CsrMatrix, type Language, loadBinding, type RaggedArray, type Snapshot } from "../../core/binding.js";
import {
  CooMatrixBuilder,
  forEachEntry,
  getRow,
  getRowCount,
  remapIds,
  toRaggedArray,
} from "../../core/math/sparse.js";
import type { Settings } from "../options.js";
import { listTreeHalves } from "./checkpoint-file.js";
import type { SamplerInput } from "./transfers/transfer.js";

export interface Version1Run {
  /** The input, with the word ids of version 1. */
  input: SamplerInput;
  /** Converts a snapshot of that input to the current word ids. */
  convertSnapshot(snapshot: Snapshot): Snapshot;
}

export function toVersion1Run(currentInput: SamplerInput, settings: Settings): Version1Run {
  const { corpus, transfers } = currentInput;
  const oldIds = corpus.map(({ documents, vocabularySize }) => loadBinding().rankWords(documents, vocabularySize));
  const wordPairs = transfers.wordPairs.map(({ first, second, pairs }) => ({
    first,
    second,
    pairs: permuteMatrix(pairs, oldIds[first], oldIds[second]),
  }));
  const input = {
    ...currentInput,
    corpus: corpus.map((language, index) => ({ ...language, documents: remapIds(language.documents, oldIds[index]) })),
    transfers: { ...transfers, wordPairs },
  };
  const convertSnapshot = (snapshot: Snapshot): Snapshot => ({
    ...snapshot,
    assignments: snapshot.assignments.map((topics, language) => {
      if (settings.engine === "reference") return topics;
      const topicsInTextOrder = loadBinding().unsortAssignments(sortByTuple(input.corpus[language]), topics);
      return loadBinding().sortAssignments(sortByTuple(corpus[language]), topicsInTextOrder);
    }),
    sampleSums: snapshot.sampleSums.map((sums, language) => permuteMatrix(sums, sortIndices(oldIds[language]))),
    outgoingCounts: listTreeHalves(currentInput, settings).map(({ keyColumns }, half) => {
      const [major, minor] = keyColumns.map(({ language, words }) => words.map((word) => oldIds[language][word]));
      return permuteMatrix(snapshot.outgoingCounts[half], sortIndices(major, minor));
    }),
  });
  return { input, convertSnapshot };
}

/** Returns the documents in the order of a native snapshot. */
function sortByTuple({ documents, tuples }: Language): RaggedArray {
  return toRaggedArray(Array.from(sortIndices(tuples), (document) => getRow(documents, document)));
}

/** Returns the indices in ascending order of `keys`, and then of `secondaryKeys`. */
function sortIndices(keys: Int32Array | Uint32Array, secondaryKeys = keys): Int32Array {
  return Int32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b] || secondaryKeys[a] - secondaryKeys[b]);
}

/** Moves row `i` to `newRows[i]`, and column `j` to `newColumns[j]`. */
function permuteMatrix(matrix: CsrMatrix, newRows: Int32Array, newColumns?: Int32Array): CsrMatrix {
  const builder = new CooMatrixBuilder();
  forEachEntry(matrix, (row, column, value) => builder.add(newRows[row], newColumns?.[column] ?? column, value));
  return builder.toCsr(getRowCount(matrix));
}
