// Selects which document of each set of duplicates to train on, so that the links between translations survive.
import { DUPLICATE_ID_INDEX, type TokenizedLanguage } from "./tokenize.js";

/**
 * A text is kept once for each of its different translations, up to this many times. A text with more is a
 * placeholder, such as a paywall notice, and not their translation.
 */
const MAX_LINKED_COPIES = 3;

/** The representative of a document that has no word. */
const NO_REPRESENTATIVE = -1;

export interface LanguageDuplicates extends Pick<TokenizedLanguage, "documentCount" | "documentIndexById"> {
  /** For each document, the index of the first of its duplicates. Absent if every document is distinct. */
  representatives?: Int32Array;
}

/** The training documents of one language. A row is an index into `kept`. */
export interface DocumentSelection {
  /** The indices of the documents to train on, and of the others, in ascending order. */
  kept: Uint32Array;
  removed: Uint32Array;
  /** For each document, its own row or that of a duplicate. */
  rows: Uint32Array;
  /** The row of each id that links documents. It is `documentIndexById` itself if nothing has changed. */
  indexById: Map<string, number>;
}

/** Documents that will be trained as translations of each other: a document index for each language index. */
interface Tuple {
  id: string;
  documents: Map<number, number>;
}

export function selectDistinctDocuments(languages: LanguageDuplicates[], usesIdLinks: boolean): DocumentSelection[] {
  const hasDuplicates = languages.some(({ representatives }) =>
    representatives?.some((first, document) => first !== document && first !== NO_REPRESENTATIVE),
  );
  if (!hasDuplicates) {
    return languages.map(({ documentCount, documentIndexById }) => {
      const rows = new Uint32Array(documentCount).map((_, document) => document);
      return { kept: rows, removed: new Uint32Array(), rows, indexById: documentIndexById };
    });
  }
  const tuples = usesIdLinks && languages.length > 1 ? mergeTuples(languages) : undefined;
  return languages.map((language, index) => selectDocuments(language, index, tuples));
}

function getRepresentative({ representatives }: LanguageDuplicates, document: number): number {
  return representatives?.[document] ?? document;
}

/** Yields each id that has non-empty documents in several languages, in order of first appearance. */
function* listInputTuples(languages: LanguageDuplicates[]): Generator<Tuple> {
  const membersById = new Map<string, number[]>();
  for (const [index, language] of languages.entries()) {
    for (const [id, document] of language.documentIndexById) {
      if (getRepresentative(language, document) === NO_REPRESENTATIVE) continue;
      membersById.getOrInsertComputed(id, () => []).push(index, document);
    }
  }
  for (const [id, members] of membersById) {
    if (members.length <= 2) continue;
    const documents = new Map<number, number>();
    for (let index = 0; index < members.length; index += 2) documents.set(members[index], members[index + 1]);
    yield { id, documents };
  }
}

/**
 * Returns the tuples to train on. Tuples that share a text become one, unless they have different texts in some
 * language. In that case the later one is kept only if it links a text that would otherwise have no link.
 */
function mergeTuples(languages: LanguageDuplicates[]): Tuple[] {
  const tuples: Tuple[] = [];
  // By language and representative: the first tuple that has the text, and the number of tuples that have it.
  const firstTuples = languages.map(({ documentCount }) => new Array<Tuple | undefined>(documentCount));
  const copyCounts = languages.map(({ documentCount }) => new Uint8Array(documentCount));
  const getText = (language: number, document: number) => getRepresentative(languages[language], document);

  /** Returns the documents of all `parts`, or `undefined` if two in one language are not duplicates. */
  const uniteDocuments = (parts: Tuple[]) => {
    const union = new Map<number, number>();
    for (const [language, document] of parts.flatMap(({ documents }) => [...documents])) {
      if (getText(language, union.getOrInsert(language, document)) !== getText(language, document)) return undefined;
    }
    return union;
  };

  for (const tuple of listInputTuples(languages)) {
    const texts = Array.from(tuple.documents, ([language, document]) => [language, getText(language, document)]);
    const unlinkedTexts = texts.filter(([language, text]) => !firstTuples[language][text]);
    const earlier = [...new Set(texts.flatMap(([language, text]) => firstTuples[language][text] ?? []))];
    const union = earlier.length > 0 ? uniteDocuments([...earlier, tuple]) : undefined;
    if (union) {
      for (const [language, document] of union) {
        const [text, first] = [getText(language, document), firstTuples[language][getText(language, document)]];
        if (!first || earlier.includes(first)) firstTuples[language][text] = earlier[0];
        copyCounts[language][text] ||= 1;
      }
      for (const merged of earlier) merged.documents = new Map();
      earlier[0].documents = union;
    } else if (unlinkedTexts.length > 0) {
      for (const [language, text] of texts) {
        if (copyCounts[language][text] >= MAX_LINKED_COPIES) tuple.documents.delete(language);
        else copyCounts[language][text]++;
        firstTuples[language][text] ??= tuple;
      }
      tuples.push(tuple);
    }
  }
  return tuples;
}

/** Keeps the documents that `tuples` have in the language, and the first document of each other text. */
function selectDocuments(language: LanguageDuplicates, languageIndex: number, tuples?: Tuple[]): DocumentSelection {
  const { documentCount, documentIndexById } = language;
  const ids = new Array<string | undefined>(documentCount);
  // For each representative, the duplicate that is kept in its stead.
  const keptCopies = new Int32Array(documentCount).map((_, document) => document);
  for (const { id, documents } of tuples?.toReversed() ?? []) {
    const document = documents.get(languageIndex);
    if (document === undefined) continue;
    ids[document] = id;
    keptCopies[getRepresentative(language, document)] = document;
  }
  const getKeptCopy = (document: number) => {
    const representative = getRepresentative(language, document);
    return ids[document] !== undefined || representative === NO_REPRESENTATIVE ? document : keptCopies[representative];
  };

  const indices = new Uint32Array(documentCount).map((_, document) => document);
  const kept = indices.filter((document) => getKeptCopy(document) === document);
  const removed = indices.filter((document) => getKeptCopy(document) !== document);
  const rows = new Uint32Array(documentCount);
  for (const [row, document] of kept.entries()) rows[document] = row;
  for (const document of removed) rows[document] = rows[getKeptCopy(document)];

  // An id outside `tuples` links no text, but it stays, so that an empty document remains in its tuple.
  const tupleIds = new Set(ids);
  for (const [id, document] of documentIndexById) {
    if (document !== DUPLICATE_ID_INDEX && !tupleIds.has(id)) ids[document] ??= id;
  }
  const indexById = new Map<string, number>();
  for (const [row, document] of kept.entries()) if (ids[document] !== undefined) indexById.set(ids[document], row);
  return { kept, removed, rows, indexById };
}
