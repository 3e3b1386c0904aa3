// A model whose four topics are the four themes of the generated corpus.
import { train } from "../../lib/index.js";
import { generateCorpus, getTheme } from "./corpora.ts";

/** Returns the model, and the index of each theme's topic. */
export async function trainThemeModel() {
  const model = await train(generateCorpus({ tuples: 200 }), { topics: 4, iterations: 150, links: "id" });
  const themes = model.topics().map(({ words }) => getTheme(words.en[0].word));
  return { model, topicByTheme: themes.map((_, theme) => themes.indexOf(theme)) };
}

/** Returns an English document with one known token and the given `fields`. */
export const createDocument = (fields) => ({ lang: "en", tokens: ["en0_0"], ...fields });
