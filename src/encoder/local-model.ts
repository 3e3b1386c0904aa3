// A model in a local directory.
import { createHash, hash } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { basename, join, resolve } from "node:path";
import { DiskCache } from "./disk-cache.js";
import { hashFile, statFile } from "./files.js";
import type { PretrainedModel } from "./pretrained.js";
import { createEncoderError } from "./source.js";
import { requireFile } from "./transformer/config.js";

/** The coarsest resolution of file times, which is FAT's. A file that is newer can change and keep its times. */
const TIME_RESOLUTION_MS = 2000;

export class LocalModel implements PretrainedModel {
  readonly publicName: string;
  private readonly directory: string;
  /** The state of each file when it was first resolved. */
  private readonly statsByFile = new Map<string, BigIntStats>();

  constructor(
    readonly name: string,
    private readonly signal?: AbortSignal,
  ) {
    this.directory = resolve(name);
    this.publicName = basename(this.directory);
  }

  async resolve(file: string): Promise<string | undefined> {
    const path = join(this.directory, file);
    const stats = await statFile(path);
    if (stats) this.statsByFile.getOrInsert(file, stats);
    return stats && path;
  }

  /** Hashes `files` and the configuration files that have been resolved. */
  async getRevision(files: string[]): Promise<string> {
    for (const file of files) await requireFile(this, file);
    const cache = new DiskCache("file-hashes");
    const fileHashes: string[][] = [];
    for (const [file, stats] of this.statsByFile) {
      const path = join(this.directory, file);
      const key = `${path}\0${formatIdentity(stats)}`;
      let digest = cache.read([key]).get(key);
      if (!digest) {
        const isSettled = Date.now() - Number(stats.ctimeMs) > TIME_RESOLUTION_MS;
        digest = Buffer.from(await hashFile(path, createHash("sha256"), this.signal), "hex");
        await this.assertUnchanged();
        if (isSettled) cache.write([[key, digest]]);
      }
      fileHashes.push([file, digest.toHex()]);
    }
    return hash("sha256", JSON.stringify(fileHashes.sort()));
  }

  async assertUnchanged(): Promise<void> {
    for (const [file, stats] of this.statsByFile) {
      const currentStats = await statFile(join(this.directory, file));
      if (currentStats && formatIdentity(currentStats) === formatIdentity(stats)) continue;
      throw createEncoderError(this.name, `${file} changed while it was in use. Run again.`);
    }
  }
}

/** Every write changes `ctime`, which a program cannot set as it can `mtime`. */
function formatIdentity({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return [dev, ino, size, mtimeNs, ctimeNs].join();
}
