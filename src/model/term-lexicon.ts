// The terms of each language, the translation tables between them, and their sections in the model file.
// I and J are language indices:
//
//   terms/tables          JSON    the pairs [I, J] that have a table, with I < J
//   terms/pivots          JSON    the languages through which other pairs are composed; may be absent
//   terms/I-J             CSR     the weight of each pair of a term of I and a term of J
//   terms/I/rules         JSON    the preprocessing rules
//   terms/I/words         JSON    the terms
//   terms/I/spellings     JSON    the surface form of each term, or 0 if it equals the term, as most do
//   terms/I/frequencies   U32     the document frequency of each corpus term
//   terms/I/anchors       ragged  the terms of each anchor document
import * as v from "valibot";
import { loadBinding, type RaggedArray } from "../core/binding.js";
import { integer } from "../core/options.js";
import { integerInRange } from "../core/schema.js";
import { endStep, mapSteps, type Steps } from "../core/steps.js";
import {
  type Container,
  type Section,
  toCsrSections,
  toJsonSection,
  toRaggedSections,
} from "../io/container/container.js";
import type { LanguageTerms, TermLexicon } from "./data.js";
import { encodeRules, RULES } from "./manifest.js";
import { WORD_LIST } from "./manifest-schema.js";

/** The option that keeps rare terms out of a saved model or index. */
export const MIN_TERM_DOCUMENTS_OPTION = integer(
  "keep words and numbers found in fewer documents out of the file (default: 1)",
  1,
);

const SAME_AS_TERM = 0;
/** The idf formula adds 1 to a document frequency, in 32 bits. */
const FREQUENCY_LIMIT = 2 ** 32 - 1;

const TABLE_LIST_SECTION = "terms/tables";
const PIVOTS_SECTION = "terms/pivots";

function getTableSectionName(first: number, second: number): string {
  return `terms/${first}-${second}`;
}

function getLanguageSectionNames(language: number) {
  const prefix = `terms/${language}`;
  return {
    rules: `${prefix}/rules`,
    words: `${prefix}/words`,
    surfaceForms: `${prefix}/spellings`,
    frequencies: `${prefix}/frequencies`,
    anchors: `${prefix}/anchors`,
  };
}

function createTableListSchema(languageCount: number) {
  const languageIndex = integerInRange(0, languageCount - 1);
  const languagePair = v.pipe(
    v.strictTuple([languageIndex, languageIndex]),
    v.check(([first, second]) => first < second, "expected two language indices in ascending order"),
  );
  return v.pipe(
    v.array(languagePair),
    v.check((pairs) => new Set(pairs.map(String)).size === pairs.length, "expected no repeated pair"),
  );
}

// `v.array` allocates a result for each item, which is slower than parsing the JSON.
const STORED_SURFACE_FORMS = v.custom<(string | typeof SAME_AS_TERM)[]>(
  (forms) => Array.isArray(forms) && forms.every((form) => form === SAME_AS_TERM || typeof form === "string"),
  "expected a list in which each item is a string or 0",
);

/** Returns what a model stores of a language's terms: `documents` is reduced to a sample of anchor documents. */
export function createLanguageTerms(terms: Omit<LanguageTerms, "anchors"> & { documents: RaggedArray }): LanguageTerms {
  const { rules, words, surfaceForms, frequencies, documents } = terms;
  return { rules, words, surfaceForms, frequencies, anchors: loadBinding().sampleAnchors(documents, frequencies) };
}

export function encodeTermLexicon({ languages, tables, pivots }: TermLexicon): Record<string, Section> {
  const sections: Record<string, Section> = {
    [TABLE_LIST_SECTION]: toJsonSection(tables.map(({ first, second }) => [first, second])),
    ...(pivots && { [PIVOTS_SECTION]: toJsonSection(pivots) }),
  };
  for (const [language, terms] of languages.entries()) Object.assign(sections, encodeLanguageTerms(terms, language));
  for (const { first, second, pairs } of tables)
    Object.assign(sections, toCsrSections(getTableSectionName(first, second), pairs));
  return sections;
}

function encodeLanguageTerms(terms: LanguageTerms, language: number): Record<string, Section> {
  const names = getLanguageSectionNames(language);
  const storedForms = terms.surfaceForms.map((form, term) => (form === terms.words[term] ? SAME_AS_TERM : form));
  return {
    [names.rules]: toJsonSection(encodeRules(terms.rules)),
    [names.surfaceForms]: toJsonSection(storedForms),
    [names.words]: toJsonSection(terms.words),
    [names.frequencies]: terms.frequencies,
    ...toRaggedSections(names.anchors, terms.anchors),
  };
}

export function* readTermLexicon(file: Container, languageCount: number): Steps<TermLexicon> {
  const languages = yield* mapSteps([...Array(languageCount).keys()], (language) => readLanguageTerms(file, language));
  const languagePairs = file.readJson(TABLE_LIST_SECTION, createTableListSchema(languageCount));
  const tables = yield* mapSteps(languagePairs, ([first, second]) => {
    const [rowCount, columnCount] = [languages[first].words.length, languages[second].words.length];
    return endStep({ first, second, pairs: file.readCsr(getTableSectionName(first, second), rowCount, columnCount) });
  });
  if (!file.has(PIVOTS_SECTION)) return { languages, tables };
  const pivotList = v.pipe(v.array(integerInRange(0, languageCount - 1)), v.maxLength(languageCount));
  return { languages, tables, pivots: file.readJson(PIVOTS_SECTION, pivotList) };
}

function* readLanguageTerms(file: Container, language: number): Steps<LanguageTerms> {
  const names = getLanguageSectionNames(language);
  const words = yield* endStep(file.readJson(names.words, WORD_LIST));
  const formList = v.pipe(STORED_SURFACE_FORMS, v.length(words.length));
  const storedForms = yield* endStep(file.readJson(names.surfaceForms, formList));
  const frequencies = file.readArray(names.frequencies, "U32");
  const lengthProblem = `has ${frequencies.length} values, expected at most ${words.length}`;
  file.check(names.frequencies, frequencies.length <= words.length, lengthProblem);
  file.checkBelow(names.frequencies, frequencies, FREQUENCY_LIMIT, "frequency");
  return {
    rules: file.readJson(names.rules, RULES),
    words,
    surfaceForms: storedForms.map((form, term) => form || words[term]),
    frequencies,
    anchors: file.readRagged(names.anchors, words.length),
  };
}
