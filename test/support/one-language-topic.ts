// A model with a topic that only its English documents have, and a corpus whose countries coincide with language.
import { train } from "../../lib/index.js";
import { generateCorpus, getTheme } from "./corpora.ts";

/** Returns the model, its documents, and the index of the marked topic. January has only English documents. */
export async function trainOneLanguageTopic() {
  const documents = generateCorpus()
    .filter(({ lang, tokens }) => lang === "en" || getTheme(tokens[0]) < 3)
    .map((document) => {
      const isEnglish = document.lang === "en";
      const number = Number(document.id.slice(1));
      const date = isEnglish && number < 60 ? "2025-01-15" : "2025-02-15";
      return { ...document, country: isEnglish ? "UK" : "Germany", desk: `desk ${number % 5}`, date };
    });
  const model = await train(documents, { topics: 4, iterations: 150, links: "id" });
  const markedTopic = model.topics().find(({ words }) => getTheme(words.en[0].word) === 3).topic;
  return { model, documents, markedTopic };
}
