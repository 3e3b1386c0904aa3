// The documents behind a topic, with their text.
import { rejectOnAbort } from "../../core/cancellation.js";
import { CrosstopicError, createOptionError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { integer, type OptionTable, optIn, resolveOptions, withDefault } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import type { DocumentEntry, Documents } from "../../input/corpus/document.js";
import { type ModelData, resolveLanguageIndex } from "../../model/data.js";
import { resolveTopic, TOPIC_REFERENCE, type TopicReference } from "../../model/topic-names.js";
import { createLanguagesOption, createPredicate, type Predicate, WHERE_OPTION, type Where } from "../filter.js";
import { type Inferred, inferBatches } from "../inference.js";
import { type Candidate, computeTypicality, TopDocumentSelector } from "./top-documents.js";

/** The options of {@link Model.documents}. Filters apply before the `top` documents are selected. */
export interface DocumentsOptions extends RunOptions {
  /** The topic's number or name. */
  topic: TopicReference;
  /** The maximum number of documents. Default 10. */
  top?: number;
  /** The languages of the documents. Default: all. */
  languages?: string | readonly string[];
  /** The required values of `id`, `labels` or metadata fields, or a predicate, as in {@link SearchOptions.where}. */
  where?: Where;
  /** Whether to select by `share` alone, so that short documents do not count less. Default `false`. */
  ignoreLength?: boolean;
  /** Whether to list every copy of a text. By default, only the best of its exact and near duplicates is listed. */
  keepDuplicates?: boolean;
}

/** A document that is typical of a topic. */
export interface TopicDocument extends Pick<Inferred, "id" | "lang" | "known" | "labels" | "looksLike"> {
  /** The topic's proportion in the document, as {@link Model.infer} gives it. */
  share: number;
  /** The whole text as it was read, or the document's tokens separated by spaces. */
  text: string;
  /** The metadata of the input document. It is empty if there is none. */
  metadata: Record<string, unknown>;
}

export const DOCUMENTS_OPTIONS = {
  topic: {
    help: "the topic's number or name",
    placeholder: "topic",
    expected: "a topic's number or name",
    schema: TOPIC_REFERENCE,
  },
  top: withDefault(10, integer("documents to show", 1)),
  languages: createLanguagesOption("only documents in these languages, like de,es (default: all)"),
  where: WHERE_OPTION,
  ignoreLength: optIn("select by share alone, although a very short document may have a high one by chance"),
  keepDuplicates: optIn("show every copy of a text"),
  ...RUN_OPTIONS,
} satisfies OptionTable<DocumentsOptions>;

/** Resolves to the most typical documents of a topic, by descending `share`. `onResult` receives every inference result. */
export async function findTopicDocuments(
  model: ModelData,
  documents: Documents,
  options: DocumentsOptions,
  onResult?: (result: Inferred) => void,
): Promise<TopicDocument[]> {
  const settings = resolveOptions(DOCUMENTS_OPTIONS, options);
  const { topic: reference, top, languages, where, ignoreLength, keepDuplicates, ...runOptions } = settings;
  const { signal } = runOptions;
  if (reference === undefined) throw createOptionError(`Give a topic's number or name with ${formatOption("topic")}.`);
  const topic = resolveTopic(model, reference);
  const predicate = where && createPredicate(where);
  const isSelected = createFilter(model, languages, predicate);

  const selector = new TopDocumentSelector<Candidate & { document: TopicDocument }>(top);
  let documentCount = 0;
  let hasKnownWord = false;
  for await (const { entries, results } of inferBatches(model, documents, runOptions)) {
    let index = 0;
    for (const result of results) {
      const entry = entries[index++];
      onResult?.(result);
      documentCount++;
      hasKnownWord ||= result.known > 0;
      // A document without a main topic has too few tokens to inform its proportions.
      if (result.topic === undefined || !isSelected(result)) continue;
      const { topics, known, dropped = 0 } = result;
      const share = topics[topic];
      const score = ignoreLength ? share : computeTypicality(share, known * (1 - dropped), dropped);
      if (score <= selector.threshold) continue;
      const document = createTopicDocument(entry, result, share);
      const text = keepDuplicates ? undefined : document.text;
      if (selector.add({ lang: result.lang, score, text, document })) await rejectOnAbort(signal, selector.compact());
    }
  }
  if (documentCount > 0 && !hasKnownWord) {
    const message = `No word of the ${formatCount(documentCount, "input document")} is in the model's vocabulary.`;
    throw new CrosstopicError("NO_WORDS", message);
  }
  predicate?.assertComparable();
  const selection = await rejectOnAbort(signal, selector.finish());
  return selection.map(({ document }) => document).sort((a, b) => b.share - a.share);
}

function createFilter(
  model: ModelData,
  languages: DocumentsOptions["languages"],
  predicate?: Predicate,
): (result: Inferred) => boolean {
  const resolveCode = (name: string) =>
    model.languages[resolveLanguageIndex(model, name, formatOption("languages"))].rules.lang;
  const codes = languages === undefined ? undefined : [languages].flat().map(resolveCode);
  return ({ id, lang, labels, metadata }) =>
    (codes?.includes(lang) ?? true) && (predicate?.test({ id, lang, labels, metadata }) ?? true);
}

function createTopicDocument(
  { document, originalText }: DocumentEntry,
  result: Inferred,
  share: number,
): TopicDocument {
  const { id, lang, known, labels, looksLike, metadata = {} } = result;
  const text = originalText ?? document.text ?? document.tokens?.join(" ") ?? "";
  return { id, lang, share, known, text, metadata, ...(labels && { labels }), ...(looksLike && { looksLike }) };
}
