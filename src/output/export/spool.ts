import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { toFileError } from "../../core/errors.js";

/**
 * A sequence of values that is buffered in a temporary file. It uses V8's serialization format, because formatting and
 * parsing numbers as text would cost more than the rest of an export.
 */
export class Spool<T> implements AsyncDisposable {
  readonly #file: FileHandle;
  readonly #byteLengths: number[] = [];

  /** The file is unlinked at once, so that it is removed even if the process is killed. */
  static async open<T>(): Promise<Spool<T>> {
    const path = join(tmpdir(), `crosstopic-${randomUUID()}`);
    const file = await open(path, "wx+", 0o600).catch(throwWriteError);
    await unlink(path);
    return new Spool(file);
  }

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  async append(value: T): Promise<void> {
    const bytes = serialize(value);
    this.#byteLengths.push(bytes.length);
    await this.#file.appendFile(bytes).catch(throwWriteError);
  }

  async *readAll(): AsyncGenerator<T> {
    let position = 0;
    for (const byteLength of this.#byteLengths) {
      const { buffer } = await this.#file.read(Buffer.alloc(byteLength), 0, byteLength, position);
      position += byteLength;
      yield deserialize(buffer);
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#file.close();
  }
}

function throwWriteError(cause: unknown): never {
  throw toFileError("write", `a temporary file in ${tmpdir()}`, cause);
}
