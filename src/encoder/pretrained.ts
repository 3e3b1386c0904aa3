// The word vectors of a pretrained transformer. Its weights are downloaded and loaded only for words that are not cached.
import { hash } from "node:crypto";
import { posix } from "node:path";
import { throwIfAborted } from "../core/cancellation.js";
import type { RunOptions } from "../core/run-options.js";
import { VERSION } from "../core/version.js";
import { includesLanguage } from "./catalog.js";
import { DiskCache } from "./disk-cache.js";
import { readCardLanguages } from "./model-card.js";
import { createProgressReporter } from "./progress.js";
import type { ModelFiles, WordVectorSource } from "./source.js";
import { type Architecture, readArchitecture } from "./transformer/config.js";
import { loadTransformer, type WordEmbedder } from "./transformer/transformer.js";
import { WEIGHTS_FILE } from "./transformer/weights.js";

/** The number of words between progress reports, checks of the signal and writes to the cache. */
const CHUNK_SIZE = 1000;

export interface PretrainedModel extends ModelFiles {
  /** The name in the summary of a trained model. It is not a local path. */
  publicName: string;
  /** Identifies the content of the model, whose tokenizer and weights are `files`. */
  getRevision(files: string[]): Promise<string>;
  /** Downloads those of `files` that are not on disk. */
  prefetch?(files: string[]): Promise<void>;
  /** Throws if the files no longer have the content that the revision identifies. */
  assertUnchanged?(): Promise<void>;
}

/** `knownLanguages` replaces the list in the model's card. */
export async function openPretrainedSource(
  model: PretrainedModel,
  knownLanguages: ReadonlySet<string> | undefined,
  options: RunOptions,
): Promise<WordVectorSource> {
  const architecture = await readArchitecture(model);
  const largeFiles = listLargeFiles(architecture);
  const revision = await model.getRevision(largeFiles);
  const languages = knownLanguages ?? (await readCardLanguages(model));
  const columnCount = architecture.projections.at(-1)?.outputSize ?? architecture.hiddenSize;
  const rowBytes = columnCount * Float32Array.BYTES_PER_ELEMENT;
  // A cached vector must equal a computed one. The tokenizer depends on Node's version of Unicode.
  const cacheId = hash("sha256", JSON.stringify([revision, architecture, VERSION, process.versions.unicode])).slice(
    0,
    32,
  );
  const cache = new DiskCache(`word-vectors/${cacheId}`);
  let embedder: WordEmbedder | undefined;

  async function* computeVectors(words: string[]): AsyncGenerator<readonly [string, Uint8Array]> {
    if (words.length === 0) return;
    if (!embedder) await model.prefetch?.(largeFiles);
    const reportProgress = createProgressReporter("embed", words.length, 0, options.onProgress);
    embedder ??= await loadTransformer(model, architecture, options);
    // The transformer computes sequences of equal length together.
    const sortedWords = words.toSorted((a, b) => Buffer.byteLength(b) - Buffer.byteLength(a));
    for (let start = 0; start < words.length; start += CHUNK_SIZE) {
      throwIfAborted(options.signal);
      const chunk = sortedWords.slice(start, start + CHUNK_SIZE);
      const { buffer, byteOffset } = (await embedder.embed(chunk)).values;
      const entries = chunk.map(
        (word, row) => [word, new Uint8Array(buffer, byteOffset + row * rowBytes, rowBytes)] as const,
      );
      await model.assertUnchanged?.();
      cache.write(entries);
      reportProgress(start + chunk.length);
      yield* entries;
    }
  }

  return {
    name: model.publicName,
    revision,
    listsLanguage: (lang) => languages && includesLanguage(languages, lang),
    async embed(words) {
      const vectors = cache.read(words);
      const missingWords = [...new Set(words).difference(vectors)];
      for await (const [word, vector] of computeVectors(missingWords)) vectors.set(word, vector);
      const bytes = new Uint8Array(words.length * rowBytes);
      for (const [row, word] of words.entries()) bytes.set(vectors.get(word) as Uint8Array, row * rowBytes);
      return { columnCount, values: new Float32Array(bytes.buffer) };
    },
    [Symbol.asyncDispose]: async () => embedder?.[Symbol.asyncDispose](),
  };
}

/** Lists the files that `loadTransformer` reads. */
function listLargeFiles({ directory, projections }: Architecture): string[] {
  const weightDirectories = [directory, ...projections.map((projection) => projection.directory)];
  return [posix.join(directory, "tokenizer.json"), ...weightDirectories.map((path) => posix.join(path, WEIGHTS_FILE))];
}
