// The articles with their text, which an index does not keep. Replace this class with your own database.
import { DatabaseSync } from "node:sqlite";

export class ArticleTable {
  #sql;

  constructor(path) {
    const database = new DatabaseSync(path);
    database.exec("CREATE TABLE IF NOT EXISTS articles (id TEXT, lang TEXT, json TEXT, PRIMARY KEY (id, lang))");
    this.#sql = database.createTagStore();
  }

  put(article) {
    this.#sql.run`REPLACE INTO articles VALUES (${article.id}, ${article.lang}, ${JSON.stringify(article)})`;
  }

  delete({ id, lang }) {
    this.#sql.run`DELETE FROM articles WHERE id = ${id} AND lang = ${lang}`;
  }

  /** Reads in key order, so that no article is yielded twice if the table changes meanwhile. */
  *[Symbol.iterator]() {
    const readPageAfter = ({ id, lang }) =>
      this.#sql.all`SELECT * FROM articles WHERE (id, lang) > (${id}, ${lang}) ORDER BY id, lang LIMIT 500`;
    for (let rows = readPageAfter({ id: "", lang: "" }); rows.length > 0; rows = readPageAfter(rows.at(-1))) {
      for (const { json } of rows) yield JSON.parse(json);
    }
  }
}
