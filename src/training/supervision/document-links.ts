// Converts the user's document links to a matrix for each language pair.
import { createInputError } from "../../core/errors.js";
import { formatCount, formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { CooMatrixBuilder, getRowCount } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import type { Warning } from "../../core/warnings.js";
import { type DocumentLink, parseDocumentLink } from "../../input/resources/document-links.js";
import type { LanguageCounts } from "../../model/summary.js";
import type { TrainingLanguage } from "../encoded-corpus.js";
import { DUPLICATE_ID_INDEX } from "../preprocessing/tokenize.js";
import type { LanguagePairSupervision } from "./language-pair.js";

/**
 * Sets the `documentLinks` of the language pairs. Links are undirected. A repeated link gets its largest weight. Returns
 * a warning if links were skipped because a document was set aside or identified as another language.
 */
export function addDocumentLinks(
  languages: TrainingLanguage[],
  languagePairs: LanguagePairSupervision[],
  links: readonly DocumentLink[],
  languageCounts: LanguageCounts,
): Warning[] {
  const resolveDocument = createDocumentResolver(languages, languageCounts);
  const builders = new Map<string, CooMatrixBuilder>();
  let skippedCount = 0;
  for (const [index, link] of links.entries()) {
    const location = { kind: "Link", index: index + 1 };
    const { sourceLang, sourceId, targetLang, targetId, weight } = parseDocumentLink(link, location);
    const source = resolveDocument(sourceLang, sourceId, location);
    const target = resolveDocument(targetLang, targetId, location);
    if (sourceLang === targetLang) {
      throw createInputError(location, `both documents are "${sourceLang}", expected two different languages.`);
    }
    if (!source || !target) {
      skippedCount++;
      continue;
    }
    const [first, second] = source.language < target.language ? [source, target] : [target, source];
    const builder = builders.getOrInsertComputed(`${first.language} ${second.language}`, () => new CooMatrixBuilder());
    if (weight > 0) builder.add(first.document, second.document, weight);
  }
  for (const pair of languagePairs) {
    const rowCount = getRowCount(languages[pair.first].documents);
    pair.documentLinks = builders.get(`${pair.first} ${pair.second}`)?.toCsr(rowCount, "max");
  }
  const reason = "a document was set aside, or identified as another language";
  return skippedCount > 0 ? [{ message: `Skipped ${formatCount(skippedCount, "document link")}: ${reason}.` }] : [];
}

/** The resolver returns `undefined` for a document that training does not have in that language, but the input may. */
function createDocumentResolver(languages: TrainingLanguage[], { identified, setAside = {} }: LanguageCounts) {
  const languageIndices = new Map(languages.map(({ lang }, index) => [lang, index]));
  const indexTables = languages.map((language) => language.inputDocuments?.indexById ?? language.documentIndexById);
  // The ids of documents that were set aside are not kept, but their number bounds how many ids can be missing.
  const setAsideCount = sum(Object.values(setAside));
  const missingIds = new Set<string>();
  const mayBeInInput = (id: string) =>
    identified && (indexTables.some((table) => table.has(id)) || missingIds.add(id).size <= setAsideCount);

  return (lang: string, id: string, location: Location) => {
    const language = languageIndices.get(lang) ?? -1;
    // Our CSV output prefixes an apostrophe to an id that a spreadsheet would read as a formula.
    const document = indexTables[language]?.get(id) ?? indexTables[language]?.get(id.replace(/^'/, ""));
    if (document === undefined && (Object.hasOwn(setAside, lang) || mayBeInInput(id))) return undefined;
    if (document === undefined || document === DUPLICATE_ID_INDEX) {
      const quantifier = document === undefined ? "no" : "more than one";
      throw createInputError(location, `${quantifier} "${lang}" document has the id ${formatValue(id)}.`);
    }
    // The document that is kept takes over the links of its duplicates.
    return { language, document: languages[language].inputDocuments?.rows[document] ?? document };
  };
}
