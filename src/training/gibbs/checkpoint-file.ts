// The file format of a checkpoint, and its mapping to and from the in-memory types.
//
//   run                   JSON: the release, a hash of the input, and the options
//   state                 JSON: the sweep count, the priors and the sample count
//   topics/L              U16: the topic of each token of language L, sorted by word id within each document
//   sent/H/*              CSR: the outgoing counts of VOCLINK tree half H
//   sampleSums/L/*        CSR: the own word-topic counts of language L, summed over the samples
//   transferredSums/L/*   CSR: likewise, the counts that VOCLINK transfers to language L
//
// Version 1 has no `transferredSums`: its `sampleSums` include the transferred counts. The reference engine's
// `topics` are in text order, and words have other ids: see checkpoint-version-1.ts.
import * as v from "valibot";
import { type CsrMatrix, loadBinding, type Snapshot } from "../../core/binding.js";
import {
  CooMatrixBuilder,
  forEachEntry,
  getRowCount,
  mergeMatrices,
  sumRows,
  transposeMatrix,
} from "../../core/math/sparse.js";
import { integerInRange, opaqueRecord } from "../../core/schema.js";
import {
  Container,
  type FileFormat,
  type Section,
  toCsrSections,
  toJsonSection,
  writeContainer,
} from "../../io/container/container.js";
import { DIRICHLET_PRIOR } from "../../model/manifest-schema.js";
import type { Settings } from "../options.js";
import type { SamplerInput } from "./transfers/transfer.js";

const CHECKPOINT_FORMAT: FileFormat = { name: "checkpoint", version: 2 };

const STORED_RUN = v.object({
  version: v.string(),
  input: v.string(),
  options: opaqueRecord<Record<string, unknown>>(),
});

function createStateSchema(languageCount: number, { iterations, topics, samples }: Settings) {
  return v.object({
    sweeps: integerInRange(1, iterations),
    alpha: v.pipe(v.array(DIRICHLET_PRIOR), v.length(topics)),
    beta: v.pipe(v.array(DIRICHLET_PRIOR), v.length(languageCount)),
    samples: integerInRange(0, samples),
  });
}

type StoredRun = v.InferOutput<typeof STORED_RUN>;
type StoredState = v.InferOutput<ReturnType<typeof createStateSchema>>;

/** Identifies the run that a checkpoint belongs to. */
export interface RunIdentity {
  /** The release that wrote the checkpoint. */
  version: string;
  inputHash: string;
  options: Record<string, unknown>;
}

/** Sorts the topics of the reference engine, which are in text order. The native engine's are already sorted by word. */
export function hideWordOrder(snapshot: Snapshot, { corpus }: SamplerInput, { engine }: Settings): Snapshot {
  if (engine === "native") return snapshot;
  const sortTopics = (topics: Uint16Array, language: number) =>
    loadBinding().sortAssignments(corpus[language].documents, topics);
  return { ...snapshot, assignments: snapshot.assignments.map(sortTopics) };
}

export function writeCheckpoint(path: string, identity: RunIdentity, snapshot: Snapshot): Promise<void> {
  const run: StoredRun = { version: identity.version, input: identity.inputHash, options: identity.options };
  const { sweepCount, alpha, beta, sampleCount } = snapshot;
  const state: StoredState = { sweeps: sweepCount, alpha, beta, samples: sampleCount };
  return writeContainer(path, CHECKPOINT_FORMAT, {
    run: toJsonSection(run),
    state: toJsonSection(state),
    ...Object.fromEntries(snapshot.assignments.map((topics, language) => [`topics/${language}`, topics])),
    ...toCsrListSections("sent", snapshot.outgoingCounts),
    ...toCsrListSections("sampleSums", snapshot.sampleSums),
    ...toCsrListSections("transferredSums", snapshot.transferredSums),
  });
}

function toCsrListSections(name: string, matrices: CsrMatrix[]): Record<string, Section> {
  return Object.assign({}, ...matrices.map((matrix, index) => toCsrSections(`${name}/${index}`, matrix)));
}

export async function openCheckpoint(path: string): Promise<{ container: Container; identity: RunIdentity }> {
  const container = await Container.open(path, CHECKPOINT_FORMAT);
  const { version, input, options } = container.readJson("run", STORED_RUN);
  // Version 1 recorded the stop words. The input hash covers their effect.
  const { stopwords, ...recordedOptions } = options;
  return { container, identity: { version, inputHash: input, options: recordedOptions } };
}

/** Returns the number of sweeps in the state, which may be that of a run with any input and options. */
export function readSweepCount(container: Container): number {
  return container.readJson("state", v.object({ sweeps: integerInRange(1, Number.MAX_SAFE_INTEGER) })).sweeps;
}

/** Reads the snapshot and validates all of it against `input` and `settings`, because the engines do not. */
export function readSnapshot(container: Container, input: SamplerInput, settings: Settings): Snapshot {
  const { corpus } = input;
  const { topics: topicCount, iterations } = settings;
  const { sweeps, alpha, beta, samples } = container.readJson("state", createStateSchema(corpus.length, settings));
  container.check(
    "state",
    samples > 0 || sweeps < iterations,
    "has 0 samples after the last sweep, expected at least 1",
  );

  const assignments = corpus.map(({ documents }, language) => {
    const topics = container.readArray(`topics/${language}`, "U16", documents.values.length);
    container.checkBelow(`topics/${language}`, topics, topicCount, "topic");
    const needsTextOrder = settings.engine === "reference" && container.version > 1;
    return needsTextOrder ? loadBinding().unsortAssignments(documents, topics) : topics;
  });
  const outgoingCounts = listTreeHalves(input, settings).map(({ language, pathWords }, index) => {
    const counts = container.readCsr(`sent/${index}`, pathWords.length, topicCount);
    const problem = "has invalid counts, expected positive integers whose sum for a word is at most its frequency";
    container.check(
      `sent/${index}`,
      areValidOutgoingCounts(counts, pathWords, countWordTokens(input, language)),
      problem,
    );
    return counts;
  });
  const sampleState = readSamples(container, input, topicCount, samples);
  return { sweepCount: sweeps, alpha, beta, assignments, outgoingCounts, ...sampleState };
}

/**
 * Reads the sums of `sampleCount` samples. Those of a VOCLINK run in version 1 are discarded, because its own counts
 * cannot be recovered from them. The resumed run then averages the remaining samples.
 */
function readSamples(
  container: Container,
  { corpus, transfers }: SamplerInput,
  topicCount: number,
  sampleCount: number,
): Pick<Snapshot, "sampleSums" | "transferredSums" | "sampleCount"> {
  const isVersion1 = container.version === 1;
  if (sampleCount === 0 || (isVersion1 && transfers.wordPairs.length > 0)) {
    return { sampleSums: [], transferredSums: [], sampleCount: 0 };
  }
  const readSums = (name: string) =>
    corpus.map(({ vocabularySize }, language) => container.readCsr(`${name}/${language}`, vocabularySize, topicCount));
  const transferredSums = isVersion1
    ? corpus.map(({ vocabularySize }) => new CooMatrixBuilder().toCsr(vocabularySize))
    : readSums("transferredSums");
  return { sampleSums: readSums("sampleSums"), transferredSums, sampleCount };
}

/** One language's half of a VOCLINK tree. */
interface TreeHalf {
  language: number;
  /** The word of each path, which is a row of the outgoing counts. */
  pathWords: Uint32Array;
  /** The two words of each path, in the order in which they sort the paths. */
  keyColumns: { language: number; words: Uint32Array }[];
}

/**
 * Lists the tree halves in the order of `Snapshot.outgoingCounts`. The native engine sorts halves by language and paths
 * by word. The reference engine keeps both in the order of the word pairs.
 */
export function listTreeHalves({ corpus, transfers }: SamplerInput, { engine }: Settings): TreeHalf[] {
  const halves = transfers.wordPairs.flatMap(({ first, second, pairs }) => {
    const forward = listKeyColumns(pairs, first, second);
    const backward =
      engine === "native" && listKeyColumns(transposeMatrix(pairs, corpus[second].vocabularySize), second, first);
    return [
      { language: first, pathWords: forward[0].words, keyColumns: forward },
      { language: second, pathWords: backward ? backward[0].words : pairs.columns, keyColumns: backward || forward },
    ];
  });
  return engine === "native" ? halves.sort((a, b) => a.language - b.language) : halves;
}

/** Returns the row and the column of each entry of `pairs`. */
function listKeyColumns(pairs: CsrMatrix, rowLanguage: number, columnLanguage: number): TreeHalf["keyColumns"] {
  const { offsets, columns } = pairs;
  const rows = new Uint32Array(columns.length);
  for (let word = 0; word < getRowCount(pairs); word++) rows.fill(word, offsets[word], offsets[word + 1]);
  return [
    { language: rowLanguage, words: rows },
    { language: columnLanguage, words: columns },
  ];
}

/** Returns the number of tokens of each word of `language`, including the counts that a warm start adds. */
function countWordTokens({ corpus, transfers: { warmStart } }: SamplerInput, language: number): Float64Array {
  const { vocabularySize, documents } = corpus[language];
  const initCounts = [warmStart?.anchorCounts[language], warmStart?.carriedCounts[language]];
  const frequencies = sumRows(mergeMatrices(initCounts, vocabularySize, "sum"));
  for (const word of documents.values) frequencies[word]++;
  return frequencies;
}

/** Returns whether all `counts` are positive integers, and no word transfers more tokens than it has. */
function areValidOutgoingCounts(counts: CsrMatrix, pathWords: Uint32Array, wordFrequencies: Float64Array): boolean {
  const remainingCounts = wordFrequencies.slice();
  forEachEntry(counts, (path, _, count) => {
    remainingCounts[pathWords[path]] -= count;
  });
  return (
    counts.values.every((count) => Number.isInteger(count) && count > 0) && remainingCounts.every((count) => count >= 0)
  );
}
