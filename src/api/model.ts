// The implementation of `Model`: a facade over the tasks. Each task's module loads on first use.
import { createOptionError } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import { mapDocuments } from "../input/corpus/arguments.js";
import type { Corpus } from "../input/corpus/corpus.js";
import type { DocumentInput, DocumentLike, Documents } from "../input/corpus/document.js";
import type { DocumentLink } from "../input/resources/document-links.js";
import type { TopicNames } from "../input/resources/topic-names.js";
import { type FileSource, getSourceFiles, recordSourceFiles } from "../io/output/source-files.js";
import type { MalletOptions } from "../mallet/import.js";
import { getLanguageCodes, type ModelData } from "../model/data.js";
import { editTopics } from "../model/edit.js";
import type { EditOptions } from "../model/edit-options.js";
import { readModel, writeModel } from "../model/file.js";
import type { Summary } from "../model/summary.js";
import { applyTopicNames } from "../model/topic-names.js";
import type { ExportOptions, WriteOptions } from "../output/export/export.js";
import type { Results } from "../output/export/results.js";
import type { ReportOptions } from "../output/report/options.js";
import type { EffectsOptions } from "../tasks/analysis/effects/options.js";
import type { Effects } from "../tasks/analysis/effects/result.js";
import type { Prevalence, PrevalenceOptions } from "../tasks/analysis/prevalence.js";
import type { DocumentsOptions, TopicDocument } from "../tasks/analysis/topic-documents.js";
import type { Topic, TopicsOptions } from "../tasks/analysis/topics.js";
import { listTopics } from "../tasks/analysis/topics.js";
import type { Classifier } from "../tasks/classification/classifier.js";
import type { ClassifierOptions } from "../tasks/classification/fit.js";
import type { InferOptions, Inferred } from "../tasks/inference.js";
import { inferDocuments } from "../tasks/inference.js";
import type { LexiconEntry, LexiconOptions } from "../tasks/lexicon.js";
import type { IndexOptions, LoadIndexOptions } from "../tasks/search/options.js";
import type { PairOptions } from "../tasks/search/pair.js";
import type { SearchIndex } from "../tasks/search/search-index.js";

/** A trained topic model. It is immutable, and accepts any number of concurrent calls. */
export interface Model {
  /** The codes of the model's languages. */
  readonly languages: readonly string[];
  /** The record of the training run. */
  readonly summary: Summary;

  /**
   * Lists the topics.
   *
   * @param options How many words to list, and whether to add diagnostics.
   * @returns Every topic in order of its number, with its most probable words in each language.
   * @example
   * for (const { topic, words } of model.topics({ top: 5 })) console.log(topic, words.en);
   */
  topics(options?: TopicsOptions): Topic[];

  /**
   * Infers the topic proportions of documents. A result depends only on the model and on that document's text.
   *
   * @param documents Documents in the model's languages.
   * @param options The engine, threads, cancellation and progress.
   * @returns One result for each document, in input order.
   * @example
   * const results = await model.infer(await readCorpus("news.jsonl"));
   */
  infer(documents: Documents, options?: InferOptions): Promise<Inferred[]>;

  /**
   * Infers the topic proportions of one document.
   *
   * @param document A document in one of the model's languages.
   * @param options The engine, threads, cancellation and progress.
   * @returns Its topic proportions and its main topic.
   * @example
   * const { topic } = await model.infer({ lang: "de", text: "Die Zentralbank senkt die Zinsen." });
   */
  infer(document: DocumentLike, options?: InferOptions): Promise<Inferred>;

  /**
   * Streams the results of `infer` in constant memory.
   *
   * @param documents Documents in the model's languages.
   * @param options The engine, threads, cancellation and progress.
   * @returns One result for each document, in input order.
   * @example
   * for await (const { id, topic } of model.inferEach(corpus)) console.log(id, topic);
   */
  inferEach(documents: Documents, options?: InferOptions): AsyncIterable<Inferred>;

  /**
   * Builds a search index of files, or an empty one. The type argument declares the type of its documents.
   *
   * @param documents The initial documents. One without an id gets its position in the input, from 1. Default: none.
   * @param options The fields to index, and the rare terms to keep out of its file; threads, cancellation and progress.
   * @returns An index that can be searched and changed.
   * @example
   * const index = await model.index(corpus);
   */
  index<Input extends DocumentLike = DocumentInput>(
    documents?: Corpus | readonly never[],
    options?: IndexOptions,
  ): Promise<SearchIndex<Input>>;

  /**
   * Builds a search index, whose results have the metadata type of `documents`.
   *
   * @param documents The initial documents. One without an id gets its position in the input, from 1.
   * @param options The fields to index, and the rare terms to keep out of its file; threads, cancellation and progress.
   * @returns An index that can be searched and changed.
   * @example
   * const index = await model.index<Article>(articles, { fields: { title: 3 } });
   */
  index<Input extends DocumentLike = DocumentInput>(
    documents: Documents<Input> | undefined,
    options?: IndexOptions,
  ): Promise<SearchIndex<Input>>;

  /**
   * Reads a search index that was built with this model. The type argument declares the type of its documents, which
   * is not checked against the file.
   *
   * @param path A file that {@link SearchIndex.save} or the command `index` wrote.
   * @param options Threads and cancellation.
   * @returns The index.
   * @example
   * const index = await model.loadIndex("news.cti");
   */
  loadIndex<Input extends DocumentLike = DocumentInput>(
    path: string,
    options?: LoadIndexOptions,
  ): Promise<SearchIndex<Input>>;

  /**
   * Matches the documents of two languages one to one.
   *
   * @param documents The documents of both languages.
   * @param options The minimum confidence, threads, cancellation and progress.
   * @returns Links in descending order of confidence, which is their `weight`.
   * @example
   * const documentLinks = await model.pair(corpus, { minConfidence: 0.9 });
   */
  pair(documents: Documents, options?: PairOptions): Promise<Required<DocumentLink>[]>;

  /**
   * Trains a classifier that labels documents in all of the model's languages.
   *
   * @param examples Documents in any of the model's languages. Those without `labels` are ignored.
   * @param options The features, the cost, and unlabelled documents to adapt to.
   * @returns The classifier.
   * @example
   * const classifier = await model.classifier(await readCorpus("labelled.en.jsonl"));
   */
  classifier(examples: Documents, options?: ClassifierOptions): Promise<Classifier>;

  /**
   * Reads a classifier that was trained with this model.
   *
   * @param path A file that {@link Classifier.save} or the command `classify` wrote.
   * @returns The classifier.
   * @example
   * const classifier = await model.loadClassifier("news.ctc");
   */
  loadClassifier(path: string): Promise<Classifier>;

  /**
   * Looks up translations between two of the model's languages.
   *
   * @param options The two languages, the words, and the number of translations.
   * @returns One entry for each word, with its ranked translations.
   * @example
   * const [{ translations }] = await model.lexicon({ from: "de", to: "en", words: "Zinsen" });
   */
  lexicon(options: LexiconOptions): Promise<LexiconEntry[]>;

  /**
   * Names topics. This model is not changed.
   *
   * @param names Names by topic number, added to the existing ones. An empty string removes a name.
   * @returns A model with those names.
   * @example
   * await model.named({ 0: "Economy" }).save("named.ctm");
   */
  named(names: TopicNames): Model;

  /**
   * Merges and drops topics. This model is not changed.
   *
   * @param options The topics to merge and to drop.
   * @returns A model with renumbered topics. The last item of its `summary.edits` maps the old numbers to the new ones.
   * @example
   * await model.edit({ merge: [[2, 5]], drop: [7] }).save("edited.ctm");
   */
  edit(options: EditOptions): Model;

  /**
   * Finds the documents that are most typical of a topic, in memory that depends only on `options.top`.
   *
   * @param documents Documents in the model's languages.
   * @param options The topic, the number of documents, and filters by language and metadata.
   * @returns The documents with their text, in descending order of the topic's proportion.
   * @example
   * for (const { share, text } of await model.documents(corpus, { topic: 3 })) console.log(share, text);
   */
  documents(documents: Documents, options: DocumentsOptions): Promise<TopicDocument[]>;

  /**
   * Estimates each topic's mean proportion by a field, by period, by both, or over all documents.
   *
   * @param documents Documents with their metadata.
   * @param options The field to group by, the period, and how to read dates.
   * @returns The groups, each with a mean and a 95% interval for every topic that is comparable between them.
   * @example
   * const { groups } = await model.prevalence(corpus, { by: "outlet", period: "month" });
   */
  prevalence(documents: Documents, options?: PrevalenceOptions): Promise<Prevalence>;

  /**
   * Regresses each topic's proportion on the documents' metadata.
   *
   * @param documents Documents with their metadata.
   * @param options The covariates, their reference levels, and the field to cluster by.
   * @returns An estimate, a 95% interval and p-values for each topic and term, and fitted curves along numbers and dates.
   * @example
   * const { effects } = await model.effects(corpus, { covariates: ["party", "s(date)"], cluster: "speaker" });
   */
  effects(documents: Documents, options: EffectsOptions): Promise<Effects>;

  /**
   * Writes a report as one HTML file that works offline.
   *
   * @param path The output file.
   * @param options The documents to show, the title and the languages.
   * @returns Resolves once the file is written.
   * @example
   * await model.report("report.html", { documents: corpus });
   */
  report(path: string, options?: ReportOptions): Promise<void>;

  /**
   * Writes a table of the topics, of their words, or of the topic proportions of `options.documents`.
   *
   * @param path The output file. Its extension selects the format, unless `options.format` does.
   * @param options The table, the format and the documents.
   * @returns Resolves once the file is written.
   * @example
   * await model.export("topics.csv", { table: "topics" });
   */
  export(path: string, options?: ExportOptions): Promise<void>;

  /**
   * Writes a table of results in constant memory.
   *
   * @param path The output file. Its extension selects the format, unless `options.format` does.
   * @param results Results of `infer`, `search`, `classify` or `documents`, or of their streaming forms.
   * @param options The format and cancellation.
   * @returns Resolves once the file is written.
   * @example
   * await model.writeResults("topics.parquet", model.inferEach(corpus));
   */
  writeResults(path: string, results: Results, options?: WriteOptions): Promise<void>;

  /**
   * Saves the model.
   *
   * @param path The output file. An existing file is replaced only once the new one is complete.
   * @returns Resolves once the file is written.
   * @example
   * await model.save("news.ctm");
   */
  save(path: string): Promise<void>;
}

export class TopicModel implements Model {
  readonly languages: readonly string[];
  readonly summary: Summary;
  readonly #data: ModelData;
  /** The files that `save` must not overwrite. Those of `#data` also include the model file, which only `save` may. */
  readonly #sourceFiles: string[];

  constructor(data: ModelData, sources: FileSource[] = []) {
    this.#data = recordSourceFiles(data, sources);
    this.#sourceFiles = getSourceFiles(sources);
    this.languages = getLanguageCodes(data);
    this.summary = structuredClone(data.summary);
  }

  /** Returns the data of `model`, for the tasks that are not its methods. */
  static getData(model: Model): ModelData {
    if (model instanceof TopicModel) return model.#data;
    throw createOptionError(`Expected a model from train or loadModel, not ${formatValue(model)}.`);
  }

  topics(options: TopicsOptions = {}): Topic[] {
    return listTopics(this.#data, options);
  }

  infer(documents: Documents, options?: InferOptions): Promise<Inferred[]>;
  infer(document: DocumentLike, options?: InferOptions): Promise<Inferred>;
  infer(input: Documents | DocumentLike, options?: InferOptions) {
    return mapDocuments(input, (documents) => this.inferEach(documents, options));
  }

  inferEach(documents: Documents, options: InferOptions = {}): AsyncGenerator<Inferred> {
    return recordSourceFiles(inferDocuments(this.#data, documents, options), [documents]);
  }

  async index<Input extends DocumentLike>(documents: Documents = [], options: IndexOptions = {}) {
    const { DocumentIndex } = await import("../tasks/search/document-index.js");
    return (await DocumentIndex.create(this.#data, documents, options)) as unknown as SearchIndex<Input>;
  }

  async loadIndex<Input extends DocumentLike>(path: string, options: LoadIndexOptions = {}) {
    const { DocumentIndex } = await import("../tasks/search/document-index.js");
    return (await DocumentIndex.load(this.#data, path, options)) as unknown as SearchIndex<Input>;
  }

  async pair(documents: Documents, options: PairOptions = {}): Promise<Required<DocumentLink>[]> {
    return (await import("../tasks/search/pair.js")).pairDocuments(this.#data, documents, options);
  }

  async classifier(examples: Documents, options: ClassifierOptions = {}): Promise<Classifier> {
    const [{ LinearClassifier }, { fitClassifier }] = [
      await import("../tasks/classification/classifier.js"),
      await import("../tasks/classification/fit.js"),
    ];
    const classifier = new LinearClassifier(this.#data, await fitClassifier(this.#data, examples, options));
    return recordSourceFiles(classifier, [examples, options.adaptTo]);
  }

  async loadClassifier(path: string): Promise<Classifier> {
    return (await import("../tasks/classification/classifier.js")).LinearClassifier.load(this.#data, path);
  }

  async lexicon(options: LexiconOptions): Promise<LexiconEntry[]> {
    return (await import("../tasks/lexicon.js")).lookUpTranslations(this.#data, options);
  }

  named(names: TopicNames): Model {
    const data = recordSourceFiles(applyTopicNames(this.#data, names), [this.#data]);
    return new TopicModel(data, [...this.#sourceFiles, names]);
  }

  edit(options: EditOptions): Model {
    // The model file is a source too, because an edit cannot be undone.
    return new TopicModel(editTopics(this.#data, options), [this.#data]);
  }

  async documents(documents: Documents, options: DocumentsOptions): Promise<TopicDocument[]> {
    const { findTopicDocuments } = await import("../tasks/analysis/topic-documents.js");
    return recordSourceFiles(await findTopicDocuments(this.#data, documents, options), [documents]);
  }

  async prevalence(documents: Documents, options: PrevalenceOptions = {}): Promise<Prevalence> {
    return (await import("../tasks/analysis/prevalence.js")).estimatePrevalence(this.#data, documents, options);
  }

  async effects(documents: Documents, options: EffectsOptions): Promise<Effects> {
    return (await import("../tasks/analysis/effects/effects.js")).estimateEffects(this.#data, documents, options);
  }

  async report(path: string, options: ReportOptions = {}): Promise<void> {
    return (await import("../output/report/report.js")).writeReport(this.#data, path, options);
  }

  async export(path: string, options: ExportOptions = {}): Promise<void> {
    return (await import("../output/export/export.js")).exportModel(this.#data, path, options);
  }

  async writeResults(path: string, results: Results, options: WriteOptions = {}): Promise<void> {
    return (await import("../output/export/export.js")).writeResults(this.#data, path, results, options);
  }

  async save(path: string): Promise<void> {
    await (await import("../io/output/write.js")).checkOutput(path, this.#sourceFiles);
    await writeModel(path, this.#data);
    recordSourceFiles(this.#data, [path]);
  }
}

/**
 * Reads a saved model.
 *
 * @param path A file that {@link Model.save} or the command `train` wrote.
 * @returns The model.
 * @example
 * const model = await loadModel("news.ctm");
 */
export async function loadModel(path: string): Promise<Model> {
  return new TopicModel(recordSourceFiles(await readModel(path), [path]));
}

/**
 * Converts a run of MALLET's polylingual topic model.
 *
 * @param state The file of MALLET's `--output-state`.
 * @param options The languages in the order of that run, and its priors.
 * @returns A model with the counts of that state.
 * @example
 * const model = await importMallet("state.gz", { languages: ["en", "de"], topicKeys: "keys.txt" });
 */
export async function importMallet(state: string, options: MalletOptions): Promise<Model> {
  const { importMalletState } = await import("../mallet/import.js");
  return new TopicModel(await importMalletState(state, options), [state, options.topicKeys]);
}
