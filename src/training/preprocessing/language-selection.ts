// Selects the languages to train on, and counts the documents that are set aside.
import { CrosstopicError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import type { Warning } from "../../core/warnings.js";
import type { DocumentEntry } from "../../input/corpus/document.js";
import { formatLanguageCounts, requireLanguageCode, UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import { isRareLanguage } from "../../input/languages/rarity.js";
import type { LanguageCounts } from "../../model/summary.js";

/** From this many documents that are set aside, the warning says how to include them. */
const MIN_HINT_DOCUMENT_COUNT = 20;

interface LanguageSize {
  lang: string;
  documentCount: number;
  nonEmptyDocumentCount: number;
  pretokenized?: boolean;
}

export class LanguageSelector {
  /** The codes of the option `languages`. */
  readonly requestedLangs?: string[];
  readonly #identifiedCounts = new Map<string, number>();
  readonly #setAsideCounts = new Map<string, number>();
  #unidentifiedTextCount = 0;

  constructor(languages?: readonly string[]) {
    this.requestedLangs = languages?.map((name) =>
      requireLanguageCode(name, `The option ${formatOption("languages")}`),
    );
  }

  /** Yields `batches` without the documents whose language is undetermined or not requested. */
  async *filterBatches(batches: AsyncIterable<DocumentEntry[]>): AsyncGenerator<DocumentEntry[]> {
    for await (const entries of batches) {
      yield entries.filter(({ document: { lang, text }, isIdentified }) => {
        if (lang === UNDETERMINED_LANGUAGE && text?.trim()) this.#unidentifiedTextCount++;
        const isSelected = lang !== UNDETERMINED_LANGUAGE && (this.requestedLangs?.includes(lang) ?? true);
        if (!isSelected) addCount(this.#setAsideCounts, lang, 1);
        else if (isIdentified) addCount(this.#identifiedCounts, lang, 1);
        return isSelected;
      });
    }
  }

  /**
   * Sets aside and returns those of `languages` that are too rare to model. A requested language is never rare,
   * nor a tagged one with `keepsTagged` or with ready tokens, nor one of the `initDocumentCounts` of an init model.
   */
  setAsideRareLanguages<Language extends LanguageSize>(
    languages: Language[],
    keepsTagged: boolean,
    initDocumentCounts = new Map<string, number>(),
  ): Language[] {
    if (this.requestedLangs) return [];
    const counts = [
      this.#unidentifiedTextCount,
      ...languages.map(({ lang, nonEmptyDocumentCount }) =>
        Math.max(nonEmptyDocumentCount, initDocumentCounts.get(lang) ?? 0),
      ),
    ];
    const [totalCount, maxCount] = [sum(counts), Math.max(...counts)];
    const rareLanguages = languages.filter(({ lang, documentCount, nonEmptyDocumentCount, pretokenized }) => {
      const isIdentified = 2 * (this.#identifiedCounts.get(lang) ?? 0) > documentCount;
      if (initDocumentCounts.has(lang) || ((keepsTagged || pretokenized) && !isIdentified)) return false;
      // A language without any text is a mistake in the input, which has its own error.
      const isMinority = nonEmptyDocumentCount > 0 && 2 * nonEmptyDocumentCount < maxCount;
      return isMinority && isRareLanguage(nonEmptyDocumentCount, totalCount, isIdentified);
    });
    for (const { lang, documentCount } of rareLanguages) {
      addCount(this.#setAsideCounts, lang, documentCount);
      this.#identifiedCounts.delete(lang);
    }
    return rareLanguages;
  }

  getCounts(): LanguageCounts {
    return {
      ...(this.#identifiedCounts.size > 0 && { identified: toSortedRecord(this.#identifiedCounts) }),
      ...(this.#setAsideCounts.size > 0 && { setAside: toSortedRecord(this.#setAsideCounts) }),
    };
  }

  /** `selectedLangs` are the languages that have documents and are not set aside. */
  listWarnings(selectedLangs: string[]): Warning[] {
    const missingLangs = this.requestedLangs?.filter((lang) => !selectedLangs.includes(lang)) ?? [];
    const warnings: Warning[] = missingLangs.map((lang) => ({
      message: `No document is in the selected language "${lang}".`,
    }));
    const { setAside } = this.getCounts();
    if (setAside) {
      const documents = formatCount(sum(Object.values(setAside)), "document");
      const reason = this.requestedLangs ? "not selected" : "too rare to model";
      const finding = `Set aside ${documents} whose language is ${reason} or unidentified: ${formatLanguageCounts(setAside)}.`;
      warnings.push({ message: [finding, ...this.#listHints(setAside)].join(" "), storedMessage: finding });
    }
    return warnings;
  }

  #listHints(setAside: Record<string, number>): string[] {
    const hints: string[] = [];
    const [largestLang] = Object.keys(setAside).filter((lang) => lang !== UNDETERMINED_LANGUAGE);
    if (!this.requestedLangs && setAside[largestLang] >= MIN_HINT_DOCUMENT_COUNT) {
      hints.push(`To include "${largestLang}", list it with the other languages in ${formatOption("languages")}.`);
    }
    if (
      this.#unidentifiedTextCount >= Math.max(MIN_HINT_DOCUMENT_COUNT, 0.1 * sum([...this.#identifiedCounts.values()]))
    ) {
      hints.push('A language that the detector lacks needs a "lang" field on some of its documents.');
    }
    return hints;
  }

  /** Returns the error for an input of which no document is left. */
  createEmptyInputError(): CrosstopicError {
    const { setAside } = this.getCounts();
    if (!setAside) return new CrosstopicError("NO_WORDS", "The input contains no documents.");
    const problem = this.requestedLangs
      ? `No document is in ${this.requestedLangs.join(", ")}. The input has: ${formatLanguageCounts(setAside)}.`
      : `No language was identified in the ${formatCount(sum(Object.values(setAside)), "input document")}.`;
    const hint = 'Give the language in a "lang" field or in the file name (news.de.txt), or write de= before the path.';
    return new CrosstopicError("UNKNOWN_LANGUAGE", UNDETERMINED_LANGUAGE in setAside ? `${problem} ${hint}` : problem);
  }
}

function addCount(counts: Map<string, number>, lang: string, count: number): void {
  counts.set(lang, (counts.get(lang) ?? 0) + count);
}

function toSortedRecord(counts: Map<string, number>): Record<string, number> {
  return Object.fromEntries([...counts].sort(([, first], [, second]) => second - first));
}
