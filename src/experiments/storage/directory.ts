// An experiment's output directory, which holds everything that its runs read and write. Every write is atomic.
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import * as v from "valibot";
import type { NgramModel } from "../../core/binding.js";
import { CrosstopicError, toFileError } from "../../core/errors.js";
import { formatIssue } from "../../core/schema.js";
import type { Subset } from "../../evaluation/subset.js";
import { checkVersion } from "../../io/container/format.js";
import { writeAtomically } from "../../io/output/write.js";
import { readJsonFile } from "../../io/readers/json.js";
import { readArpa } from "../../tasks/lm/arpa.js";
import { ARPA_FILE, type FileType, FORMAT_FILE, type JsonFileType, TOKEN_FILE } from "./formats.js";
import { readTokenFile } from "./token-file.js";

/** Version 2 differs from version 1 only in the default text version of its runs. */
const EXPERIMENT_FORMAT = { name: "experiment", version: 2 };

/** The cache holds the inputs of a few runs, which is enough because runs on the same inputs are consecutive. */
const MAX_CACHED_FILES = 24;

export class ExperimentDirectory {
  readonly root: string;
  /** The format version of the directory. `initialize` reads it, and never upgrades it. */
  formatVersion = EXPERIMENT_FORMAT.version;
  /** Parsed input files by path, from the least to the most recently used. */
  readonly #cache = new Map<string, Promise<unknown>>();

  constructor(root: string) {
    this.root = resolve(root);
  }

  /** Creates the directory if necessary. Throws if a newer release wrote it. */
  async initialize(): Promise<void> {
    if (this.hasFile(FORMAT_FILE, EXPERIMENT_FORMAT.name)) {
      const { version } = await this.readJson(FORMAT_FILE, EXPERIMENT_FORMAT.name);
      checkVersion(this.root, EXPERIMENT_FORMAT, version);
      this.formatVersion = version;
    }
    for (const name of ["inputs", "runs", "plots"]) {
      const path = join(this.root, name);
      await mkdir(path, { recursive: true }).catch((error) => {
        throw toFileError("write", path, error);
      });
    }
    await this.writeJson(FORMAT_FILE, EXPERIMENT_FORMAT.name, { ...EXPERIMENT_FORMAT, version: this.formatVersion });
  }

  getPath({ subdirectory, extension }: FileType, key: string): string {
    return join(this.root, subdirectory, `${key}.${extension}`);
  }

  hasFile(type: FileType, key: string): boolean {
    return existsSync(this.getPath(type, key));
  }

  writeJson<T>(type: JsonFileType<T>, key: string, value: T): Promise<void> {
    return writeAtomically(this.getPath(type, key), [JSON.stringify(type.serialize(value))]);
  }

  async readJson<T>(type: Omit<JsonFileType<T>, "serialize">, key: string): Promise<T> {
    const path = this.getPath(type, key);
    const result = v.safeParse(type.schema, await readJsonFile(path), { abortEarly: true });
    if (result.success) return result.output;
    const problem = formatIssue(result.issues[0]);
    throw new CrosstopicError("DAMAGED_FILE", `${path} is damaged: ${problem}. Delete it, and run again.`);
  }

  loadTokens(key: string): Promise<Subset[]> {
    return this.#loadCached(this.getPath(TOKEN_FILE, key), readTokenFile);
  }

  loadNgramModel(key: string): Promise<NgramModel> {
    return this.#loadCached(this.getPath(ARPA_FILE, key), (path) => readArpa(path, {}));
  }

  #loadCached<T>(path: string, load: (path: string) => Promise<T>): Promise<T> {
    const cache = this.#cache;
    const value = (cache.get(path) as Promise<T> | undefined) ?? load(path);
    cache.delete(path);
    cache.set(path, value);
    const [leastRecentPath] = cache.keys();
    if (cache.size > MAX_CACHED_FILES) cache.delete(leastRecentPath);
    value.catch(() => cache.delete(path));
    return value;
  }
}
