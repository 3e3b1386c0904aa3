// Reads MALLET's state file, which has a header and then a line for each token.
import type { Language } from "../core/binding.js";
import { throwIfAborted } from "../core/cancellation.js";
import { type CrosstopicError, createInputError } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import { createLimitError, LIMITS } from "../core/limits.js";
import type { FileLocation } from "../core/location.js";
import { doubleCapacity } from "../core/math/sparse.js";
import { requireHeap, requireMemory } from "../core/memory.js";
import type { RunOptions } from "../core/run-options.js";
import { readLines, type TextFile } from "../io/readers/text.js";
import { MONOLINGUAL_STATE_HEADER, POLYLINGUAL_STATE_HEADER } from "./formats.js";
import type { MalletPriors, MalletState } from "./state.js";

/**
 * Captures the position, the word id and the surface form from the part of a token line between its source and its
 * topic. A surface form may contain spaces.
 */
const TOKEN_FIELDS = /^(\d+) (\d+) (.+) $/s;
/** Matches the space that may end a source: a position and a word id follow it. */
const SOURCE_END = / (?=\d+ \d+ .)/gs;
/** A line is split in at most this many ways, which bounds the time for a corrupt one. */
const MAX_SOURCE_CANDIDATES = 100;
const PRIOR_LINE = /^#(alpha|beta) : (.*)/;
/** Ids that no token uses still take memory and time, so this bounds how many a corrupt line can skip. */
const MAX_UNUSED_IDS = { tuples: 10_000, words: 1_000_000 };
/** The memory needed to count the tokens and build a model from them. */
const BYTES_PER_TOKEN = 32;
const HEAP_BYTES = { perDocument: 100, perWord: 100 };
const CORRUPT_FILE_HINT = "The file may be corrupt: copy it again.";

export interface StateFile {
  /** Each language has a document, possibly empty, for every tuple. */
  state: MalletState;
  /** Only the state of `train-topics` has priors, in its header. */
  priors: Partial<MalletPriors>;
}

interface Token {
  tuple: number;
  language: number;
  wordId: number;
  surfaceForm: string;
  topic: number;
}

/** The start that all lines of a document share. */
interface LinePrefix {
  text: string;
  tupleField: string;
  /** A path, or in the polylingual format the number of a language. */
  source: string;
}

export async function readState(file: TextFile, { signal, onProgress }: RunOptions): Promise<StateFile> {
  const parser = new StateParser(file.path);
  for await (const { lines } of readLines(file)) {
    throwIfAborted(signal);
    for (const line of lines) parser.parseLine(line);
    parser.checkMemory();
    onProgress?.({ phase: "read", done: parser.lastTuple });
  }
  return parser.finish();
}

class StateParser {
  readonly #path: string;
  readonly #languages: LanguageBuilder[] = [];
  readonly #priors: Partial<MalletPriors> = {};
  #isPolylingual = false;
  #prefix?: LinePrefix;
  #lineNumber = 0;
  #tokenCount = 0;
  /** The sum of the vocabulary sizes of the languages. */
  #wordCount = 0;
  lastTuple = 0;

  constructor(path: string) {
    this.#path = path;
  }

  parseLine(line: string): void {
    this.#lineNumber++;
    if (this.#lineNumber === 1) this.#parseHeader(line);
    else if (line.startsWith("#")) this.#parseComment(line);
    else if (line !== "") this.#addToken(this.#parseToken(line), line);
  }

  /** Throws `OUT_OF_MEMORY` if a model of the tokens parsed so far would not fit. */
  checkMemory(): void {
    const task = `Importing ${this.#path}`;
    const documentCount = this.#languages.length * this.lastTuple;
    requireHeap(HEAP_BYTES.perDocument * documentCount + HEAP_BYTES.perWord * this.#wordCount, task);
    requireMemory(BYTES_PER_TOKEN * this.#tokenCount, task);
  }

  finish(): StateFile {
    if (this.#tokenCount === 0) throw createInputError({ path: this.#path }, "the state contains no tokens.");
    const state = {
      corpus: this.#languages.map((builder) => builder.buildLanguage(this.lastTuple + 1)),
      surfaceForms: this.#languages.map(({ surfaceForms }) => Array.from(surfaceForms, (form) => form ?? "")),
      assignments: this.#languages.map((builder) => builder.buildAssignments()),
    };
    return { state, priors: this.#priors };
  }

  #parseHeader(line: string): void {
    this.#isPolylingual = line.trim() === POLYLINGUAL_STATE_HEADER;
    if (this.#isPolylingual || line.trim() === MONOLINGUAL_STATE_HEADER) return;
    const hint = "Use the file that MALLET wrote for its --output-state.";
    throw this.#createError(`expected "${POLYLINGUAL_STATE_HEADER}", found ${formatValue(line)}.`, hint);
  }

  #parseComment(line: string): void {
    const [, name, values] = PRIOR_LINE.exec(line) ?? [];
    if (name) this.#priors[name as keyof MalletPriors] = values.trim().split(" ").map(Number);
  }

  #parseToken(line: string): Token {
    // The topic is split off first, because one pattern for the whole line would take quadratic time to fail.
    const topicField = line.slice(line.lastIndexOf(" ") + 1);
    const fields = line.slice(0, -topicField.length);
    if (!this.#prefix || !fields.startsWith(this.#prefix.text)) this.#prefix = this.#findPrefix(fields);
    const { text = "", tupleField, source } = this.#prefix ?? {};
    const [, , wordField, surfaceForm] = TOKEN_FIELDS.exec(fields.slice(text.length)) ?? [];
    const ids = [tupleField, this.#isPolylingual ? source : 0, wordField, topicField].map(Number);
    if (!ids.every((id) => Number.isInteger(id) && id >= 0)) {
      throw this.#createError(`expected a token like "0 1 0 7 bank 3", found ${formatValue(line)}.`);
    }
    const [tuple, language, wordId, topic] = ids;
    if (language >= LIMITS.languages.max) throw createLimitError("languages", this.#location);
    if (topic >= LIMITS.topics.max) throw createLimitError("topics", this.#location);
    return { tuple, language, wordId, surfaceForm, topic };
  }

  /**
   * Finds the tuple and the source at the start of `fields`, the first line of a document without its topic. The path
   * that `train-topics` writes as the source may contain spaces and numbers, so it ends where the position is 0 and,
   * if that is ambiguous, where the word agrees with the vocabulary so far.
   */
  #findPrefix(fields: string): LinePrefix | undefined {
    const [tupleField] = /^\d+(?= )/.exec(fields) ?? [];
    if (tupleField === undefined) return undefined;
    const surfaceForms = this.#languages[0]?.surfaceForms ?? [];
    let best: { end: number; score: number } | undefined;
    for (const { index: end } of fields.matchAll(SOURCE_END).take(MAX_SOURCE_CANDIDATES)) {
      const [, position, wordField, surfaceForm] = TOKEN_FIELDS.exec(fields.slice(end + 1)) ?? [];
      if (end === tupleField.length || position === undefined) continue;
      const wordId = Number(wordField);
      const isExpectedWord = wordId === surfaceForms.length || surfaceForms[wordId] === surfaceForm;
      const score = 2 * Number(position === "0") + Number(isExpectedWord);
      if (score >= (best?.score ?? 0)) best = { end, score };
      // The polylingual format has a language number in place of the source.
      if (this.#isPolylingual) break;
    }
    return (
      best && { text: fields.slice(0, best.end + 1), tupleField, source: fields.slice(tupleField.length + 1, best.end) }
    );
  }

  #addToken(token: Token, line: string): void {
    const { tuple, language, wordId, surfaceForm } = token;
    while (this.#languages.length <= language) this.#languages.push(new LanguageBuilder());
    const builder = this.#languages[language];
    this.#wordCount += Math.max(0, wordId + 1 - builder.surfaceForms.length);
    this.#tokenCount++;
    if (tuple > MAX_UNUSED_IDS.tuples + this.#tokenCount || this.#wordCount > MAX_UNUSED_IDS.words + this.#tokenCount) {
      throw this.#createError(`${formatValue(line)} skips too many document or word ids.`);
    }
    if (tuple < this.lastTuple) {
      const hint = "Keep the lines in the order in which MALLET wrote them.";
      throw this.#createError(`document ${tuple} follows document ${this.lastTuple}.`, hint);
    }
    const expectedForm = builder.surfaceForms[wordId] ?? surfaceForm;
    if (surfaceForm !== expectedForm) {
      throw this.#createError(`word ${wordId} is both ${formatValue(expectedForm)} and ${formatValue(surfaceForm)}.`);
    }
    this.lastTuple = tuple;
    builder.addToken(token);
  }

  get #location(): FileLocation {
    return { path: this.#path, line: this.#lineNumber };
  }

  #createError(problem: string, hint = CORRUPT_FILE_HINT): CrosstopicError {
    return createInputError(this.#location, `${problem} ${hint}`);
  }
}

/** Collects the tokens of one language outside the JavaScript heap. They must be added in tuple order. */
class LanguageBuilder {
  /** Indexed by word id. Ids that no token has used are holes. */
  readonly surfaceForms: string[] = [];
  readonly #offsets: number[] = [];
  /** Alternates the word id and the topic of each token. */
  #tokens = new Uint32Array(1024);
  #tokenCount = 0;

  addToken({ tuple, wordId, surfaceForm, topic }: Token): void {
    if (2 * this.#tokenCount === this.#tokens.length) this.#tokens = doubleCapacity(this.#tokens);
    this.#startDocument(tuple);
    this.#tokens[2 * this.#tokenCount] = wordId;
    this.#tokens[2 * this.#tokenCount + 1] = topic;
    this.#tokenCount++;
    // The string is copied, because a substring would keep its whole chunk of the file alive.
    this.surfaceForms[wordId] ??= Buffer.from(surfaceForm).toString();
  }

  buildLanguage(tupleCount: number): Language {
    this.#startDocument(tupleCount);
    const values = new Uint32Array(this.#tokenCount).map((_, token) => this.#tokens[2 * token]);
    return {
      vocabularySize: this.surfaceForms.length,
      documents: { offsets: Uint32Array.from(this.#offsets), values },
      tuples: new Uint32Array(tupleCount).map((_, tuple) => tuple),
    };
  }

  buildAssignments(): Uint16Array {
    return new Uint16Array(this.#tokenCount).map((_, token) => this.#tokens[2 * token + 1]);
  }

  /** Starts the document of `tuple` if it is new, after an empty document for each skipped tuple. */
  #startDocument(tuple: number): void {
    while (this.#offsets.length <= tuple) this.#offsets.push(this.#tokenCount);
  }
}
