// A private key-value cache on disk. It never throws: an entry that cannot be read or verified is a miss.
import { hash } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { crc32 } from "node:zlib";

/** SQLite is synchronous, so the event loop is blocked while it waits for another process. */
const BUSY_TIMEOUT_MS = 1000;
/** SQLITE_ERROR, which a different schema causes, SQLITE_CORRUPT and SQLITE_NOTADB. */
const CORRUPTION_CODES = [1, 11, 26];
const SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER)";

function getCacheDirectory(): string {
  const { CROSSTOPIC_CACHE, LOCALAPPDATA, XDG_CACHE_HOME = "" } = process.env;
  if (CROSSTOPIC_CACHE) return resolve(CROSSTOPIC_CACHE);
  if (isAbsolute(XDG_CACHE_HOME)) return join(XDG_CACHE_HOME, "crosstopic");
  if (process.platform === "win32")
    return join(LOCALAPPDATA || join(homedir(), "AppData", "Local"), "crosstopic", "Cache");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "crosstopic");
}

export class DiskCache {
  /** `name` is the path of the database within the cache directory, without an extension. */
  constructor(private readonly name: string) {}

  /** Returns the entries of those of `keys` that are cached. */
  read(keys: Iterable<string>): Map<string, Uint8Array> {
    const entries = new Map<string, Uint8Array>();
    this.runTransaction("BEGIN", (database) => {
      const select = database.prepare("SELECT value, checksum FROM entries WHERE key = ?");
      for (const key of keys) {
        const keyHash = this.hashKey(key);
        const { value, checksum } = select.get(keyHash) ?? {};
        if (value instanceof Uint8Array && checksum === computeChecksum(keyHash, value)) entries.set(key, value);
      }
    });
    return entries;
  }

  write(entries: Iterable<readonly [string, Uint8Array]>): void {
    this.runTransaction("BEGIN IMMEDIATE", (database) => {
      const insert = database.prepare("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)");
      for (const [key, value] of entries) {
        const keyHash = this.hashKey(key);
        insert.run(keyHash, value, computeChecksum(keyHash, value));
      }
    });
  }

  /** UTF-8 would give all unpaired surrogates one hash. */
  private hashKey(key: string): Uint8Array {
    return hash("sha256", Buffer.from(`${this.name}\0${key}`, "utf16le"), "buffer").subarray(0, 16);
  }

  /** Opens the database for each transaction, so that it can be deleted at any time. A corrupt one is deleted here. */
  private runTransaction(begin: string, action: (database: DatabaseSync) => void): void {
    try {
      const path = join(getCacheDirectory(), `${this.name}.sqlite`);
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      // SQLite gives the journal the mode of the database. Closing an existing file would release this process's locks.
      if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
      try {
        using database = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
        // The checksums detect what a power failure damages, so writes need no fsync.
        database.exec(`PRAGMA page_size = 16384; PRAGMA synchronous = OFF; ${SCHEMA}; ${begin}`);
        action(database);
        database.exec("COMMIT");
      } catch (error) {
        // The low byte is the primary result code.
        if (CORRUPTION_CODES.includes((error as { errcode: number }).errcode & 0xff)) rmSync(path);
      }
    } catch {
      // The directory is not writable. The caller computes the values again.
    }
  }
}

/** SQLite does not detect a damaged value. */
function computeChecksum(keyHash: Uint8Array, value: Uint8Array): number {
  return crc32(value, crc32(keyHash));
}
