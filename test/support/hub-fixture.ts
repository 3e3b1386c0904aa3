// A loopback hub with one tiny model, and empty caches, for each test of a file.
import { globSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, vi } from "vitest";
import { openWordVectorSource } from "../../lib/encoder/open.js";
import { readArchitecture } from "../../lib/encoder/transformer/config.js";
import { loadTransformer } from "../../lib/encoder/transformer/transformer.js";
import { createTempDirectory } from "./files.js";
import { type Files, startHubServer } from "./hub-server.js";
import { createTinyEncoderFiles } from "./tiny-encoder.js";

export const MODEL_NAME = "acme/tiny";
export const WEIGHTS_FILE = "model.safetensors";
export const WORDS = ["house", "haus", "tree", "unlisted"];

export function createModelFiles(options = {}): Files {
  return createTinyEncoderFiles({ translations: [["house", "haus"], ["tree"]], ...options });
}

export const MODEL_FILES = createModelFiles({ hasDense: true });

export function useHubFixture() {
  const fixture = {} as { hub: Awaited<ReturnType<typeof startHubServer>>; directory: string; modelCache: string };
  beforeEach(async () => {
    fixture.hub = await startHubServer({ [MODEL_NAME]: MODEL_FILES });
    fixture.directory = createTempDirectory();
    fixture.modelCache = join(fixture.directory, "huggingface/hub/models--acme--tiny");
    stubEnvironment(fixture.hub.getEnvironment(fixture.directory));
  });
  afterEach(async () => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    await fixture.hub[Symbol.asyncDispose]();
  });
  return fixture;
}

export function stubEnvironment(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** Opens a source, embeds `words` and closes it. */
export async function embedWords(options = {}, words = WORDS): Promise<Float32Array> {
  await using source = await openWordVectorSource(["en", "de"], { encoder: MODEL_NAME, threads: 1, ...options });
  return (await source.embed(words, "en")).values;
}

/** Computes the vectors in one batch, without the hub or any cache. */
export async function computeExpectedVectors(files = MODEL_FILES, words = WORDS): Promise<Float32Array> {
  const directory = createTempDirectory(files);
  const model = { name: "expected", resolve: async (file: string) => files[file] && join(directory, file) };
  await using embedder = await loadTransformer(model, await readArchitecture(model), { threads: 1 });
  return (await embedder.embed(words)).values;
}

export function listMatches(directory: string, pattern: string): string[] {
  return globSync(pattern, { cwd: directory }).sort();
}
