// The errors and warnings about supervision that is false, untested or insufficient.
import { CrosstopicError } from "../core/errors.js";
import { formatBytes, formatCount, formatList, formatOption, formatRetry } from "../core/format.js";
import { areInSameGroup, groupByJsonKey } from "../core/math/groups.js";
import type { Warning } from "../core/warnings.js";
import { BROADEST_MODEL, findModelForLanguages } from "../encoder/catalog.js";
import { usesWordVectors } from "../encoder/options.js";
import type { Documents } from "../input/corpus/document.js";
import { formatShellArguments } from "../input/corpus/shell-arguments.js";
import type { AlignedGroups } from "./aligned-groups.js";
import type { Settings } from "./options.js";
import { listCorpusLanguages, type PreparedLanguage } from "./preprocessing/prepare.js";
import { type LanguagePairSupervision, SUPPLIED_KINDS, type SuppliedKind } from "./supervision/language-pair.js";

/** Supervision that the user supplied, and that failed its test. */
export interface SupervisionFailure {
  kind: SuppliedKind;
  cause: string;
}

interface PlannedAlignment extends AlignedGroups {
  languages: PreparedLanguage[];
  languagePairs: LanguagePairSupervision[];
}

/** Lists each cause once. A composed dictionary has the cause of its rejected part. */
export function listSupervisionFailures(languagePairs: LanguagePairSupervision[]): SupervisionFailure[] {
  const failures = languagePairs.flatMap(({ validations }) =>
    SUPPLIED_KINDS.flatMap((kind) => {
      const cause = validations[kind]?.cause;
      return cause ? { kind, cause } : [];
    }),
  );
  return groupByJsonKey(failures, (failure) => failure).map(([failure]) => failure);
}

export function createFalseSupervisionError({ kind, cause }: SupervisionFailure): CrosstopicError {
  const remedies = {
    ids: `Use ${formatOption("links", "none")} to ignore the ids`,
    documentLinks: `Correct ${formatOption("documentLinks")} or omit it`,
    dictionary: "Check that each row holds a word and its translation, in these languages",
  };
  const hint = `${remedies[kind]}. If you are sure of them, ${formatOption("verifyAlignment", false)} skips this test.`;
  return new CrosstopicError(kind === "dictionary" ? "BAD_DICTIONARY" : "FALSE_LINKS", `${cause} ${hint}`);
}

/** Returns an error if word vectors were rejected for two languages that nothing else aligns. */
export function createEmbeddingError({
  languages,
  languagePairs,
  aligned,
}: PlannedAlignment): CrosstopicError | undefined {
  const [cause] = languagePairs
    .filter(({ first, second }) => !areInSameGroup(aligned, languages[first].lang, languages[second].lang))
    .flatMap(({ validations }) => validations.embedding?.cause ?? []);
  if (!cause) return undefined;
  const sentences = [
    cause,
    "Either the vectors do not align these languages, or their documents have few subjects in common.",
    `Try ${formatOption("encoder", BROADEST_MODEL)} or a dictionary. ${formatOption("verifyAlignment", false)} skips this test.`,
  ];
  return new CrosstopicError("BAD_ENCODER", sentences.join(" "));
}

export function listAlignmentWarnings(plan: PlannedAlignment, { verifyAlignment }: Settings): Warning[] {
  const { languagePairs, unverified } = plan;
  const warnings = [
    ...listSupervisionFailures(languagePairs).map(({ cause }) => cause),
    ...languagePairs.flatMap(({ validations }) => validations.embedding?.cause ?? []),
    ...describeDoubtfulIds(plan),
  ].map((message) => ({ message }));
  if (unverified.length === 0) return warnings;
  const pairNames = unverified.map((codes) => codes.join("-")).join(", ");
  const reason = verifyAlignment === false ? "its test was skipped" : "the corpus has too little evidence to test it";
  return [...warnings, { message: `The alignment of ${pairNames} is unverified: ${reason}.` }];
}

/** Too few ids to reject may be row numbers. Other, trusted supervision would hide that they are unverified. */
function describeDoubtfulIds({ languages, languagePairs }: PlannedAlignment): string[] {
  const pairNames = languagePairs
    .filter(
      ({ validations: { ids, dictionary, embedding } }) =>
        ids?.verdict === "unverified" && [dictionary?.verdict, embedding?.verdict].includes("trusted"),
    )
    .map(({ first, second }) => `${languages[first].lang}-${languages[second].lang}`);
  if (pairNames.length === 0) return [];
  return [
    `The ${pairNames.join(", ")} documents with equal ids are linked, but were not shown to be related. If the ids are row numbers, ignore or remove them.`,
  ];
}

export function createUnalignedError(
  plan: PlannedAlignment,
  documents: Documents,
  settings: Settings,
): CrosstopicError {
  const groups = formatList(plan.aligned.map((group) => group.join("+")));
  const insufficientSupervision = describeInsufficientSupervision(plan).slice(0, 2);
  const detail = insufficientSupervision.length > 0 ? ` (${insufficientSupervision.join("; ")})` : "";
  const lines = [
    `No cross-language supervision aligns ${groups}${detail}, so their topics would not match.`,
    formatEncoderHint(listCorpusLanguages(plan.languages), settings),
    `You can give translations the same id, set ${formatOption("dictionary")}, or use ${formatOption("method", "lda")} for separate topics.`,
    `To make a dictionary with any translation service, run:\n  ${formatWordsToTranslateCommand(documents, settings)}`,
  ];
  return new CrosstopicError("NO_BRIDGE", lines.filter(Boolean).join("\n"));
}

function formatEncoderHint(langs: string[], settings: Settings): string | undefined {
  const model = findModelForLanguages(langs);
  if (usesWordVectors(settings) || !model) return undefined;
  return `To align them with a multilingual encoder (one download of ${formatBytes(model.downloadBytes)}), ${formatRetry("encoder")}`;
}

/** Describes the supervision that exists between unaligned languages, but is below the thresholds. */
function describeInsufficientSupervision({ languages, languagePairs, aligned }: PlannedAlignment): string[] {
  const descriptions: string[] = [];
  for (const { first, second, idLinks, dictionary } of languagePairs) {
    const [firstLang, secondLang] = [languages[first].lang, languages[second].lang];
    if (areInSameGroup(aligned, firstLang, secondLang)) continue;
    const pairName = `${firstLang} and ${secondLang}`;
    if (idLinks.length > 0) descriptions.push(`${pairName} share only ${formatCount(idLinks.length / 2, "id")}`);
    if (dictionary) {
      const percentage = (100 * Math.min(...dictionary.coverage)).toFixed(1);
      descriptions.push(`the dictionary of ${pairName} covers only ${percentage}% of the text`);
    }
  }
  return descriptions;
}

/** Returns a shell command over the same inputs. It has flags even when the library reports it. */
function formatWordsToTranslateCommand(documents: Documents, { links, dictionary = [] }: Settings): string {
  const dictionaryFlags = [dictionary]
    .flat(2)
    .flatMap(({ name, languages }) => (name ? ["--dictionary", `${languages.join(":")}=${name}`] : []));
  const flags = [...(links ? ["--links", links] : []), ...dictionaryFlags, "--words-to-translate", "words.csv"];
  return `crosstopic check ${formatShellArguments(documents, flags)}`;
}
