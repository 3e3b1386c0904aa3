import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { DICTIONARY_OPTION, SEED_WORDS_OPTION, STOPWORDS_OPTION } from "../../../lib/input/resources/options.js";

const createDictionary = (pair, languages = ["en", "de"]) => ({ languages, pairs: [pair] });
const DICTIONARY = createDictionary(["oak", "Eiche"]);

describe.each([
  {
    name: "dictionary",
    option: DICTIONARY_OPTION,
    validValues: [DICTIONARY, [DICTIONARY], [[DICTIONARY], DICTIONARY], [], createDictionary(["oak", "Eiche", 0])],
    invalidValues: [
      "en-de.tsv",
      { languages: ["en", "de"] },
      createDictionary(["oak"]),
      createDictionary(["oak", 1]),
      createDictionary(["oak", "Eiche", -1]),
      createDictionary(["oak", "Eiche", Infinity]),
      createDictionary(["oak", "Eiche"], ["en", "de", "fr"]),
    ],
  },
  {
    name: "stopwords",
    option: STOPWORDS_OPTION,
    validValues: [["the"], { en: ["the"], "*": [] }, { constructor: ["the"] }],
    invalidValues: ["the", [["the"]], { en: "the" }, { constructor: 1 }],
  },
  {
    name: "seedWords",
    option: SEED_WORDS_OPTION,
    validValues: [[], [{ name: "Trees", words: ["oak"] }], [{ name: "Trees", words: [], lang: "en" }]],
    invalidValues: [{ Trees: ["oak"] }, [{ name: " ", words: ["oak"] }], [{ name: "Trees", words: "oak" }]],
  },
])("the schema of $name", ({ option, validValues, invalidValues }) => {
  test.for(validValues.map((value) => [value]))("accepts %j", ([value]) => {
    expect(v.is(option.schema, value)).toBe(true);
  });

  test.for(invalidValues.map((value) => [value]))("rejects %j", ([value]) => {
    expect(v.is(option.schema, value)).toBe(false);
  });
});
