// The flags that `train` and `check` share, and the reading of the files that they name.
import type { Command } from "commander";
import { createOptionError } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import { RUN_OPTIONS } from "../core/run-options.js";
import { parseHubName } from "../encoder/model-name.js";
import { ENCODER_OPTIONS } from "../encoder/options.js";
import { type Corpus, readCorpus } from "../input/corpus/corpus.js";
import { READ_OPTIONS } from "../input/corpus/options.js";
import { readSeedWords } from "../input/resources/codebook.js";
import {
  DICTIONARY_FORMAT_OPTIONS,
  type DictionaryOptions,
  readDictionary,
} from "../input/resources/dictionary/index.js";
import { readDocumentLinks } from "../input/resources/document-links.js";
import { readStopwords } from "../input/resources/stopwords.js";
import { splitPathPrefix } from "../io/readers/paths.js";
import { FILE_OPTIONS, type FileOptions } from "../io/readers/text.js";
import { BLSA_OPTIONS } from "../training/blsa/options.js";
import { SEED_OPTIONS } from "../training/gibbs/seed-words.js";
import { TRANSFER_OPTIONS } from "../training/gibbs/transfers/transfer.js";
import {
  MODEL_OPTIONS,
  SAMPLER_OPTIONS,
  SUPERVISION_OPTIONS,
  TEXT_OPTIONS,
  TRAIN_OPTIONS,
  type TrainOptions,
} from "../training/options.js";
import { addFlags, appendFlagValue, INPUT_HELP, pickFlags } from "./flags.js";

const SUPERVISION_HEADING = "Cross-language supervision";

export function addTrainingFlags(command: Command): void {
  command.argument("<input...>", INPUT_HELP);
  addFlags(command, "Options", { ...MODEL_OPTIONS, ...RUN_OPTIONS });
  addFlags(command, "Input", READ_OPTIONS);
  addFlags(command, SUPERVISION_HEADING, ENCODER_OPTIONS);
  addFileFlag(command, SUPERVISION_HEADING, "word-vectors", "aligned .vec files instead of an encoder, as LANG=FILE");
  addFileFlag(
    command,
    SUPERVISION_HEADING,
    "dictionary",
    "word translations, named like en-de.tsv or with en:de= in front",
  );
  addFlags(command, SUPERVISION_HEADING, DICTIONARY_FORMAT_OPTIONS);
  addFileFlag(command, SUPERVISION_HEADING, "document-links", "your own weighted links between documents");
  addFlags(command, SUPERVISION_HEADING, SUPERVISION_OPTIONS);
  addFileFlag(command, "Named topics", "seed-words", 'a codebook, with lines like "Economy: bank, rates"');
  addFlags(command, "Named topics", SEED_OPTIONS);
  addFileFlag(command, "Words", "stopwords", "more words to drop, with LANG= in front for one language");
  addFlags(command, "Words", TEXT_OPTIONS);
  addFlags(command, "Sampler", SAMPLER_OPTIONS);
  addFlags(command, "SOFTLINK and C-BiLDA", TRANSFER_OPTIONS);
  addFlags(command, "Bilingual LSA", BLSA_OPTIONS);
}

function addFileFlag(command: Command, heading: string, flagName: string, help: string): void {
  command.optionsGroup(`${heading}:`).option(`--${flagName} <file>`, `${help}; repeatable`, appendFlagValue);
}

/** Opens the corpus, and returns it with the training options, in which resource paths are replaced by their contents. */
export async function readTrainingInputs(
  inputs: string[],
  command: Command,
): Promise<{ corpus: Corpus; options: TrainOptions }> {
  const { stopwords, dictionary, documentLinks, seedWords, wordVectors } =
    command.opts<Record<string, string[] | undefined>>();
  // In `--encoder en.jsonl de.jsonl`, the flag takes an input. Even a run that needs no encoder must not lose it.
  const { encoder } = command.opts<TrainOptions>();
  if (typeof encoder === "string") await parseHubName(encoder);
  const corpus = await readCorpus(inputs, pickFlags(command, READ_OPTIONS));
  const fileOptions = pickFlags<FileOptions>(command, FILE_OPTIONS);
  const dictionaryOptions = pickFlags<DictionaryOptions>(command, FILE_OPTIONS, DICTIONARY_FORMAT_OPTIONS);
  const options = {
    ...pickFlags<TrainOptions>(command, TRAIN_OPTIONS),
    stopwords: stopwords && (await readStopwords(stopwords, fileOptions)),
    dictionary: dictionary && (await readDictionary(dictionary, dictionaryOptions)),
    documentLinks: documentLinks && (await readDocumentLinks(documentLinks, fileOptions)),
    wordVectors: wordVectors && parseWordVectorPaths(wordVectors),
    seedWords: seedWords && (await readSeedWords(seedWords, fileOptions)),
  };
  return { corpus, options };
}

function parseWordVectorPaths(values: string[]): Record<string, string> {
  const pathsByLang = new Map<string, string>();
  for (const value of values) {
    const { prefix, path } = splitPathPrefix(value);
    if (prefix === undefined || pathsByLang.has(prefix)) {
      const expected = "LANG=FILE once for each language, like de=wiki.de.align.vec";
      throw createOptionError(`The option --word-vectors must be ${expected}, not ${formatValue(value)}.`);
    }
    pathsByLang.set(prefix, path);
  }
  return Object.fromEntries(pathsByLang);
}
