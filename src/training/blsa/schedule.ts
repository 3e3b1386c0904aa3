// The documents of each stage of bilingual LSA, and the order in which the languages are trained.
import seedrandom from "seedrandom";
import type { Language } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import { findNonEmptyRows, getRowLength } from "../../core/math/sparse.js";
import { argmax, sum } from "../../core/math/statistics.js";
import { toLanguageCode } from "../../input/languages/codes.js";
import type { Settings } from "../options.js";

export interface Schedule {
  /** Indexed by language. */
  splits: DocumentSplit[];
  /** The number of parallel tuples. Each is the seed of one cluster. */
  clusterCount: number;
  /** The index of the language that is trained first. */
  source: number;
  /** One for each other language, in the order of training. */
  bootstraps: Bootstrap[];
  /** Whether there is a final stage, which trains on unlinked documents too. */
  hasUnlinkedStage: boolean;
  totalTokenCount: number;
}

/** The non-empty documents of one language, divided into parallel seeds and unlinked documents. */
export interface DocumentSplit {
  seeds: Uint32Array;
  /** The cluster of each seed. */
  seedClusters: Uint32Array;
  seedTokenCount: number;
  unlinked: Uint32Array;
}

/** How a language other than the source obtains its topics. */
export interface Bootstrap {
  language: number;
  /** For each language that is trained earlier, the seeds that copy their topic weights from its documents. */
  pairings: { sourceLanguage: number; documents: Uint32Array; sourceDocuments: Uint32Array }[];
  /** The seeds that are linked only to languages that are trained later. */
  unpairedSeeds: Uint32Array;
}

/** Throws if the source language is unknown, or if parallel documents do not connect all the languages. */
export function createSchedule(langs: string[], corpus: Language[], settings: Settings): Schedule {
  const { splits, clusterCount } = splitDocuments(corpus, settings);
  const source = selectSourceLanguage(splits, langs, settings.source);
  return {
    splits,
    clusterCount,
    source,
    bootstraps: orderBootstraps(splits, langs, source),
    hasUnlinkedStage: settings.unlinked !== "ignore" && splits.some(({ unlinked }) => unlinked.length > 0),
    totalTokenCount: sum(corpus.map(({ documents }) => documents.values.length)),
  };
}

export function countDocumentTokens({ documents }: Language, documentIndices: Uint32Array): number {
  return documentIndices.reduce((total, document) => total + getRowLength(documents, document), 0);
}

function splitDocuments(corpus: Language[], settings: Settings): Pick<Schedule, "splits" | "clusterCount"> {
  const nonEmptyDocuments = corpus.map(({ documents }) => findNonEmptyRows(documents));
  const seedTuples = selectSeedTuples(corpus, nonEmptyDocuments, settings);
  const clusterByTuple = new Map(seedTuples.map((tuple, cluster) => [tuple, cluster]));
  const splits = corpus.map((language, index) => {
    const { tuples } = language;
    const seeds = nonEmptyDocuments[index].filter((document) => clusterByTuple.has(tuples[document]));
    return {
      seeds,
      seedClusters: seeds.map((document) => clusterByTuple.get(tuples[document]) as number),
      seedTokenCount: countDocumentTokens(language, seeds),
      unlinked: nonEmptyDocuments[index].filter((document) => !clusterByTuple.has(tuples[document])),
    };
  });
  return { splits, clusterCount: seedTuples.length };
}

/** Returns a random `parallelShare` of the tuples that link documents, or every tuple of a monolingual corpus. */
function selectSeedTuples(corpus: Language[], nonEmptyDocuments: Uint32Array[], settings: Settings): number[] {
  const tupleSizes = new Map<number, number>();
  for (const [language, { tuples }] of corpus.entries()) {
    for (const document of nonEmptyDocuments[language]) {
      tupleSizes.set(tuples[document], (tupleSizes.get(tuples[document]) ?? 0) + 1);
    }
  }
  if (corpus.length === 1) return [...tupleSizes.keys()];
  const parallelTuples = [...tupleSizes.keys()].filter((tuple) => tupleSizes.get(tuple) !== 1);
  const sampleSize = Math.max(1, Math.round(settings.parallelShare * parallelTuples.length));
  return sampleInOrder(parallelTuples, sampleSize, settings.seed);
}

/** Selection sampling: returns `sampleSize` of the `values`, in their original order. */
function sampleInOrder(values: number[], sampleSize: number, seed: number): number[] {
  const random = seedrandom.alea(String(seed));
  const sample: number[] = [];
  for (const [index, value] of values.entries()) {
    if (random() * (values.length - index) < sampleSize - sample.length) sample.push(value);
  }
  return sample;
}

/** Returns the index of `requestedName`, or by default of the first language with the most seeds. */
function selectSourceLanguage(splits: DocumentSplit[], langs: string[], requestedName?: string): number {
  if (requestedName === undefined) return argmax(splits.map(({ seeds }) => seeds.length));
  const lang = toLanguageCode(requestedName) ?? requestedName;
  if (langs.includes(lang)) return langs.indexOf(lang);
  const message = `The source language ${formatValue(lang)} is not in the input. Use one of: ${langs.join(", ")}.`;
  throw new CrosstopicError("UNKNOWN_LANGUAGE", message);
}

/** For each cluster, its seed in the first language to be trained that has one. */
type TrainedSeeds = Map<number, { language: number; document: number }>;

/** Orders the languages greedily: the next is always the one with the most links to those before it. */
function orderBootstraps(splits: DocumentSplit[], langs: string[], source: number): Bootstrap[] {
  const trainedSeeds: TrainedSeeds = new Map();
  const trainedLanguages: number[] = [];
  const markTrained = (language: number) => {
    const { seeds, seedClusters } = splits[language];
    for (const [index, document] of seeds.entries())
      trainedSeeds.getOrInsert(seedClusters[index], { language, document });
    trainedLanguages.push(language);
  };

  markTrained(source);
  const bootstraps: Bootstrap[] = [];
  while (trainedLanguages.length < splits.length) {
    const linkCounts = splits.map(({ seedClusters }, language) =>
      trainedLanguages.includes(language) ? 0 : seedClusters.filter((cluster) => trainedSeeds.has(cluster)).length,
    );
    const language = argmax(linkCounts);
    if (linkCounts[language] === 0) throw createDisconnectedError(langs, trainedLanguages);
    bootstraps.push({ language, ...pairSeeds(splits[language], trainedLanguages, trainedSeeds) });
    markTrained(language);
  }
  return bootstraps;
}

function pairSeeds(
  { seeds, seedClusters }: DocumentSplit,
  trainedLanguages: number[],
  trainedSeeds: TrainedSeeds,
): Omit<Bootstrap, "language"> {
  const partners = Array.from(seedClusters, (cluster) => trainedSeeds.get(cluster));
  const pairings = trainedLanguages.map((sourceLanguage) => ({
    sourceLanguage,
    documents: seeds.filter((_, index) => partners[index]?.language === sourceLanguage),
    sourceDocuments: Uint32Array.from(
      partners.flatMap((partner) => (partner?.language === sourceLanguage ? partner.document : [])),
    ),
  }));
  return { pairings, unpairedSeeds: seeds.filter((_, index) => partners[index] === undefined) };
}

function createDisconnectedError(langs: string[], connectedLanguages: number[]): CrosstopicError {
  const connected = langs.filter((_, index) => connectedLanguages.includes(index)).join("+");
  const disconnected = langs.filter((_, index) => !connectedLanguages.includes(index)).join("+");
  const problem = `blsa needs parallel documents, and none link ${connected} to ${disconnected}.`;
  const options = `${formatOption("links")} and ${formatOption("parallelShare")}`;
  return new CrosstopicError("NO_BRIDGE", `${problem} Give translations the same id, and check ${options}.`);
}
