// Conversions between the ids of two word lists. Words are matched by their text, since every run assigns new ids.

/** Returns the id in `targetWords` of each of `sourceWords`, or -1 if it has none. */
export function mapWordIds(sourceWords: string[], targetWords: string[]): Int32Array {
  // A language's vocabulary is a prefix of its terms, unless it was trimmed after training.
  if (targetWords.every((word, id) => word === sourceWords[id])) {
    return new Int32Array(sourceWords.length).map((_, id) => (id < targetWords.length ? id : -1));
  }
  const idByWord = new Map<string, number>();
  for (let id = 0; id < targetWords.length; id++) idByWord.set(targetWords[id], id);
  return new Int32Array(sourceWords.length).map((_, id) => idByWord.get(sourceWords[id]) ?? -1);
}

/** Returns the id of each of `sourceWords` in the union of the lists, in which `targetWords` come first. */
export function uniteWords(sourceWords: string[], targetWords: string[]): { ids: Int32Array; words: string[] } {
  const words = targetWords.slice();
  const ids = mapWordIds(sourceWords, targetWords).map((id, index) =>
    id >= 0 ? id : words.push(sourceWords[index]) - 1,
  );
  return { ids, words };
}

/** Returns the ids from 0 to `count - 1`. */
export function listIds(count: number): Int32Array {
  return new Int32Array(count).map((_, id) => id);
}
