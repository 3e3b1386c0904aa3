// Embeds words with a pretrained transformer. crates/encoder has the forward pass.
import { type DenseMatrix, getExecutionContext } from "../../core/binding.js";
import { toRaggedArray } from "../../core/math/sparse.js";
import type { RunOptions } from "../../core/run-options.js";
import { createEncoderError, type ModelFiles } from "../source.js";
import type { Architecture } from "./config.js";
import { findNonFiniteValue } from "./safetensors.js";
import { loadTokenizer } from "./tokenizer.js";
import { loadWeights } from "./weights.js";

export interface WordEmbedder extends AsyncDisposable {
  /** Returns a row for each of `words`. The row is zero for a word with a character that the tokenizer lacks. */
  embed(words: string[]): Promise<DenseMatrix>;
}

export async function loadTransformer(
  files: ModelFiles,
  architecture: Architecture,
  { threads, signal }: RunOptions,
): Promise<WordEmbedder> {
  await using resources = new AsyncDisposableStack();
  const tokenize = await loadTokenizer(files, architecture, signal);
  const { transformer, tokenEmbeddings } = await loadWeights(files, architecture, resources, signal);
  const { hiddenSize } = architecture;

  const readTokenEmbeddings = async (ids: number[]): Promise<DenseMatrix> => {
    const values = new Float32Array(ids.length * hiddenSize);
    const readRow = async (id: number, row: number) => {
      if (!(Number.isInteger(id) && id >= 0 && id < tokenEmbeddings.rowCount)) {
        throw createEncoderError(files.name, `its tokenizer gives the id ${id}, for which it has no embedding.`);
      }
      values.set(await tokenEmbeddings.readRows(id, id + 1), row * hiddenSize);
    };
    await Promise.all(ids.map(readRow));
    return { columnCount: hiddenSize, values };
  };

  const embedSequences = async (sequences: number[][]): Promise<DenseMatrix> => {
    const rowById = new Map<number, number>();
    const rows = sequences.map((ids) => ids.map((id) => rowById.getOrInsert(id, rowById.size)));
    const embeddings = await readTokenEmbeddings([...rowById.keys()]);
    const vectors = await transformer.embed(toRaggedArray(rows), embeddings, getExecutionContext(threads));
    if (findNonFiniteValue(vectors.values) === undefined) return vectors;
    throw createEncoderError(files.name, "its weights give vectors that are not finite. They may be corrupt.");
  };

  const embed = async (words: string[]) => {
    const sequences = words.map(tokenize);
    const { columnCount, values: knownValues } = await embedSequences(sequences.filter((ids) => ids !== undefined));
    const values = new Float32Array(words.length * columnCount);
    let offset = 0;
    for (const [row, ids] of sequences.entries()) {
      if (!ids) continue;
      values.set(knownValues.subarray(offset, offset + columnCount), row * columnCount);
      offset += columnCount;
    }
    return { columnCount, values };
  };

  const ownedResources = resources.move();
  return { embed, [Symbol.asyncDispose]: () => ownedResources.disposeAsync() };
}
