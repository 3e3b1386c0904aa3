// Matches one term of a query with the words of a vocabulary: whole, inflected, partial or compound.
import { foldAccents, isUnspaced, normalizeText } from "./search-text.js";

export interface Match<Value> {
  value: Value;
  /** 1 for a word that accounts for the whole term, and less for each character that it leaves unexplained. */
  quality: number;
}

interface Spelling {
  form: string;
  stem: string;
}

type Spellings = Record<"exact" | "folded", Spelling>;
/** Returns the quality of the match, or 0 if there is none. */
type Matcher = (term: string, word: Spelling) => number;

const MIN_STEM_LENGTH = 3;
const MAX_SUFFIX_LENGTH = 6;
const MIN_SUBSTRING_LENGTH = 3;
/** The factor by which each character of a suffix lowers the quality. */
const SUFFIX_PENALTY = 0.25;
const VOWEL = /[aeiouyаеиоуыэюяі]/;
/** The conjunctions, prepositions and articles that Arabic and Hebrew attach to the front of a word. */
const PROCLITICS = /^(?:[وف]?(?:[بك]?ال|لل)|[وفبل]|ו?[בכלמש]?ה?)(?=..)/;

export class WordIndex<Value> {
  readonly #words: (Spellings & { value: Value })[];
  /** The exact forms and stems in unspaced scripts. */
  readonly #unspacedWords = new Set<string>();

  constructor(words: { surfaceForm: string; stem: string; value: Value }[]) {
    this.#words = words.map(({ surfaceForm, stem, value }) => {
      const form = normalizeText(surfaceForm);
      const exact = { form, stem: stem ? normalizeText(stem) : form };
      if (isUnspaced(form)) this.#unspacedWords.add(form).add(exact.stem);
      const foldedForm = foldAccents(form);
      return { value, exact, folded: { form: foldedForm, stem: stem ? foldAccents(exact.stem) : foldedForm } };
    });
  }

  /** Returns the words that equal normalized `term` or that it inflects. An incomplete term may also start a word. */
  findWords(term: string, isIncomplete: boolean): Match<Value>[] {
    const matchers = [matchWhole, isIncomplete ? matchInflectedOrPrefix : matchInflected];
    const matches = this.#findFirst(term, matchers);
    const host = term.replace(PROCLITICS, "");
    return matches.length > 0 || host === term ? matches : this.#findFirst(host, matchers);
  }

  findContainingWords(term: string): Match<Value>[] {
    return term.length >= MIN_SUBSTRING_LENGTH || isUnspaced(term) ? this.#findFirst(term, [matchSubstring]) : [];
  }

  /** Splits text in an unspaced script into the longest known words, and the unknown text between them. */
  splitCompound(term: string): string[] {
    const parts: string[] = [];
    let unknownStart = 0;
    for (let start = 0; start < term.length;) {
      let end = term.length;
      while (end > start && !this.#unspacedWords.has(term.slice(start, end))) end--;
      if (end === start) {
        start++;
        continue;
      }
      parts.push(term.slice(unknownStart, start), term.slice(start, end));
      [start, unknownStart] = [end, end];
    }
    return [...parts, term.slice(unknownStart)].filter(Boolean);
  }

  /** Returns the matches of the first matcher that has any. Accents that were typed are ignored only as a last resort. */
  #findFirst(term: string, matchers: Matcher[]): Match<Value>[] {
    const terms = { exact: term, folded: foldAccents(term) };
    const attempts = matchers.flatMap((matcher) => (["exact", "folded"] as const).map((key) => ({ matcher, key })));
    if (terms.folded !== term) attempts.sort((a, b) => Number(a.key === "folded") - Number(b.key === "folded"));
    for (const { matcher, key } of attempts) {
      const matches: Match<Value>[] = [];
      for (const word of this.#words) {
        const quality = matcher(terms[key], word[key]);
        if (quality > 0) matches.push({ value: word.value, quality });
      }
      if (matches.length > 0) return matches;
    }
    return [];
  }
}

function matchWhole(term: string, { form, stem }: Spelling): number {
  return Number(term === form || term === stem);
}

/** Matches a stem and a suffix that is no longer than it. A final vowel may alternate, as in `citi` and `city`. */
function matchInflected(term: string, { stem }: Spelling): number {
  const lastIndex = stem.length - 1;
  if (stem.length < MIN_STEM_LENGTH || term.length < stem.length || term[0] !== stem[0]) return 0;
  const alternates = stem.length > MIN_STEM_LENGTH && VOWEL.test(stem[lastIndex]) && VOWEL.test(term[lastIndex]);
  const root = alternates && !term.startsWith(stem) ? stem.slice(0, -1) : stem;
  const suffix = term.slice(root.length);
  const isSuffix = suffix.length <= Math.min(root.length, MAX_SUFFIX_LENGTH) && !suffix.includes(" ");
  return isSuffix && term.startsWith(root) && !isUnspaced(suffix) ? SUFFIX_PENALTY ** suffix.length : 0;
}

function matchInflectedOrPrefix(term: string, word: Spelling): number {
  return word.form.startsWith(term) ? SUFFIX_PENALTY : matchInflected(term, word);
}

function matchSubstring(term: string, { form }: Spelling): number {
  return Number(form.includes(term));
}
