// Imports the files of a spec into the experiment's directory. Each is read and tokenized once for all runs.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { CrosstopicError } from "../../core/errors.js";
import { mapValues } from "../../core/records.js";
import type { RunOptions } from "../../core/run-options.js";
import { VERSION } from "../../core/version.js";
import { hashFile } from "../../encoder/files.js";
import type { SourceOptions } from "../../encoder/source.js";
import { tokenizeSubsets } from "../../evaluation/subset.js";
import { readBatches } from "../../input/corpus/batches.js";
import { type Corpus, readCorpus } from "../../input/corpus/corpus.js";
import type { Document } from "../../input/corpus/document.js";
import { identifyCorpusBatches } from "../../input/corpus/language-identification.js";
import type { ReadOptions } from "../../input/corpus/options.js";
import { type DictionaryOptions, readDictionary } from "../../input/resources/dictionary/index.js";
import { splitPathPrefix } from "../../io/readers/paths.js";
import type { EncoderOptions, ModelOptions } from "../../model/options.js";
import { resolveTextVersion } from "../../model/text-rules.js";
import { writeArpa } from "../../tasks/lm/arpa.js";
import { buildNgramModel } from "../../tasks/lm/build.js";
import type { Job, Selection } from "../job.js";
import type { DocumentSetSpec } from "../spec.js";
import type { ExperimentDirectory } from "./directory.js";
import { ADAPTATION_FILE, ARPA_FILE, computeKey, DICTIONARY_FILE, serializeSelection, TOKEN_FILE } from "./formats.js";
import { loadSelection } from "./selection.js";
import { writeTokenFile } from "./token-file.js";

type ImportOptions = Pick<ModelOptions, "textVersion" | "languages">;

export class InputCache {
  /** The paths of all files that were imported. No output may overwrite them. */
  readonly sourceFiles: string[] = [];
  /** The number of inputs that had no valid token file, and so were tokenized. */
  tokenizedCount = 0;
  readonly #directory: ExperimentDirectory;
  readonly #dataDirectory: string;
  readonly #runOptions: RunOptions;
  readonly #onNotice: SourceOptions["onNotice"];
  /** Token file keys, by the JSON of the arguments of `readCorpus`. */
  readonly #keyByArguments = new Map<string, string>();
  readonly #sourceByKey = new Map<string, { corpus: Corpus } & ImportOptions>();

  /** The paths of the spec are relative to `dataDirectory`. */
  constructor(
    directory: ExperimentDirectory,
    dataDirectory: string,
    { onNotice, ...runOptions }: Pick<SourceOptions, keyof RunOptions | "onNotice">,
  ) {
    this.#directory = directory;
    this.#dataDirectory = dataDirectory;
    this.#runOptions = runOptions;
    this.#onNotice = onNotice;
  }

  /** Returns the text version of runs with `options`. A directory of format 1 keeps that of its stored results. */
  selectTextVersion(options: ModelOptions): number {
    return options.textVersion ?? (this.#directory.formatVersion === 1 ? 1 : resolveTextVersion(options));
  }

  /** If `set` is not linked and `onlyLang` is given, the other of `languages` is not imported. */
  async importDocumentSet(
    set: DocumentSetSpec,
    languages: Job["languages"],
    textVersion: number,
    onlyLang?: string,
  ): Promise<Selection> {
    const { path, skip, take, linked, labels, ...readOptions } = set;
    const selection: Selection = { skip, take, linked, labels, tokenKeys: {} };
    const templates = [path].flat();
    // A file of several languages is read for those of the pair, which are then never set aside as too rare.
    const isMultilingual = textVersion > 1 && templates.some((template) => !template.includes("{lang}"));
    const options = { textVersion, languages: isMultilingual ? languages : undefined };
    for (const lang of onlyLang && linked === false ? [onlyLang] : languages) {
      const resolveTemplate = (template: string) =>
        this.#resolveInput(template.replaceAll("{lang}", lang), template.includes("{lang}") ? lang : undefined);
      selection.tokenKeys[lang] = await this.#importCorpus(templates.map(resolveTemplate), readOptions, options);
    }
    // A set with too few documents fails here, once, and not in every run.
    await loadSelection(this.#directory, selection);
    return selection;
  }

  /** Resolves to the key of the dictionary file. */
  async importDictionary(
    template: string,
    [first, second]: Job["languages"],
    options: DictionaryOptions,
  ): Promise<string> {
    const input = this.#resolveInput(template.replaceAll("{first}", first).replaceAll("{second}", second));
    const key = await this.#registerFiles([input], [splitPathPrefix(input).path], options);
    if (!this.#directory.hasFile(DICTIONARY_FILE, key)) {
      await this.#directory.writeJson(DICTIONARY_FILE, key, await readDictionary(input, options));
    }
    return key;
  }

  /** Resolves the paths in `options`, and identifies what they name. Models and `.vec` files are too large to copy. */
  async importWordVectors(
    { encoder, wordVectors }: EncoderOptions,
    languages: Job["languages"],
  ): Promise<{ options: EncoderOptions; revision?: string }> {
    const resolvePath = (path: string) => resolve(this.#dataDirectory, path);
    if (wordVectors) {
      const paths = mapValues(wordVectors, resolvePath);
      this.sourceFiles.push(...Object.values(paths));
      return { options: { wordVectors: paths }, revision: await hashVecFiles(paths) };
    }
    const isLocal = typeof encoder === "string" && existsSync(resolvePath(encoder));
    const options = { encoder: isLocal ? resolvePath(encoder) : encoder };
    const { openWordVectorSource } = await import("../../encoder/open.js");
    await using source = await openWordVectorSource(languages, {
      ...options,
      ...this.#runOptions,
      onNotice: this.#onNotice,
    });
    // This downloads the model here, where its progress is shown, and not in the first run.
    if (languages.every((lang) => source.listsLanguage(lang) !== false))
      await source.embed([languages[0]], languages[0]);
    return { options, revision: source.revision };
  }

  /**
   * Stores a 4-gram model of the target language's training text, and the test documents that are not in that text.
   * Resolves to the key of both files.
   */
  async buildLanguageModel(
    training: Selection,
    test: Selection,
    [source, target]: Job["languages"],
    textVersion: number,
  ): Promise<string> {
    const key = computeKey([training, test].map(serializeSelection));
    if (this.#directory.hasFile(ARPA_FILE, key)) return key;

    const background = await this.#readOriginalDocuments(training, target);
    const getContent = ({ text, tokens }: Document) => text ?? tokens?.join(" ");
    const backgroundContents = new Set(background.map(getContent));
    const translations = (await this.#readOriginalDocuments(test, target)).filter(
      (document) => !backgroundContents.has(getContent(document)),
    );
    if (translations.length === 0) {
      const message = 'Every test document is in the training set. Separate the sets with "skip" and "take".';
      throw new CrosstopicError("BAD_INPUT", message);
    }
    const sourceDocuments = await this.#readOriginalDocuments(test, source);
    await this.#directory.writeJson(ADAPTATION_FILE, key, [...sourceDocuments, ...translations]);
    const ngrams = await buildNgramModel(background, {
      ...this.#runOptions,
      preset: "tam-schultz",
      lang: target,
      textVersion,
    });
    await writeArpa(this.#directory.getPath(ARPA_FILE, key), ngrams, this.#runOptions);
    return key;
  }

  /** Makes the path of `input` absolute. Its `LANG=` prefix is kept, and is `defaultLang` if it has none. */
  #resolveInput(input: string, defaultLang?: string): string {
    const { prefix = defaultLang, path } = splitPathPrefix(input);
    return `${prefix ? `${prefix}=` : ""}${resolve(this.#dataDirectory, path)}`;
  }

  /**
   * Adds `files` to `sourceFiles`, and resolves to a key for reading them. The key depends on their paths within the
   * data directory as well as on their contents, since a file's name can determine its language and its ids.
   */
  async #registerFiles(inputs: string[], files: readonly string[], readOptions: ReadOptions): Promise<string> {
    const digests: string[][] = [];
    for (const file of files) {
      this.sourceFiles.push(file);
      digests.push([relative(this.#dataDirectory, file), await hashFile(file, createHash("sha256"))]);
    }
    return computeKey([VERSION, inputs.map((input) => splitPathPrefix(input).prefix), digests, readOptions]);
  }

  /** Resolves to the key of the token file for `inputs`, which is written if it is missing or damaged. */
  async #importCorpus(inputs: string[], readOptions: ReadOptions, options: ImportOptions): Promise<string> {
    const argumentsJson = JSON.stringify([inputs, readOptions, options]);
    const knownKey = this.#keyByArguments.get(argumentsJson);
    if (knownKey) return knownKey;

    const documentIds = readOptions.documentIds && resolve(this.#dataDirectory, readOptions.documentIds);
    const corpus = await readCorpus(inputs, { ...readOptions, documentIds });
    const filesKey = await this.#registerFiles(inputs, corpus.files, readOptions);
    const key = options.textVersion === 1 ? filesKey : computeKey([filesKey, options]);
    const storedTokens = await this.#directory.loadTokens(key).catch(() => undefined);
    if (!storedTokens) {
      const subsets = await tokenizeSubsets(corpus, { ...this.#runOptions, ...options });
      await writeTokenFile(this.#directory.getPath(TOKEN_FILE, key), subsets);
      this.tokenizedCount++;
    }
    this.#keyByArguments.set(argumentsJson, key);
    this.#sourceByKey.set(key, { corpus, ...options });
    return key;
  }

  /** Reads the selected documents again, because a language model needs line breaks and punctuation. */
  async #readOriginalDocuments(selection: Selection, lang: string): Promise<Document[]> {
    const subset = (await loadSelection(this.#directory, selection)).find((subset) => subset.lang === lang);
    const selectedRows = new Set(subset?.documents.map(({ row }) => row));
    const documents: Document[] = [];
    let row = 0;
    const { corpus = [], languages } = this.#sourceByKey.get(selection.tokenKeys[lang]) ?? {};
    // Untagged documents must be identified as they were for the token file.
    const batches = identifyCorpusBatches(readBatches(corpus, this.#runOptions.signal), this.#runOptions, languages);
    for await (const entries of batches) {
      for (const { document } of entries)
        if (document.lang === lang && selectedRows.has(row++)) documents.push(document);
    }
    return documents;
  }
}

/** Resolves to a key for the contents of the `.vec` files. */
export async function hashVecFiles(pathsByLang: Readonly<Record<string, string>>): Promise<string> {
  return computeKey(await Array.fromAsync(Object.values(pathsByLang), (path) => hashFile(path, createHash("sha256"))));
}
