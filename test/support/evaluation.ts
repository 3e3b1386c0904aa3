import { TopicModel } from "../../lib/api/model.js";
import { loadModel, train } from "../../lib/index.js";
import { generateCorpus, sum } from "./corpora.ts";
import { createTempPath } from "./files.ts";

const THEME_COUNT = 4;

export const mean = (values) => sum(values) / values.length;

const addThemeLabel = (document) => ({ ...document, labels: `theme${document.id.slice(1) % THEME_COUNT}` });

export const TRAINING_DOCUMENTS = generateCorpus().map(addThemeLabel);
export const TEST_DOCUMENTS = generateCorpus({ tuples: 40, seed: "test" }).map(addThemeLabel);

/** Trains on `TRAINING_DOCUMENTS`, with one topic for each theme. The model is saved and loaded again. */
export async function trainEvaluationModel() {
  const path = createTempPath("model.ctm");
  await (await train(TRAINING_DOCUMENTS, { topics: THEME_COUNT, iterations: 60, seed: 2 })).save(path);
  return loadModel(path);
}

/** Returns a copy of `model` in which, for each of `langs`, topic `k` has become topic `k + 1`. */
export function rotateTopics(model, langs) {
  const data = TopicModel.getData(model);
  const languages = data.languages.map((language) => {
    if (!langs.includes(language.rules.lang)) return language;
    const columns = language.counts.columns.map((topic) => (topic + 1) % data.alpha.length);
    return { ...language, counts: { ...language.counts, columns } };
  });
  return new TopicModel({ ...data, languages });
}
