// The example news corpus and its dictionaries. Each of its 112 articles is in English, German, Spanish and Chinese.
import { join } from "node:path";
import { readCorpus, readDictionary } from "../../lib/index.js";
import { argmax } from "./corpora.ts";
import { NEWS_FILES, ROOT } from "./files.ts";

export const ARTICLES = await Array.fromAsync(await readCorpus(NEWS_FILES));

export const DICTIONARIES = await readDictionary(
  ["de", "es", "zh"].map((lang) => join(ROOT, `examples/dictionaries/en-${lang}.tsv`)),
);
export const [EN_DE_DICTIONARY, EN_ES_DICTIONARY, EN_ZH_DICTIONARY] = DICTIONARIES;

export const getArticleNumber = ({ id }) => Number(id.slice(-3));

/** Returns every article in each of `languages`. Translations have the same id. */
export const selectLinkedArticles = (...languages) => ARTICLES.filter(({ lang }) => languages.includes(lang));

/** Returns every article in only one of `languages`. */
export const selectUnlinkedArticles = (...languages) =>
  ARTICLES.filter((article) => article.lang === languages[getArticleNumber(article) % languages.length]);

/** Returns the fraction of articles that have the same most probable topic in both languages of `model`. */
export async function measureTopicAgreement(model) {
  const [first, second] = await Promise.all(model.languages.map((lang) => model.infer(selectLinkedArticles(lang))));
  return first.filter(({ topics }, index) => argmax(topics) === argmax(second[index].topics)).length / first.length;
}
