// The options through which a program passes resources, with their schemas.
import * as v from "valibot";
import { opaqueRecord } from "../../core/schema.js";

/** Unlike `v.array`, this builds no copy of the array, which for a dictionary may have millions of items. */
function largeArray(item: v.GenericSchema): v.GenericSchema {
  return v.custom((value) => Array.isArray(value) && value.every((element) => v.is(item, element)));
}

const WORD_LIST = v.array(v.string());
const WORD_PAIR = v.tuple([v.string(), v.string(), v.nullish(v.pipe(v.number(), v.finite(), v.minValue(0)))]);
const DICTIONARY = v.object({ languages: v.strictTuple([v.string(), v.string()]), pairs: largeArray(WORD_PAIR) });
const DICTIONARIES = v.union([DICTIONARY, v.array(DICTIONARY)]);
const SEED_TOPIC = v.object({
  name: v.pipe(v.string(), v.trim(), v.nonEmpty()),
  words: WORD_LIST,
  lang: v.nullish(v.string()),
});

export const DICTIONARY_OPTION = {
  expected: 'the result of readDictionary, or like {languages: ["en", "de"], pairs: [["house", "Haus"]]}',
  schema: v.union([DICTIONARY, v.array(DICTIONARIES)]),
};

/** `parseDocumentLink` validates each link when it is used, so that the error can give its index. */
export const DOCUMENT_LINKS_OPTION = { expected: "a list of links", schema: v.array(v.unknown()) };

export const SEED_WORDS_OPTION = {
  expected: 'the result of readSeedWords, or like [{name: "Economy", words: ["bank", "inflation"]}]',
  schema: v.array(SEED_TOPIC),
};

export const STOPWORDS_OPTION = {
  expected: "a list of words, or such lists by language",
  schema: v.union([WORD_LIST, v.pipe(opaqueRecord(), v.transform(Object.values), v.array(WORD_LIST))]),
};
