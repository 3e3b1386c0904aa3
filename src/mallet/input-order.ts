// Relates the documents as they were read to those that training keeps, so that MALLET's files list them all.
import type { RaggedArray } from "../core/binding.js";
import { yieldToEventLoop } from "../core/cancellation.js";
import { getRowCount } from "../core/math/sparse.js";
import type { DocumentEntry } from "../input/corpus/document.js";

/** The number of documents to process between yields to the event loop. */
const YIELD_INTERVAL = 1 << 15;

/** The documents of one language that training keeps. */
interface TrainedLanguage {
  lang: string;
  documents: RaggedArray;
  documentIndexById: Map<string, number>;
  /** The documents as they were read, if training omits duplicates. */
  inputDocuments?: { indexById: Map<string, number>; rows: Uint32Array };
}

/** The tuples of the input, numbered in order of first appearance. */
export interface InputTuples {
  /** Includes the tuples whose documents were all set aside. */
  tupleCount: number;
  /** For each input document of a language, the training document that stands for it, and its tuple. */
  languages: { rows: Uint32Array; tuples: Uint32Array }[];
}

/** The language and id of every document of the input, including duplicates and documents that are set aside. */
export class InputOrder {
  readonly #langs: string[] = [];
  readonly #ids: (string | undefined)[] = [];

  addBatch(entries: DocumentEntry[]): void {
    for (const { document } of entries) {
      this.#langs.push(document.lang);
      this.#ids.push(document.id);
    }
  }

  /** Documents share a tuple if `usesIdLinks` and their ids are equal, as they do in training. */
  async assignTuples(languages: TrainedLanguage[], usesIdLinks: boolean, signal?: AbortSignal): Promise<InputTuples> {
    const statesByLang = new Map(
      languages.map(({ lang, documents, documentIndexById, inputDocuments }) => {
        const rows = inputDocuments?.rows ?? new Uint32Array(getRowCount(documents)).map((_, row) => row);
        const indexById = inputDocuments?.indexById ?? documentIndexById;
        return [lang, { rows, tuples: new Uint32Array(rows.length), indexById, nextIndex: 0 }];
      }),
    );
    const tupleById = new Map<string, number>();
    let tupleCount = 0;
    const createTuple = () => tupleCount++;
    for (const [position, id] of this.#ids.entries()) {
      if (position % YIELD_INTERVAL === 0) await yieldToEventLoop(signal);
      const state = statesByLang.get(this.#langs[position]);
      // Of the documents of a language that share an id, training links only one.
      const isLinked = usesIdLinks && id !== undefined && (!state || state.indexById.get(id) === state.nextIndex);
      const tuple = isLinked ? tupleById.getOrInsertComputed(id, createTuple) : createTuple();
      if (state) state.tuples[state.nextIndex++] = tuple;
    }
    return { tupleCount, languages: Array.from(statesByLang.values(), ({ rows, tuples }) => ({ rows, tuples })) };
  }
}
