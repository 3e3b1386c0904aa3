// A corpus in any number of languages: UNESCO's translations, and copies of them with permuted alphabets.
import { join } from "node:path";
import { readDictionary } from "../../lib/index.js";
import { md5, readTuples } from "./splits.js";

/** These have a dictionary to English. */
const REAL_LANGS = ["en", "es", "ru", "ar", "zh"];
const ALPHABETS = {
  es: "abcdefghijklmnopqrstuvwxyz",
  ru: "абвгдежзиклмнопрстуфхцчшщыэюя",
  ar: "بتثجحخدذرزسشصضطظعغفقكلمن",
};
const [TRAINING_COUNT, TEST_COUNT] = [300, 100];

function shuffle(items, seed, getKey = String) {
  const keyed = items.map((item) => [md5(seed + getKey(item)), item]);
  return keyed.sort(([a], [b]) => a.localeCompare(b)).map(([, item]) => item);
}

/** Returns the code of a language, the real language that it copies, and the function that converts that one's text. */
function createLanguage(index) {
  if (index < REAL_LANGS.length) return { lang: REAL_LANGS[index], source: REAL_LANGS[index], encipher: String };
  // ISO 639 reserves the codes from qaa to qtz for local use. Two before qda mean "undetermined".
  const lang = `q${String.fromCharCode(100 + Math.floor(index / 26), 97 + (index % 26))}`;
  const [source, alphabet] = Object.entries(ALPHABETS)[index % 3];
  const cipher = new Map(shuffle([...alphabet], lang).map((letter, position) => [alphabet[position], letter]));
  return {
    lang,
    source,
    encipher: (text) => text.toLowerCase().replace(/\p{L}/gu, (letter) => cipher.get(letter) ?? letter),
  };
}

/**
 * Returns `training` and `test` documents, equally many in each language. With `isLinked`, translations share an id.
 * Otherwise each language has its own sample, none translates an English document, and `dictionary` joins it to English.
 */
export async function createManyLanguages(data, languageCount, isLinked) {
  const tuples = await readTuples(REAL_LANGS.map((lang) => join(data, "unesco-heritage", `${lang}.jsonl.gz`)));
  const languages = Array.from({ length: languageCount }, (_, index) => createLanguage(index));
  const translate = ({ lang, source, encipher }, selected, idPrefix = "") =>
    selected.map((tuple) => {
      const { id, text, labels } = tuple.find((document) => document.lang === source);
      return {
        id: idPrefix + id,
        lang,
        text: encipher(text),
        labels: labels.filter((label) => label.startsWith("region:")).slice(0, 1),
      };
    });
  const [english, others] = [
    tuples.slice(TEST_COUNT, TEST_COUNT + TRAINING_COUNT),
    tuples.slice(TEST_COUNT + TRAINING_COUNT),
  ];
  const training = languages.flatMap((language) => {
    if (isLinked || language.lang === "en") return translate(language, english);
    return translate(
      language,
      shuffle(others, language.lang, ([{ id }]) => id).slice(0, TRAINING_COUNT),
      language.lang,
    );
  });
  const test = languages.flatMap((language) => translate(language, tuples.slice(0, TEST_COUNT)));
  const dictionary = isLinked ? undefined : await createDictionaries(data, languages.slice(1), training);
  return { training, test, dictionary };
}

/** Keeps the entries whose English word occurs in `documents`. */
async function createDictionaries(data, languages, documents) {
  const words = new Set(documents.flatMap(({ lang, text }) => (lang === "en" ? text.toLowerCase().split(/\W+/) : [])));
  const dictionaries = await readDictionary(
    REAL_LANGS.slice(1).map((lang) => join(data, `dictionaries/en-${lang}.tsv.gz`)),
  );
  return languages.map(({ lang, source, encipher }) => {
    const { pairs } = dictionaries.find((dictionary) => dictionary.languages[1] === source);
    return {
      languages: ["en", lang],
      pairs: pairs.filter(([word]) => words.has(word)).map(([word, translation]) => [word, encipher(translation)]),
    };
  });
}
