// Corpora of any size, as files of JSON Lines.
import { createWriteStream } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import seedrandom from "seedrandom";
import { readCorpus } from "../../lib/index.js";

const SYLLABLES = { en: ["bcdfghjklm", "aeiou"], de: ["npqrstvwxz", "aeiou"] };
const [THEME_COUNT, WORDS_PER_THEME] = [200, 300];

function createWord(number, lang) {
  const [consonants, vowels] = SYLLABLES[lang];
  const syllables = [...number.toString(10).padStart(3, "0")].map(
    (digit, position) => consonants[digit] + vowels[position % 5],
  );
  return `${syllables.join("")}k`;
}

async function writeDocuments(directory, lang, documents) {
  const path = join(directory, `${lang}.jsonl`);
  async function* generateLines() {
    for await (const document of documents) yield `${JSON.stringify(document)}\n`;
  }
  await pipeline(generateLines, createWriteStream(path));
  return path;
}

/**
 * Translations in two synthetic languages, with an id, a label and a date. Half of the words come from a document's
 * theme, and half from a Zipf law over an unbounded vocabulary, so that the vocabulary grows with the corpus as a real one does.
 */
export async function writeGenerated(directory, { pairs, length }) {
  function* generateDocuments(lang) {
    const [sharedRandom, languageRandom] = [seedrandom.alea("scale"), seedrandom.alea(lang)];
    for (let pair = 0; pair < pairs; pair++) {
      const theme = Math.floor(THEME_COUNT * sharedRandom());
      const drawThemeWord = (random) => WORDS_PER_THEME * theme + Math.floor(WORDS_PER_THEME ** random());
      const drawGeneralWord = (random) => Math.floor(30 / (1 - random()) ** 2) % 1e9;
      const word = (random) =>
        createWord(random() < 0.5 ? 2 * drawThemeWord(random) : 2 * drawGeneralWord(random) + 1, lang);
      const words = Array.from({ length: Math.ceil(length * (0.5 + sharedRandom())) }, (_, position) =>
        word(position % 4 ? sharedRandom : languageRandom),
      );
      const date = `20${10 + (pair % 15)}-0${1 + (pair % 9)}-15`;
      yield { id: `https://example.org/${pair}`, lang, text: `${words.join(" ")}.`, labels: [`l${theme % 9}`], date };
    }
  }
  return [
    await writeDocuments(directory, "en", generateDocuments("en")),
    await writeDocuments(directory, "de", generateDocuments("de")),
  ];
}

/**
 * Writes `copies` copies of a real corpus. Exact duplicates would add no words, so in each further copy a third of the
 * long Latin words get a suffix that is unique to that copy.
 */
export async function writeCopies(directory, files, copies) {
  async function* generateDocuments(corpus) {
    for (let copy = 0; copy < copies; copy++) {
      const isNew = (word) => (word.charCodeAt(1) + word.charCodeAt(4) + copy) % 3 === 0;
      const addSuffix = (word) => (copy > 0 && isNew(word) ? `${word}${createWord(copy, "de").slice(-3)}` : word);
      for await (const { id, lang, text } of corpus)
        yield { id: `${copy}-${id}`, lang, text: text.replace(/[a-z]{7,}/gi, addSuffix) };
    }
  }
  const paths = [];
  for (const file of files) {
    const corpus = await readCorpus(file);
    paths.push(await writeDocuments(directory, basename(file).split(".")[0], generateDocuments(corpus)));
  }
  return paths;
}
