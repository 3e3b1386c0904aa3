// A model on the Hugging Face Hub, at one commit. Its files are downloaded when they are first needed.
import { CrosstopicError } from "../../core/errors.js";
import { formatBytes } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import { MODEL_CARD_FILE } from "../model-card.js";
import type { PretrainedModel } from "../pretrained.js";
import { createProgressReporter } from "../progress.js";
import type { SourceOptions } from "../source.js";
import { requireFile } from "../transformer/config.js";
import { ModelCache } from "./cache.js";
import { COMMIT_HASH, createDownloadError, HubClient, type RemoteFile, TransientError } from "./client.js";
import { downloadFile, getFileSize } from "./download.js";
import { readHubEnvironment } from "./environment.js";

/** crosstopic does not read these small files. With them, sentence-transformers loads the cached model offline. */
const PYTHON_FILES = ["config_sentence_transformers.json", "tokenizer_config.json", "special_tokens_map.json"];

export class HubModel implements PretrainedModel {
  private constructor(
    readonly name: string,
    private readonly revision: string,
    private readonly commit: string,
    private readonly client: HubClient,
    private readonly cache: ModelCache,
    /** If the hub cannot be used, the error for a file that is not cached. */
    private readonly offlineError: CrosstopicError | undefined,
    private readonly options: SourceOptions,
  ) {}

  /** `revision` is a branch, a tag or a commit. If the hub cannot resolve it, the cached commit is used. */
  static async open(name: string, revision: string, options: SourceOptions): Promise<HubModel> {
    const environment = await readHubEnvironment();
    const { offlineVariable, cacheDirectory } = environment;
    const client = new HubClient(name, environment, options.signal);
    const cache = new ModelCache(name, environment);
    const cachedCommit = COMMIT_HASH.test(revision) ? revision : await cache.readRef(revision);
    const createModel = (commit: string, offlineError?: CrosstopicError) =>
      new HubModel(name, revision, commit, client, cache, offlineError, options);

    if (offlineVariable) {
      const problem = `${offlineVariable} is set, and ${cacheDirectory} has no complete copy of the revision "${revision}"`;
      const error = createDownloadError(name, `${problem}. Unset ${offlineVariable} to download it.`);
      if (!cachedCommit) throw error;
      return createModel(cachedCommit, error);
    }
    if (revision === cachedCommit && (await cache.hasFile(revision, "config.json"))) return createModel(revision);
    if (!cachedCommit || revision === cachedCommit) {
      const commit = await client.retry(() => client.fetchCommit(revision));
      await cache.writeRef(revision, cachedCommit ?? commit);
      return createModel(cachedCommit ?? commit);
    }
    try {
      return createModel(await client.fetchCommit(revision));
    } catch (error) {
      if (!(error instanceof CrosstopicError) || error.code === "ABORTED") throw error;
      options.onNotice?.(`Cannot check ${environment.endpoint} for a newer ${name}. Using the cached copy.`);
      return createModel(cachedCommit, error);
    }
  }

  get publicName(): string {
    return this.name;
  }

  async getRevision(): Promise<string> {
    return this.commit;
  }

  async resolve(file: string): Promise<string | undefined> {
    const { client, cache, commit } = this;
    const remote = await this.findUncached(file);
    if (remote) await downloadFile(client, cache, remote, { signal: this.options.signal });
    return (await cache.hasFile(commit, file)) ? cache.getSnapshotPath(commit, file) : undefined;
  }

  async prefetch(files: string[]): Promise<void> {
    const remoteFiles: RemoteFile[] = [];
    for (const file of files) {
      const remote = await this.findUncached(file);
      if (remote) remoteFiles.push(remote);
      else await requireFile(this, file);
    }
    if (remoteFiles.length > 0) {
      for (const file of PYTHON_FILES) await this.resolve(file);
      await this.downloadWithProgress(remoteFiles);
    }
    // Until now the ref has kept the previous commit, so that a failed update leaves a model for offline use.
    await this.cache.writeRef(this.revision, this.commit);
  }

  /** Returns `undefined` if `file` is cached, or if the model lacks it. */
  private async findUncached(file: string): Promise<RemoteFile | undefined> {
    const { client, cache, commit, offlineError } = this;
    if (await cache.hasFile(commit, file)) return undefined;
    const absence = await cache.readAbsence(commit, file);
    if (absence === "confirmed") return undefined;
    try {
      if (offlineError) throw offlineError;
      const metadata = await client.fetchMetadata(file, commit);
      if (typeof metadata === "object") return metadata;
      await cache.writeAbsence(commit, file, metadata);
    } catch (error) {
      // A cached commit is opened without a request, so this may be the first to find that there is no network.
      const isOffline = offlineError || (error instanceof TransientError && this.revision === commit);
      // Any file but the card may change the vectors, so one that is merely not cached must not be treated as absent.
      if (!isOffline || !(absence || file === MODEL_CARD_FILE)) throw error;
    }
    return undefined;
  }

  private async downloadWithProgress(remoteFiles: RemoteFile[]): Promise<void> {
    const { client, cache } = this;
    const { signal, onNotice, onProgress } = this.options;
    const newFiles: RemoteFile[] = [];
    for (const remote of remoteFiles) {
      // An earlier commit usually has the same weights.
      if (await cache.hasBlob(remote)) await downloadFile(client, cache, remote, { signal });
      else newFiles.push(remote);
    }
    if (newFiles.length === 0) return;

    const total = sum(newFiles.map(({ size = 0 }) => size));
    const byteCounts = await Promise.all(newFiles.map(({ hash }) => getFileSize(cache.getBlobPaths(hash).partialPath)));
    const action = sum(byteCounts) > 0 ? "Resuming the download of" : "Downloading";
    onNotice?.(`${action} ${this.name} (${formatBytes(total)}) to ${cache.directory}`);
    const reportProgress = createProgressReporter("download", total, sum(byteCounts), onProgress);
    for (const [index, remote] of newFiles.entries()) {
      const onBytes = (byteCount: number) => {
        byteCounts[index] = Math.min(byteCount, remote.size ?? 0);
        reportProgress(sum(byteCounts));
      };
      await downloadFile(client, cache, remote, { signal, onBytes });
      onBytes(remote.size ?? 0);
    }
  }
}
