// An encoder for generated corpora, whose words are a language code followed by a meaning, such as `de3_12`.
import seedrandom from "seedrandom";

function generateVector(seed, dimension) {
  const random = seedrandom.alea(seed);
  return Array.from({ length: dimension }, () => random() - 0.5);
}

/**
 * A word's vector is the sum of one for its meaning, one for its theme (the meaning before `_`), and one for its
 * language. `getMeaning(meaning, lang)` can replace the meaning, to make the encoder wrong.
 */
export function createPlantedEncoder({ getMeaning = (meaning) => meaning, dimension = 64 } = {}) {
  const embedWord = (word, lang) => {
    const meaning = getMeaning(word.slice(lang.length), lang);
    const seeds = [`meaning ${meaning}`, `theme ${meaning.split("_")[0]}`, `language ${lang}`];
    const [first, second, third] = seeds.map((seed) => generateVector(seed, dimension));
    return first.map((value, index) => value + 0.5 * second[index] + third[index]);
  };
  return { name: "planted", embed: (words, lang) => words.map((word) => embedWord(word, lang)) };
}
