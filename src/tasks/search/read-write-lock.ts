/** Runs any number of read tasks concurrently, or one write task, in order of arrival. */
export class ReadWriteLock {
  /** Resolves when the most recent write task has settled. */
  #lastWrite: Promise<unknown> = Promise.resolve();
  /** Each resolves when a read task that arrived after `#lastWrite` has settled. */
  readonly #pendingReads = new Set<Promise<unknown>>();

  read<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#lastWrite.then(task);
    const settled: Promise<unknown> = result.catch(() => {}).then(() => this.#pendingReads.delete(settled));
    this.#pendingReads.add(settled);
    return result;
  }

  write<T>(task: () => Promise<T>): Promise<T> {
    const result = Promise.all([this.#lastWrite, ...this.#pendingReads]).then(task);
    this.#pendingReads.clear();
    this.#lastWrite = result.catch(() => {});
    return result;
  }
}
