// Induces translation tables between surface forms, for language model adaptation.
import { getExecutionContext, type SurfaceFormBitext, type SurfaceFormCorpus } from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import { findSpanningForest } from "../../core/math/groups.js";
import { sum } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import type { SurfaceFormLexicon, TableLanguages } from "../../model/surface-form-tables.js";
import type { LanguagePairSupervision } from "./language-pair.js";

/** The budget counts pairs of words that co-occur in a line or document. It costs a fraction of sampling time. */
const BUDGET_PER_TOKEN = 30;
/** This is about 150,000 sentence pairs. It bounds the memory use and the size of the model file. */
const MAX_BUDGET = 80_000_000;

interface LinkedCorpus {
  languages: { lang: string; surfaceFormCorpus?: SurfaceFormCorpus }[];
  languagePairs: Pick<LanguagePairSupervision, "first" | "second" | "trainingLinks" | "newLinks">[];
}

/** Disposes of each language's surface-form corpus as soon as the bitexts have been sampled from it. */
export async function induceSurfaceFormLexicons(
  corpus: LinkedCorpus,
  options: RunOptions,
): Promise<SurfaceFormLexicon[]> {
  const bitexts = await sampleBitexts(corpus, options).finally(() => {
    for (const { surfaceFormCorpus } of corpus.languages) surfaceFormCorpus?.dispose();
  });
  const lexicons: SurfaceFormLexicon[] = [];
  for (const { languages, bitext } of bitexts) {
    throwIfAborted(options.signal);
    const table = await bitext.induceTable(getExecutionContext(options.threads));
    lexicons.push({ languages, loadTable: () => table });
  }
  return lexicons;
}

/**
 * Samples only the pairs of a maximum spanning forest by link count, so that time and file size are linear in the
 * number of languages rather than quadratic.
 */
async function sampleBitexts({ languages, languagePairs }: LinkedCorpus, { threads, signal }: RunOptions) {
  const corpora = languages.flatMap(({ surfaceFormCorpus }) => surfaceFormCorpus ?? []);
  const linkedPairs = languagePairs.flatMap(({ first, second, trainingLinks, newLinks }) =>
    trainingLinks && newLinks ? { first, second, trainingLinks, newLinks } : [],
  );
  linkedPairs.sort((a, b) => b.trainingLinks.length - a.trainingLinks.length);
  const { spanning } = findSpanningForest(languages.length, linkedPairs);
  const totalBudget = Math.min(MAX_BUDGET, BUDGET_PER_TOKEN * sum(corpora.map(({ tokenCount }) => tokenCount)));
  const budget = Math.ceil(totalBudget / spanning.length);

  const bitexts: { languages: TableLanguages; bitext: SurfaceFormBitext }[] = [];
  for (const { first, second, trainingLinks, newLinks } of spanning) {
    if (newLinks.length === 0) continue;
    throwIfAborted(signal);
    const bitext = await corpora[first].sampleBitext(
      corpora[second],
      newLinks,
      Math.ceil((budget * newLinks.length) / trainingLinks.length),
      getExecutionContext(threads),
    );
    bitexts.push({ languages: [languages[first].lang, languages[second].lang], bitext });
  }
  return bitexts;
}
