// Builds the sampler's input from a method and the supervision of each language pair.
import type { Language } from "../../core/binding.js";
import { yieldToEventLoop } from "../../core/cancellation.js";
import { checkLimit } from "../../core/limits.js";
import { getRowCount } from "../../core/math/sparse.js";
import { findMax } from "../../core/math/statistics.js";
import { computeTupleLengths } from "../../core/math/tuples.js";
import type { Method } from "../../model/options.js";
import { getTransfers, mayUseIdLinks } from "../method.js";
import type { Settings } from "../options.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import type { LanguagePairSupervision } from "../supervision/language-pair.js";
import type { SamplerInput } from "./transfers/transfer.js";

/** The number of documents to process between yields to the event loop. */
const YIELD_INTERVAL = 1 << 15;

export async function buildSamplerInput(
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
  method: Method,
  settings: Settings,
): Promise<SamplerInput> {
  const usesIdLinks = mayUseIdLinks({ ...settings, method });
  const tuples = await assignTuples(languages, usesIdLinks, settings.signal);
  const corpus = languages.map(
    ({ words, documents }, index): Language => ({ vocabularySize: words.length, documents, tuples: tuples[index] }),
  );
  checkLimit("tupleTokens", findMax(computeTupleLengths(corpus)), "The input");
  const input = { corpus, transfers: { softLinks: [], wordPairs: [] }, unlinkedCounts: new Map() };
  for (const transfer of getTransfers(method)) {
    await transfer.addToInput?.(input, { languages, languagePairs, usesIdLinks, settings });
  }
  return input;
}

/** Assigns tuple ids in order of first appearance. Documents share one if `usesIdLinks` and their ids are equal. */
async function assignTuples(
  languages: PreparedLanguage[],
  usesIdLinks: boolean,
  signal?: AbortSignal,
): Promise<Uint32Array[]> {
  const tupleById = new Map<string, number>();
  let tupleCount = 0;
  const createTuple = () => tupleCount++;
  const tuplesByLanguage: Uint32Array[] = [];
  for (const { documentIndexById, documents } of languages) {
    const ids = new Array<string | undefined>(getRowCount(documents));
    if (usesIdLinks) for (const [id, document] of documentIndexById) ids[document] = id;
    const tuples = new Uint32Array(ids.length);
    for (let document = 0; document < ids.length; document++) {
      if (document % YIELD_INTERVAL === 0) await yieldToEventLoop(signal);
      const id = ids[document];
      tuples[document] = id === undefined ? createTuple() : tupleById.getOrInsertComputed(id, createTuple);
    }
    tuplesByLanguage.push(tuples);
  }
  return tuplesByLanguage;
}
