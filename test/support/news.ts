// A train and test split of the example news corpus, and a model trained on it.
import { loadModel, readCorpus, train } from "../../lib/index.js";
import { createTempPath, NEWS_FILES } from "./files.ts";

const LAST_TRAINING_ID = "story-084";

export const filterByLanguage = (documents, language) => documents.filter(({ lang }) => lang === language);

/** Returns the first 84 stories in four languages as `trainingSet`, and the other 28 as `testSet`. */
export async function splitNews() {
  const stories = await Array.fromAsync(await readCorpus(NEWS_FILES));
  return {
    trainingSet: stories.filter(({ id }) => id <= LAST_TRAINING_ID),
    testSet: stories.filter(({ id }) => id > LAST_TRAINING_ID),
  };
}

/** Trains seven topics on the training set, saves the model at `modelPath`, and returns it as loaded from there. */
export async function trainNewsModel(options = {}) {
  const { trainingSet, testSet } = await splitNews();
  const modelPath = createTempPath("news.ctm");
  await (await train(trainingSet, { topics: 7, ...options })).save(modelPath);
  return { model: await loadModel(modelPath), modelPath, trainingSet, testSet };
}
