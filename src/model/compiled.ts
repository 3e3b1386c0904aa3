// The native objects of a model. Each is built on first use, and cached for as long as its data is alive.
import {
  createVocabulary,
  getExecutionContext,
  loadBinding,
  type StringList,
  type Vocabulary,
} from "../core/binding.js";
import { memoize } from "../core/memoize.js";
import { runSteps, type Steps } from "../core/steps.js";
import { computeInferenceCounts, type LanguageData } from "./data.js";

type WordList = Pick<LanguageData, "rules" | "words">;

/** The number of strings that one native call copies. */
const STRING_CHUNK_LENGTH = 8192;

const vocabularies = new WeakMap<WordList, Vocabulary>();

/** Returns the encoder from text to the ids of `words`, which are a language's words or its terms. */
export function getNativeVocabulary(language: WordList): Vocabulary {
  return vocabularies.getOrInsertComputed(language, ({ rules, words }) => createVocabulary(rules, words));
}

/** Like `getNativeVocabulary`, but does not block the event loop. */
export const loadNativeVocabulary = memoize(async (language: WordList, threads?: number): Promise<Vocabulary> => {
  const cached = vocabularies.get(language);
  if (cached) return cached;
  const words = await runSteps(copyStrings(language.words));
  return vocabularies.getOrInsert(language, await words.buildVocabulary(language.rules, getExecutionContext(threads)));
});

export function* copyStrings(strings: string[]): Steps<StringList> {
  const list = new (loadBinding().StringList)();
  for (let start = 0; start < strings.length; start += STRING_CHUNK_LENGTH) {
    list.extend(strings.slice(start, start + STRING_CHUNK_LENGTH));
    yield;
  }
  return list;
}

/** Returns the object that infers topic proportions in a language. `alpha` must be that of the language's model. */
export const getNativeTopics = memoize((language: LanguageData, alpha: number[]) => {
  const topics = language.unedited ?? { ...language, alpha, topicMap: undefined };
  return new (loadBinding().Topics)(computeInferenceCounts(topics), topics.alpha, language.beta, topics.topicMap);
});
