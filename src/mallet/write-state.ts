// Writes the state file of MALLET's polylingual model: a line for each token, by tuple, language and position.
import type { Language } from "../core/binding.js";
import { countTuples } from "../core/math/tuples.js";
import { writeAtomically } from "../io/output/write.js";
import { POLYLINGUAL_STATE_HEADER, replaceWhitespace } from "./formats.js";
import type { MalletState } from "./state.js";

const CHUNK_LENGTH = 1 << 16;

export function writeState(path: string, state: MalletState): Promise<void> {
  return writeAtomically(path, formatState(state), { gzip: true });
}

/** Yields the text of the file in chunks of about `CHUNK_LENGTH` characters. */
function* formatState({ corpus, surfaceForms, assignments }: MalletState): Generator<string> {
  const wordFields = surfaceForms.map((forms) => forms.map((form, wordId) => `${wordId} ${replaceWhitespace(form)}`));
  let chunk = `${POLYLINGUAL_STATE_HEADER}\n`;
  for (const [tuple, members] of listTupleMembers(corpus).entries()) {
    for (const [language, document] of members) {
      const { offsets, values: wordIds } = corpus[language].documents;
      for (let token = offsets[document]; token < offsets[document + 1]; token++) {
        const position = token - offsets[document];
        const word = wordFields[language][wordIds[token]];
        chunk += `${tuple} ${language} ${position} ${word} ${assignments[language][token]}\n`;
        if (chunk.length < CHUNK_LENGTH) continue;
        yield chunk;
        chunk = "";
      }
    }
  }
  yield chunk;
}

/** Returns the documents of each tuple, in language order. */
function listTupleMembers(corpus: Language[]): [language: number, document: number][][] {
  const members = Array.from({ length: countTuples(corpus) }, (): [number, number][] => []);
  for (const [language, { tuples }] of corpus.entries()) {
    for (const [document, tuple] of tuples.entries()) members[tuple].push([language, document]);
  }
  return members;
}
