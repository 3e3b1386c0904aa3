// The public API of n-gram language models: a facade over `tasks/lm/`.
import type { NgramModel } from "../core/binding.js";
import { iterateUntilAborted } from "../core/cancellation.js";
import type { RunOptions } from "../core/run-options.js";
import type { Documents } from "../input/corpus/document.js";
import { type FileSource, getSourceFiles, recordSourceFiles } from "../io/output/source-files.js";
import { checkOutput } from "../io/output/write.js";
import { type Adaptation, adaptToStory, type Story } from "../tasks/lm/adapt.js";
import { readArpa, writeArpa } from "../tasks/lm/arpa.js";
import { buildNgramModel } from "../tasks/lm/build.js";
import { type AdaptationResult, evaluateAdaptation } from "../tasks/lm/evaluate.js";
import type {
  AdaptOptions,
  BuildOptions,
  EvaluateAdaptationOptions,
  LoadOptions,
  ScoreOptions,
} from "../tasks/lm/options.js";
import { type Perplexity, PerplexityAccumulator } from "../tasks/lm/perplexity.js";
import { type SentenceScore, scoreBatches } from "../tasks/lm/score.js";
import type { Sentences } from "../tasks/lm/sentences.js";
import { type Model, TopicModel } from "./model.js";

/** The methods that background and adapted language models have in common. */
export interface Scorer {
  /**
   * Computes the perplexity of a text.
   *
   * @param sentences The text: strings, documents, or the result of `readCorpus`.
   * @param options How to tokenize the text, and which language to select.
   * @returns The perplexity, pooled over all sentences, and the token counts.
   * @example
   * const { perplexity, unknown } = await lm.score(["the storm brought rain ."]);
   */
  score(sentences: Sentences, options?: ScoreOptions): Promise<Perplexity>;

  /**
   * Scores each sentence separately, for example to rescore an n-best list.
   *
   * @param sentences The text: strings, documents, or the result of `readCorpus`.
   * @param options How to tokenize the text, and which language to select.
   * @returns The score of each sentence, in input order.
   * @example
   * for await (const { id, logProbability } of lm.scoreEach(["the storm", "storm the"])) {
   *   console.log(id, logProbability);
   * }
   */
  scoreEach(sentences: Sentences, options?: ScoreOptions): AsyncIterable<SentenceScore>;

  /**
   * Writes the model as an ARPA file. An existing file is replaced only once the new one is complete.
   *
   * @param path The destination. The file is gzipped if `path` ends in `.gz`.
   * @param options Threads, cancellation and progress.
   * @returns A promise that resolves when the file is complete.
   * @example
   * await lm.save("en.arpa.gz");
   */
  save(path: string, options?: RunOptions): Promise<void>;
}

/** A language model that has been adapted to one story. */
export interface AdaptedLanguageModel extends Scorer {
  readonly adaptation: Adaptation;
}

/** The size of a language model. */
export interface LanguageModelSummary {
  /** The number of words in the longest n-grams. */
  order: number;
  /** The number of n-grams of each order, starting with the unigrams. */
  ngrams: number[];
  /** The orders whose discounts could not be estimated, and are 0.5, 1 and 1.5. Empty for a model that was loaded. */
  fallbackOrders: number[];
}

/** A back-off n-gram model, from {@link buildLanguageModel} or {@link loadLanguageModel}. */
export interface LanguageModel extends Scorer {
  readonly summary: LanguageModelSummary;

  /**
   * Adapts the word probabilities to a story, which is usually in another language.
   *
   * @param model A topic model in which the two languages are aligned.
   * @param story The text to adapt to.
   * @param options The languages, and the strength of the adaptation. `to` is required.
   * @returns A view that shares this model's n-grams and does not modify them. Any number of views may be in use at once.
   * @example
   * const adapted = await lm.adapt(model, { lang: "de", text: "Der Sturm brachte Regen." }, { to: "en" });
   * const { perplexity } = await adapted.score(["the storm brought rain ."]);
   */
  adapt(model: Model, story: Story, options: AdaptOptions): Promise<AdaptedLanguageModel>;

  /**
   * Adapts to each `from` document, and scores the `to` document that has the same id.
   *
   * @param model A topic model in which the two languages are aligned.
   * @param documents Stories and their translations, linked by id.
   * @param options The options of `adapt`, and how to tokenize the translations. `to` is required.
   * @returns The perplexity of the translations before and after adaptation.
   * @example
   * const { background, adapted } = await lm.evaluate(model, await readCorpus("test/"), { from: "de", to: "en" });
   */
  evaluate(model: Model, documents: Documents, options: EvaluateAdaptationOptions): Promise<AdaptationResult>;
}

/**
 * Estimates an interpolated modified Kneser-Ney model.
 *
 * @param sentences The training text: strings, documents, or the result of `readCorpus`.
 * @param options The order, how to tokenize the text, and which language to select.
 * @returns The model.
 * @example
 * const lm = await buildLanguageModel(await readCorpus("en.txt"), { order: 3 });
 * await lm.save("en.arpa");
 */
export async function buildLanguageModel(sentences: Sentences, options: BuildOptions = {}): Promise<LanguageModel> {
  return new NgramLanguageModel(await buildNgramModel(sentences, options), [sentences]);
}

/**
 * Reads a language model from an ARPA file.
 *
 * @param path The file, which may be gzipped.
 * @param options The file's encoding, and threads, cancellation and progress.
 * @returns The model.
 * @example
 * const lm = await loadLanguageModel("en.arpa.gz");
 * console.log(lm.summary.order);
 */
export async function loadLanguageModel(path: string, options: LoadOptions = {}): Promise<LanguageModel> {
  // `path` is recorded only for objects derived from this one: a loaded model may be saved over its own file.
  return recordSourceFiles(new NgramLanguageModel(await readArpa(path, options), []), [path]);
}

class NgramScorer implements Scorer {
  readonly #ngrams: NgramModel;
  /** The files from which this model was derived. `save` does not overwrite them. */
  readonly #sourceFiles: string[];

  constructor(ngrams: NgramModel, sources: FileSource[]) {
    this.#ngrams = ngrams;
    this.#sourceFiles = getSourceFiles(sources);
    recordSourceFiles(this, sources);
  }

  async score(sentences: Sentences, options: ScoreOptions = {}): Promise<Perplexity> {
    const accumulator = new PerplexityAccumulator();
    for await (const scores of scoreBatches(this.#ngrams, sentences, options)) accumulator.addScores(scores);
    return accumulator.computePerplexity();
  }

  async *scoreEach(sentences: Sentences, options: ScoreOptions = {}): AsyncGenerator<SentenceScore> {
    for await (const scores of scoreBatches(this.#ngrams, sentences, options)) {
      yield* iterateUntilAborted(options.signal, scores);
    }
  }

  async save(path: string, options: RunOptions = {}): Promise<void> {
    await checkOutput(path, this.#sourceFiles);
    await writeArpa(path, this.#ngrams, options);
  }
}

class NgramLanguageModel extends NgramScorer implements LanguageModel {
  readonly summary: LanguageModelSummary;
  readonly #ngrams: NgramModel;

  constructor(ngrams: NgramModel, sources: FileSource[]) {
    super(ngrams, sources);
    const { ngramCounts, fallbackOrders } = ngrams.getInfo();
    this.#ngrams = ngrams;
    this.summary = { order: ngramCounts.length, ngrams: ngramCounts, fallbackOrders };
  }

  async adapt(model: Model, story: Story, options: AdaptOptions): Promise<AdaptedLanguageModel> {
    const modelData = TopicModel.getData(model);
    const { ngrams, adaptation } = await adaptToStory(this.#ngrams, modelData, story, options);
    return Object.assign(new NgramScorer(ngrams, [this, modelData, story]), { adaptation });
  }

  async evaluate(model: Model, documents: Documents, options: EvaluateAdaptationOptions): Promise<AdaptationResult> {
    return evaluateAdaptation(this.#ngrams, TopicModel.getData(model), documents, options);
  }
}
