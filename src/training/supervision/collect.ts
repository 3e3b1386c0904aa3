// Collects the supervision that the user supplied: ids, document links and dictionaries.
import { getExecutionContext } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { listPairs } from "../../core/math/groups.js";
import type { Warning } from "../../core/warnings.js";
import { requireLanguageCode } from "../../input/languages/codes.js";
import type { Dictionary } from "../../input/resources/dictionary/index.js";
import type { LanguageCounts } from "../../model/summary.js";
import type { TrainOptions } from "../options.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import { addDictionaries } from "./dictionaries.js";
import { explainUnusedDictionary, formatDictionaryName, validateDictionaries } from "./dictionary-validation.js";
import { addDocumentLinks } from "./document-links.js";
import { findIdLinks } from "./id-links.js";
import type { LanguagePairSupervision } from "./language-pair.js";

export interface Supervision {
  /** This has an item for every pair of languages, even if the pair has no supervision. */
  languagePairs: LanguagePairSupervision[];
  /** The errors that prevent training. */
  problems: CrosstopicError[];
  warnings: Warning[];
  /** The error to report if a language stays unaligned, where a more specific cause than missing supervision is known. */
  unalignedError?: CrosstopicError;
}

/** Supervision for what was set aside is unused, but not an error. */
export async function collectSupervision(
  languages: PreparedLanguage[],
  settings: TrainOptions,
  languageCounts: LanguageCounts,
): Promise<Supervision> {
  const context = getExecutionContext(settings.threads);
  const languagePairs = listPairs([...languages.keys()]).map(
    ([first, second]): LanguagePairSupervision => ({
      first,
      second,
      idLinks: settings.links === "none" ? new Uint32Array() : findIdLinks(languages[first], languages[second]),
      validations: {},
    }),
  );
  const { documentLinks } = settings;
  const warnings = documentLinks ? addDocumentLinks(languages, languagePairs, documentLinks, languageCounts) : [];

  const dictionaries = [settings.dictionary ?? []].flat(2).map(normalizeLanguageCodes);
  const problems = await validateDictionaries(languages, dictionaries, context);
  await addDictionaries(languages, languagePairs, dictionaries, context);

  const unused = dictionaries.flatMap((dictionary): Warning[] => {
    const explain = (subject: Dictionary) => explainUnusedDictionary(subject, languages, languagePairs);
    const message = explain(dictionary);
    return message ? [{ message, storedMessage: explain({ ...dictionary, name: undefined }) }] : [];
  });
  const areAllUnused = dictionaries.length > 0 && unused.length === dictionaries.length;
  // With an explicit method, an empty dictionary is the zero-coverage baseline of an experiment.
  const isBaseline = settings.method !== "auto" && dictionaries.every(({ pairs }) => pairs.length === 0);
  const isSetAside = (lang: string) => Object.hasOwn(languageCounts.setAside ?? {}, lang);
  const isForSetAsideLanguage = dictionaries.every((dictionary) => dictionary.languages.some(isSetAside));
  if (!areAllUnused || isBaseline || isForSetAsideLanguage) warnings.push(...unused);
  else problems.push(new CrosstopicError("BAD_DICTIONARY", unused[0].message));
  return { languagePairs, problems, warnings };
}

function normalizeLanguageCodes(dictionary: Dictionary): Dictionary {
  const name = formatDictionaryName(dictionary);
  const [first, second] = dictionary.languages.map((language) => requireLanguageCode(language, name));
  if (first === second) {
    throw new CrosstopicError("BAD_DICTIONARY", `${name} needs two different languages, but both are "${first}".`);
  }
  return { ...dictionary, languages: [first, second] };
}
