// One model's directory in the cache of huggingface_hub:
//   blobs/HASH               the content of a file
//   snapshots/COMMIT/FILE    a symbolic link to a blob, or the content if the system has no links
//   refs/REVISION            the commit of a branch or tag
//   .no_exist/COMMIT/FILE    an empty marker for a file that the commit lacks
//   trees/COMMIT.json        the list of the commit's files, which only Python writes
import { randomUUID } from "node:crypto";
import { copyFile, mkdir, readFile, rename, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import * as v from "valibot";
import { statFile } from "../files.js";
import { type Absence, COMMIT_HASH, type RemoteFile } from "./client.js";
import type { HubEnvironment } from "./environment.js";

const TREE = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ format_version: v.literal(1), files: v.record(v.string(), v.unknown()) }),
);

export class ModelCache {
  readonly directory: string;
  private readonly lockDirectory: string;

  constructor(
    name: string,
    private readonly environment: HubEnvironment,
  ) {
    const directoryName = `models--${name.replace("/", "--")}`;
    this.directory = join(environment.cacheDirectory, directoryName);
    this.lockDirectory = join(environment.cacheDirectory, ".locks", directoryName);
  }

  /** The lock and the partial file are not Python's, whose `flock` Node cannot take. Its cache commands list both. */
  getBlobPaths(hash: string): { blobPath: string; partialPath: string; lockPath: string } {
    const blobPath = join(this.directory, "blobs", hash);
    const lockPath = join(this.lockDirectory, `${hash}.crosstopic.lock`);
    return { blobPath, partialPath: `${blobPath}.crosstopic.incomplete`, lockPath };
  }

  getSnapshotPath(commit: string, file: string): string {
    return join(this.directory, "snapshots", commit, file);
  }

  async hasFile(commit: string, file: string): Promise<boolean> {
    return Boolean(await statFile(this.getSnapshotPath(commit, file)));
  }

  async hasBlob({ hash, size }: RemoteFile): Promise<boolean> {
    const stats = await statFile(this.getBlobPaths(hash).blobPath);
    return stats !== undefined && (size === undefined || Number(stats.size) === size);
  }

  /** Adds a blob to its snapshot. Without symbolic links, a new blob is moved, and one that may be in use is copied. */
  async linkBlob({ commit, file, hash }: RemoteFile, isNewBlob: boolean): Promise<void> {
    const { blobPath } = this.getBlobPaths(hash);
    await replaceFile(this.getSnapshotPath(commit, file), async (tempPath) => {
      const storeContent = () => (isNewBlob ? rename : copyFile)(blobPath, tempPath);
      if (!this.environment.usesSymlinks) return storeContent();
      await symlink(relative(dirname(tempPath), blobPath), tempPath).catch(storeContent);
    });
  }

  async readAbsence(commit: string, file: string): Promise<Absence | undefined> {
    if (await statFile(this.getMarkerPath(commit, file, "confirmed"))) return "confirmed";
    const tree = v.safeParse(TREE, await readOptionalText(join(this.directory, "trees", `${commit}.json`)));
    if (tree.success && !Object.hasOwn(tree.output.files, file)) return "confirmed";
    return (await statFile(this.getMarkerPath(commit, file, "unconfirmed"))) && "unconfirmed";
  }

  async writeAbsence(commit: string, file: string, absence: Absence): Promise<void> {
    await writeOptionalText(this.getMarkerPath(commit, file, absence), "");
  }

  /** Python never requests a marked file again, so an unconfirmed absence has a name that it does not read. */
  private getMarkerPath(commit: string, file: string, absence: Absence): string {
    return join(this.directory, ".no_exist", commit, absence === "confirmed" ? file : `${file}.unconfirmed`);
  }

  async readRef(revision: string): Promise<string | undefined> {
    const commit = (await readOptionalText(join(this.directory, "refs", revision))).trim();
    return COMMIT_HASH.test(commit) ? commit : undefined;
  }

  async writeRef(revision: string, commit: string): Promise<void> {
    if (revision === commit || (await this.readRef(revision)) === commit) return;
    await writeOptionalText(join(this.directory, "refs", revision), commit);
  }
}

function readOptionalText(path: string): Promise<string> {
  return readFile(path, "utf8").catch(() => "");
}

/** Failures are ignored, so that a read-only cache that holds the model can be used. */
async function writeOptionalText(path: string, text: string): Promise<void> {
  await replaceFile(path, (tempPath) => writeFile(tempPath, text)).catch(() => {});
}

/** Replaces `path` atomically with the file or link that `create` makes. A link at `path` is not followed. */
async function replaceFile(path: string, create: (tempPath: string) => Promise<void>): Promise<void> {
  const tempPath = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await create(tempPath);
    await rename(tempPath, path);
  } finally {
    await rm(tempPath, { force: true });
  }
}
