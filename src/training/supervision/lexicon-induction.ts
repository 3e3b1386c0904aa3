// Induces a lexicon from supplied and mined links.
// crates/lexicon/src/induction.rs has the loop that alternates word alignment with link mining.
import { getExecutionContext, loadBinding } from "../../core/binding.js";
import { formatOption } from "../../core/format.js";
import { mergeMatrices } from "../../core/math/sparse.js";
import { requireMemory } from "../../core/memory.js";
import { runCancellableTask } from "../../core/native-task.js";
import type { TrainOptions } from "../options.js";
import { countTokens, type PreparedLanguage } from "../preprocessing/prepare.js";
import type { LanguagePairSupervision } from "./language-pair.js";
import { getWordPairSources } from "./word-pairs.js";

/** The budget counts pairs of terms that co-occur in a link. These limits keep it to a fraction of sampling time. */
const BUDGET_PER_TOKEN = 100;
const MIN_BUDGET = 20_000_000;
const MAX_BUDGET = 200_000_000;

/** These estimate the peak memory for one language pair, which `MAX_BUDGET` bounds. */
const BASE_BYTES = 16e6;
const BYTES_PER_TOKEN = 25;
const MAX_BYTES = 300e6;

export interface LexiconInductionOptions {
  /** Whether documents with the same id are translations. */
  usesIdLinks: boolean;
  /** Whether to search for translations among the unlinked documents. */
  minesLinks: boolean;
}

/** Sets `inducedLexicon`, `trainingLinks`, `newLinks` and `minedLinks` of each pair. It extends an inherited lexicon. */
export async function induceLexicons(
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
  options: LexiconInductionOptions,
  settings: TrainOptions,
): Promise<void> {
  const totalBudget = Math.min(MAX_BUDGET, Math.max(MIN_BUDGET, BUDGET_PER_TOKEN * countTokens(languages)));
  const budget = Math.ceil(totalBudget / (languages.length - 1));
  for (const pair of languagePairs) {
    await induceLexicon(pair, languages[pair.first], languages[pair.second], { ...options, budget }, settings);
  }
}

async function induceLexicon(
  pair: LanguagePairSupervision,
  first: PreparedLanguage,
  second: PreparedLanguage,
  { usesIdLinks, minesLinks, budget }: LexiconInductionOptions & { budget: number },
  { threads, signal }: TrainOptions,
): Promise<void> {
  requireMemory(
    Math.min(MAX_BYTES, BASE_BYTES + BYTES_PER_TOKEN * countTokens([first, second])),
    `Learning the lexicon of ${first.lang} and ${second.lang}`,
    `Use ${formatOption("learnLexicon", false)} or a sample of the documents, or give the program more memory.`,
  );
  const idLinks = usesIdLinks ? pair.idLinks : new Uint32Array();
  if (idLinks.length === 0 && !pair.documentLinks && !minesLinks) return;
  const input = {
    first: first.terms.documents,
    second: second.terms.documents,
    wordPairs: getWordPairSources(pair, first, second),
    isKnown: pair.inheritance?.isKnown ?? [],
    idLinks,
    documentLinks: pair.documentLinks,
    minesLinks,
    budget,
  };
  const context = getExecutionContext(threads);
  const lexicon = await runCancellableTask(signal, (token) => loadBinding().induceLexicon(input, token, context));
  if (!lexicon) return;
  pair.inducedLexicon = pair.inheritance
    ? mergeMatrices([pair.inducedLexicon, lexicon.pairs], first.terms.words.length, pair.inheritance.mergeRule)
    : lexicon.pairs;
  pair.newLinks = lexicon.newLinks;
  pair.trainingLinks = lexicon.links;
  pair.minedLinks = { count: lexicon.minedLinkCount, firstRoundCount: lexicon.firstRoundLinkCount };
}
