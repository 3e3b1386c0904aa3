// The results of `infer`, `search`, `classify` and `documents` as a table with a row for each document.
import { iterateAsyncUntilAborted } from "../../core/cancellation.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { isRecord } from "../../core/schema.js";
import { isDocuments } from "../../input/corpus/arguments.js";
import type { ModelData } from "../../model/data.js";
import { formatTopicLabel } from "../../model/topic-names.js";
import type { TopicDocument } from "../../tasks/analysis/topic-documents.js";
import type { Classified } from "../../tasks/classification/classifier.js";
import type { Inferred } from "../../tasks/inference.js";
import { checkMetadata } from "../../tasks/metadata.js";
import type { SearchResult } from "../../tasks/search/matches.js";
import type { Row } from "./schema.js";
import { findUnusedColumnName } from "./tables.js";
import type { Table } from "./write-table.js";

/** The result of inference, search or classification for one document, or one of a topic's documents. */
export type Result = Inferred | SearchResult | Classified | TopicDocument;

/** An array or a stream of results, which `Model.writeResults` writes as a table. */
export type Results = Iterable<Result> | AsyncIterable<Result>;

/** A batch of this size becomes garbage before the collector would promote it to the old generation. */
const CELLS_PER_BATCH = 1 << 13;

/** The columns that are specific to one type of result. */
interface ResultLayout<T extends Result> {
  /** Returns true for each name that a column of this type of result may have. */
  isReservedName(name: string): boolean;
  toCells(result: T): Row;
}

function createInferenceLayout({ alpha, names, summary }: ModelData): ResultLayout<Inferred> {
  const hasDroppedTopics = summary.edits?.some(({ drop }) => drop.length > 0) ?? false;
  // A name such as `topic_3_Film_and_TV` needs no quoting in R or SQL.
  const topicColumns = alpha.map((_, topic) =>
    ["topic", topic, ...(names?.[topic].match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join("_"),
  );
  return {
    isReservedName: (name) =>
      /^(id|lang|labels|known|unknown|topic|topic_name|topic_\d+(_.*)?)$/.test(name) ||
      (hasDroppedTopics && name === "dropped"),
    toCells({ known, unknown, dropped, topics, topic, topicName }) {
      const summaryCells: Row = Object.entries({
        known,
        unknown,
        ...(hasDroppedTopics && { dropped }),
        topic,
        ...(names && { topic_name: topicName }),
      });
      return summaryCells.concat(topics.map((proportion, index) => [topicColumns[index], proportion] as const));
    },
  };
}

function createSearchLayout({ names }: ModelData): ResultLayout<SearchResult> {
  return {
    isReservedName: (name) => /^(id|lang|labels|known|match_\d+_.*)$/.test(name),
    toCells: ({ known, matches }) => [
      ["known", known],
      ...matches.flatMap(({ id, lang, score, reason }, index) => {
        const topics = reason.topics.map((topic) => formatTopicLabel(topic, names?.[topic]));
        return Object.entries({ id, lang, score, topics }).map(
          ([name, value]) => [`match_${index + 1}_${name}`, value] as const,
        );
      }),
    ],
  };
}

const CLASSIFICATION_LAYOUT: ResultLayout<Classified> = {
  isReservedName: (name) => /^(id|lang|labels?|scores?)$/.test(name),
  toCells: ({ labels, scores }) => Object.entries({ label: labels[0], score: scores[0], labels, scores }),
};

const TOPIC_DOCUMENT_LAYOUT: ResultLayout<TopicDocument> = {
  isReservedName: (name) => /^(id|lang|labels|share|known|text)$/.test(name),
  toCells: ({ share, known, text }) => Object.entries({ share, known, text }),
};

export function createResultsTable(model: ModelData, results: Results, signal?: AbortSignal): Table {
  if (!isDocuments(results as unknown)) throw createInvalidResultsError(results);
  const inferenceLayout = createInferenceLayout(model);
  const searchLayout = createSearchLayout(model);
  const toRow = (result: Result, index: number): Row => {
    if (isRecord(result as unknown)) {
      if (result.metadata) checkMetadata(result.metadata, { kind: "Document", index });
      if ("topics" in result) return buildRow(result, result.labels, inferenceLayout);
      if ("matches" in result) return buildRow(result, result.labels, searchLayout);
      if ("scores" in result) return buildRow(result, undefined, CLASSIFICATION_LAYOUT);
      if ("share" in result && "text" in result) return buildRow(result, result.labels, TOPIC_DOCUMENT_LAYOUT);
    }
    throw createInvalidResultsError(result);
  };
  async function* generateBatches(): AsyncGenerator<Row[]> {
    const rows: Row[] = [];
    let resultCount = 0;
    for await (const result of iterateAsyncUntilAborted<Result>(signal, results)) {
      rows.push(toRow(result, ++resultCount));
      if (rows.length * rows[0].length >= CELLS_PER_BATCH) yield rows.splice(0);
    }
    yield rows;
  }
  return { columns: ["id", "lang"], batches: generateBatches() };
}

/** Returns the fields of the input document, followed by those of the result. */
function buildRow<T extends Result>(result: T, inputLabels: string[] | undefined, layout: ResultLayout<T>): Row {
  const { id, lang, metadata = {} } = result;
  return [
    ...Object.entries({ id, lang, ...(inputLabels && { labels: inputLabels }) }),
    ...Object.entries(metadata).map(
      ([name, value]) => [findUnusedColumnName(name, layout.isReservedName, metadata), value] as const,
    ),
    ...layout.toCells(result),
  ];
}

function createInvalidResultsError(value: unknown): CrosstopicError {
  return new CrosstopicError(
    "BAD_INPUT",
    `Expected the results of infer, search, classify or documents, not ${formatValue(value)}.`,
  );
}
