import { openWordVectorSource } from "../../lib/encoder/open.js";

export const MINILM_NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/** Returns the rows of a dense matrix as arrays. */
export function toRows({ columnCount, values }): number[][] {
  const getRow = (_, row) => [...values.subarray(row * columnCount, (row + 1) * columnCount)];
  return Array.from({ length: values.length / columnCount }, getRow);
}

/** Returns the vectors that the model with the name or directory `encoder` gives to `words`. */
export async function embedWords(encoder: string, words: string[]): Promise<number[][]> {
  await using source = await openWordVectorSource(["en"], { encoder });
  return toRows(await source.embed(words, "en"));
}
