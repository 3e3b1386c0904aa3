// Documents that are tokenized once, and then used for training, search or classification in any selection.
import type { RaggedArray, TokenIds } from "../core/binding.js";
import { getRow, getRowLength } from "../core/math/sparse.js";
import type { DocumentEntry, DocumentInput } from "../input/corpus/document.js";

/** A batch ends at either limit. They equal the limits of `readBatches` for ready tokens. */
const MAX_BATCH_DOCUMENTS = 4096;
const MAX_BATCH_TOKENS = 1 << 15;

/** The tokens of all documents of one language, before case folding, stemming and stop lists. */
export interface TokenTable {
  /** Whether the user supplied the tokens, and not raw text. */
  pretokenized: boolean;
  /** The text version with which raw text was segmented. Default 1. */
  textVersion?: number;
  /** The string of each token id. Punctuation and single letters have none. */
  surfaceForms: string[];
  /** A row of token ids for each document. */
  tokens: RaggedArray;
}

export interface DocumentReference {
  /** The document's row in {@link TokenTable.tokens}. */
  row: number;
  id?: string;
  labels?: string[];
}

/** A selection of the documents of one language. Subsets of the same input share one `table`. */
export interface Subset {
  lang: string;
  table: TokenTable;
  documents: DocumentReference[];
}

/** Returns the subset in the form that the binding reads. */
export function toTokenIds({ table, documents }: Subset): TokenIds {
  return { ...table, rows: Uint32Array.from(documents, ({ row }) => row) };
}

/** A subset as `Documents`. The vectorizer calls `generateBatches` for token ids; other readers get strings. */
export class TokenizedDocuments implements Iterable<DocumentInput> {
  readonly lang: string;
  readonly #subset: Subset;

  constructor(subset: Subset) {
    this.lang = subset.lang;
    this.#subset = subset;
  }

  *[Symbol.iterator](): Generator<DocumentInput> {
    const { lang, table, documents } = this.#subset;
    for (const { row, id, labels } of documents) {
      yield { id, lang, labels, tokens: Array.from(getRow(table.tokens, row), (token) => table.surfaceForms[token]) };
    }
  }

  /** Yields the documents in batches. The entries have no text: `tokenIds` holds their content. */
  *generateBatches(): Generator<{ entries: DocumentEntry[]; tokenIds: TokenIds }> {
    const { lang, table, documents } = this.#subset;
    for (let start = 0, end = 0; start < documents.length; start = end) {
      const maxEnd = Math.min(documents.length, start + MAX_BATCH_DOCUMENTS);
      for (let tokenCount = 0; end < maxEnd && tokenCount < MAX_BATCH_TOKENS; end++) {
        tokenCount += getRowLength(table.tokens, documents[end].row);
      }
      const batch = documents.slice(start, end);
      const entries = batch.map(({ id, labels }, index) => ({
        document: { id, lang, labels },
        location: { kind: "Document", index: start + index + 1 },
      }));
      yield { entries, tokenIds: toTokenIds({ lang, table, documents: batch }) };
    }
  }
}
