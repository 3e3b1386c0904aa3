// Search results, and their conversion from the flat arrays of the native index.
import type { MatchTable } from "../../core/binding.js";
import type { DocumentInput } from "../../input/corpus/document.js";
import type { ModelData } from "../../model/data.js";
import type { Inferred } from "../inference.js";
import type { Indexed } from "../stored-document.js";
import type { DocumentTable, StoredFields } from "./document-store.js";

/** An indexed document that matches a query. `Input` is the type of the documents in the index. */
export type Match<Input = DocumentInput> = Indexed<Input> & Relevance;

/** How well a document matches a query, and why. */
interface Relevance {
  /** The similarity to the query, from 0 to 1. Matches in the query's own language tend to score higher. */
  score: number;
  /**
   * The topics and word pairs that contributed most to `score`. If the model's topics are named, `names` has the name
   * of each of `topics`.
   */
  reason: { topics: number[]; names?: string[]; words: { query: string; match: string }[] };
}

/** The matches of one query. The inherited fields are those of the query. */
export interface SearchResult<Input = DocumentInput> extends Indexed, Pick<Inferred, "looksLike"> {
  /** The number of distinct query words that the model or the index knows. If it is 0, nothing matches. */
  known: number;
  /** The number of documents that match and that the filters allow, on all pages. With `groupById`, it counts ids. */
  total: number;
  /** The matches, best first. */
  matches: Match<Input>[];
}

export type QueryMatches = Pick<SearchResult, "known" | "total" | "matches">;

/** Returns, for each query, its matches. They share no object with the index. */
export function decodeMatches(matchTable: MatchTable, model: ModelData, tables: DocumentTable[]): QueryMatches[] {
  const { knownTermCounts, totals, documents, languages, scores } = matchTable;
  return Array.from(knownTermCounts, (known, query) => {
    const matches: Match[] = [];
    for (let hit = documents.offsets[query]; hit < documents.offsets[query + 1]; hit++) {
      const { id, labels, metadata } = tables[languages[hit]].rows[documents.values[hit]] as StoredFields;
      const { lang } = model.languages[languages[hit]].rules;
      const match: Match = { id, lang, score: scores[hit], reason: decodeReason(matchTable, hit, model.names) };
      if (labels) match.labels = [...labels];
      if (metadata) match.metadata = structuredClone(metadata);
      matches.push(match);
    }
    return { known, total: totals[query], matches };
  });
}

function decodeReason(matchTable: MatchTable, hit: number, topicNames: ModelData["names"]): Match["reason"] {
  const { topics: topicRows, wordPairs, surfaceForms } = matchTable;
  const topics: number[] = [];
  for (let index = topicRows.offsets[hit]; index < topicRows.offsets[hit + 1]; index++) {
    topics.push(topicRows.values[index]);
  }
  const words: Match["reason"]["words"] = [];
  for (let index = wordPairs.offsets[hit]; index < wordPairs.offsets[hit + 1]; index += 2) {
    words.push({ query: surfaceForms[wordPairs.values[index]], match: surfaceForms[wordPairs.values[index + 1]] });
  }
  return topicNames ? { topics, names: topics.map((topic) => topicNames[topic]), words } : { topics, words };
}
