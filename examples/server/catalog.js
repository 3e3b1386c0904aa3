// Keeps an index equal to the article table, also while the model is retrained.
import { train } from "crosstopic";

export class Catalog {
  #articles;
  #model;
  #queue = Promise.resolve();
  /** The updates since the running retrain began. Undefined if none is running. */
  #updateLog;

  constructor(articles, model, index) {
    this.#articles = articles;
    this.#model = model;
    this.index = index;
  }

  put(article) {
    return this.#enqueue(async () => {
      await this.index.add(article);
      // The index normalizes keys, such as "EN" to "en". The table must use the same ones.
      const { id, lang } = this.index.get(article.id, article.lang);
      this.#articles.put({ ...article, id, lang });
      this.#updateLog?.push((index) => index.add(article));
    });
  }

  /** Resolves to false if there is no such article. */
  delete(id, lang) {
    return this.#enqueue(async () => {
      const article = this.index.get(id, lang);
      if (!article) return false;
      this.#articles.delete(article);
      await this.index.remove(id, lang);
      this.#updateLog?.push((index) => index.remove(id, lang));
      return true;
    });
  }

  /** Replaces the model and the index. If it fails, the old ones stay in use. */
  async retrain(modelPath, options) {
    if (this.#updateLog) throw new Error("A retrain is already running.");
    this.#updateLog = [];
    try {
      const model = await train(this.#articles, { ...options, initModel: this.#model });
      const index = await model.index(this.#articles, options);
      await model.save(modelPath);
      // No update runs between the replay and the swap, because both are one task of the queue.
      await this.#enqueue(async () => {
        for (const applyUpdate of this.#updateLog) await applyUpdate(index);
        [this.#model, this.index] = [model, index];
      });
    } finally {
      this.#updateLog = undefined;
    }
  }

  #enqueue(task) {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }
}
