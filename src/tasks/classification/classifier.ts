// A trained classifier.
import { loadBinding, type Predictions, type SvmClassifier } from "../../core/binding.js";
import { getRow, getRowCount } from "../../core/math/sparse.js";
import { resolveOptions } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { mapDocuments } from "../../input/corpus/arguments.js";
import type { DocumentLike, Documents } from "../../input/corpus/document.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import { checkOutput } from "../../io/output/write.js";
import { assertAligned, type ModelData } from "../../model/data.js";
import type { Inferred } from "../inference.js";
import { processDocuments } from "../vectorizer.js";
import type { LinearModel } from "./feature-matrix.js";
import { readClassifier, writeClassifier } from "./file.js";
import type { ClassifierData } from "./fit.js";
import { type ClassifierSummary, listWarnings } from "./summary.js";
import { getTargetLanguages } from "./target-languages.js";

/** The prediction for one document. */
export interface Classified extends Pick<Inferred, "id" | "lang" | "looksLike" | "metadata"> {
  /** The predicted labels, best first. Empty only if the document has no word that the classifier can use. */
  labels: string[];
  /** The SVM's margin for each of `labels`. Above 0 is a positive decision, and a larger one is more confident. */
  scores: number[];
}

/** A cross-language classifier, from `Model.classifier` or `Model.loadClassifier`. */
export interface Classifier {
  readonly summary: ClassifierSummary;

  /**
   * Predicts the labels of documents. The prediction for a document does not depend on the others.
   *
   * @param documents Documents in any language that is aligned with the training languages.
   * @param options Threads, cancellation and progress.
   * @returns A prediction for each document, in input order.
   * @example
   * const predictions = await classifier.classify(await readCorpus("de.jsonl"));
   */
  classify(documents: Documents, options?: RunOptions): Promise<Classified[]>;
  /**
   * Predicts the labels of one document.
   *
   * @param document A document in any language that is aligned with the training languages.
   * @param options Threads, cancellation and progress.
   * @returns The prediction.
   * @example
   * const { labels } = await classifier.classify({ lang: "de", text: "Die Zentralbank senkt die Zinsen." });
   */
  classify(document: DocumentLike, options?: RunOptions): Promise<Classified>;

  /**
   * Like {@link Classifier.classify}, but streams the predictions in constant memory.
   *
   * @param documents The documents to classify.
   * @param options Threads, cancellation and progress.
   * @returns A prediction for each document, in input order.
   * @example
   * for await (const { id, labels } of classifier.classifyEach(await readCorpus("de.jsonl"))) {
   *   console.log(id, labels);
   * }
   */
  classifyEach(documents: Documents, options?: RunOptions): AsyncIterable<Classified>;

  /**
   * Writes the classifier to a file, which opens only with the model that trained it.
   *
   * @param path The file to write.
   * @returns A promise that resolves when the file is complete.
   * @example
   * await classifier.save("news.ctc");
   * const reopened = await model.loadClassifier("news.ctc");
   */
  save(path: string): Promise<void>;
}

export class LinearClassifier implements Classifier {
  readonly summary: ClassifierSummary;
  readonly #model: ModelData;
  readonly #data: ClassifierData;
  readonly #svms = new Map<LinearModel, SvmClassifier>();

  constructor(model: ModelData, data: ClassifierData) {
    const { record } = data;
    this.summary = { ...structuredClone(record), warnings: listWarnings(record) };
    this.#model = model;
    this.#data = data;
  }

  static async load(model: ModelData, path: string): Promise<LinearClassifier> {
    return new LinearClassifier(model, await readClassifier(path, model));
  }

  classify(documents: Documents, options?: RunOptions): Promise<Classified[]>;
  classify(document: DocumentLike, options?: RunOptions): Promise<Classified>;
  classify(input: Documents | DocumentLike, options?: RunOptions) {
    return mapDocuments(input, (documents) => this.classifyEach(documents, options));
  }

  classifyEach(documents: Documents, options: RunOptions = {}): AsyncGenerator<Classified> {
    return recordSourceFiles(this.#generatePredictions(documents, options), [documents, this]);
  }

  async *#generatePredictions(documents: Documents, options: RunOptions): AsyncGenerator<Classified> {
    const runOptions = resolveOptions(RUN_OPTIONS, options);
    const { record } = this.#data;
    yield* processDocuments(
      this.#model,
      documents,
      runOptions,
      async ({ language, vectorizer, contents, context }) => {
        const svm = this.#getSvm(language);
        return decodePredictions(await svm.predict(vectorizer, contents, context), record.labels);
      },
      () => ({ labels: [], scores: [] }),
    );
  }

  /** Returns the SVM for the documents of `language`, or throws if that is not aligned with the examples. */
  #getSvm(language: number): SvmClassifier {
    const { record, baseModel, targetModels } = this.#data;
    const linearModel = targetModels.find((item) => getTargetLanguages(item).includes(language)) ?? baseModel;
    const { featureSet, columns, weights } = linearModel;
    assertAligned(this.#model, [...featureSet.languages, language]);
    return this.#svms.getOrInsertComputed(
      linearModel,
      () => new (loadBinding().SvmClassifier)(featureSet, columns, weights, record.multiLabel),
    );
  }

  async save(path: string): Promise<void> {
    await checkOutput(path, [this.#model, this]);
    await writeClassifier(path, this.#model, this.#data);
  }
}

function decodePredictions(
  { labels, scores }: Predictions,
  labelNames: string[],
): Pick<Classified, "labels" | "scores">[] {
  return Array.from({ length: getRowCount(labels) }, (_, row) => ({
    labels: Array.from(getRow(labels, row), (label) => labelNames[label]),
    scores: [...scores.subarray(labels.offsets[row], labels.offsets[row + 1])],
  }));
}
