import seedrandom from "seedrandom";

/** Generates linked, tokenised documents, each on one theme. A word such as `en3_12` names its theme. */
export function generateCorpus({
  tuples = 120,
  themes = 4,
  length = 25,
  languages = ["en", "de"],
  seed = "planted",
} = {}) {
  const random = seedrandom(seed);
  return Array.from({ length: tuples }).flatMap((_, tuple) =>
    languages.map((lang) => ({
      id: `d${tuple}`,
      lang,
      tokens: Array.from({ length }, () => `${lang}${tuple % themes}_${Math.floor(30 * random() ** 2)}`),
    })),
  );
}

export const getTheme = (word) => Number(/(\d+)_/.exec(word)[1]);

export const argmax = (values) => values.indexOf(Math.max(...values));

export const sum = (values) => values.reduce((a, b) => a + b, 0);
