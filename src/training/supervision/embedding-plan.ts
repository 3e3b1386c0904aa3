// Opens the source of word vectors, and selects the languages and the language pairs that it will serve.
import { CrosstopicError } from "../../core/errors.js";
import { formatList, formatOption } from "../../core/format.js";
import { areInSameGroup } from "../../core/math/groups.js";
import { findModelForLanguages } from "../../encoder/catalog.js";
import { usesWordVectors } from "../../encoder/options.js";
import type { WordVectorSource } from "../../encoder/source.js";
import { getEnglishName } from "../../input/languages/codes.js";
import type { Settings } from "../options.js";
import { listCorpusLanguages, type PreparedLanguage } from "../preprocessing/prepare.js";
import type { Supervision } from "./collect.js";
import { type LanguagePairSupervision, measureSuppliedSupervision } from "./language-pair.js";

/** Each language is paired only with this many of the largest, so that the cost is linear in the number of languages. */
const PIVOT_COUNT = 3;

export interface PlanSettings extends Settings {
  /** The only pairs of language codes to embed: those that an earlier plan accepted on more of the same corpus. */
  embeddedLangs?: string[][];
}

/** Disposing of the plan closes its source, and can be repeated. */
export interface EmbeddingPlan extends AsyncDisposable {
  source: WordVectorSource;
  pairs: LanguagePairSupervision[];
}

/**
 * Returns `undefined` if the run uses no word vectors. A language that the source does not know adds an error to
 * `problems`, or only a warning if it has other supervision.
 */
export async function planEmbedding(
  languages: PreparedLanguage[],
  supervision: Supervision,
  settings: PlanSettings,
): Promise<EmbeddingPlan | undefined> {
  const { languagePairs, problems, warnings } = supervision;
  if (!usesWordVectors(settings)) return undefined;
  if (languages.length === 1) {
    warnings.push({ message: "No word vectors are needed, because there is one language." });
    return undefined;
  }
  const langs = listCorpusLanguages(languages);
  const { openWordVectorSource } = await import("../../encoder/open.js");
  const resources = new AsyncDisposableStack();
  const source = resources.use(await openWordVectorSource(langs, settings));
  const trustsList = settings.verifyAlignment !== false || settings.wordVectors !== undefined;
  const isKnown = langs.map((lang) => !trustsList || source.listsLanguage(lang) !== false);

  const supervised = new Set(
    languagePairs.filter(measureSuppliedSupervision).flatMap(({ first, second }) => [first, second]),
  );
  const unknownLangs = langs.filter((_, index) => !isKnown[index]);
  if (unknownLangs.length > 0) {
    const error = createUnknownLanguageError(source, langs, unknownLangs, settings);
    supervision.unalignedError = error;
    const message = `${describeUnknownLanguages(source, unknownLangs)}, so only other supervision aligns it.`;
    if (langs.every((_, index) => isKnown[index] || supervised.has(index))) warnings.push({ message });
    else problems.push(error);
  }

  const countTokens = (index: number) => languages[index].documents.values.length;
  const pivots = [...langs.keys()]
    .filter((index) => isKnown[index])
    .sort((a, b) => countTokens(b) - countTokens(a))
    .slice(0, PIVOT_COUNT);
  const pairs = languagePairs.filter(({ first, second }) =>
    settings.embeddedLangs
      ? areInSameGroup(settings.embeddedLangs, langs[first], langs[second])
      : isKnown[first] && isKnown[second] && (pivots.includes(first) || pivots.includes(second)),
  );
  return { source, pairs, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

function describeUnknownLanguages({ name }: WordVectorSource, unknownLangs: string[]): string {
  const formatLanguage = (lang: string) => (getEnglishName(lang) ? `${getEnglishName(lang)} (${lang})` : `"${lang}"`);
  return `The word vectors of ${name} do not cover ${formatList(unknownLangs.map(formatLanguage))}`;
}

function createUnknownLanguageError(
  source: WordVectorSource,
  langs: string[],
  unknownLangs: string[],
  { wordVectors }: Settings,
): CrosstopicError {
  const model = findModelForLanguages(langs);
  const knownLangs = langs.filter((lang) => !unknownLangs.includes(lang));
  const remedies = [
    wordVectors && `add a file for each language to ${formatOption("wordVectors")}`,
    model
      ? `use ${formatOption("encoder", model.name)}`
      : `set ${formatOption("dictionary")}, since no recommended encoder knows them all`,
    knownLangs.length > 0 && `select ${formatOption("languages", knownLangs)}`,
  ];
  const hint = `To continue, ${remedies.filter(Boolean).join("; or ")}.`;
  return new CrosstopicError("BAD_ENCODER", `${describeUnknownLanguages(source, unknownLangs)}. ${hint}`);
}
