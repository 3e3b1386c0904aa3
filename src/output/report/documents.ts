// The documents that a report shows: those that are typical of a topic or on the map, and their translations.
import { argmax } from "../../core/math/statistics.js";
import { getFieldValues, type Observation } from "../../tasks/analysis/observations.js";
import { selectTopDocuments } from "../../tasks/analysis/top-documents.js";
import { type ReportDocument, roundForDisplay, type TypicalDocument } from "./data.js";
import { abbreviateId, MAX_EXCERPT_BYTES, truncateText } from "./excerpts.js";

const MAX_CAPTION_BYTES = 200;
const MAX_CAPTION_VALUES_PER_FIELD = 2;
/** The limits that bound the size of the file. The first is divided among the topics and languages, within the range. */
const TOTAL_TYPICAL_DOCUMENTS = 1200;
const TYPICAL_DOCUMENT_RANGE = { min: 2, max: 10 };
const MAX_TRANSLATIONS = 3000;

/** Collects the documents that a report refers to, each only once. */
export class DocumentCollector {
  readonly documents: ReportDocument[] = [];
  readonly #indices = new Map<Observation, number>();
  /** The number of collected documents by language and id. */
  readonly #idCounts = new Map<string, number>();
  readonly #languageCodes: string[];
  readonly #captionFields: string[];
  readonly #tuples: Observation[][];
  readonly #tupleIndices: Map<Observation, number>;

  /** The values of `captionFields` are shown beside each document's id. Each of `tuples` has mutual translations. */
  constructor(languageCodes: string[], captionFields: string[], tuples: Observation[][]) {
    this.#languageCodes = languageCodes;
    this.#captionFields = captionFields;
    this.#tuples = tuples;
    this.#tupleIndices = new Map(tuples.flatMap((tuple, index) => tuple.map((member) => [member, index] as const)));
  }

  /** Returns the index that the document shares with its translations, if it has any. */
  getTupleIndex(observation: Observation): number | undefined {
    return this.#tupleIndices.get(observation);
  }

  /** Returns the document's index in `documents`. Its first `usage` determines the length of its excerpt. */
  add(observation: Observation, usage: keyof typeof MAX_EXCERPT_BYTES): number {
    return this.#indices.getOrInsertComputed(observation, () => {
      const { id, lang, proportions, excerpt } = observation;
      const captionValues = this.#captionFields.flatMap((field) =>
        getFieldValues(observation, field).slice(0, MAX_CAPTION_VALUES_PER_FIELD),
      );
      const occurrence = this.#idCounts.get(`${lang} ${id}`);
      this.#idCounts.set(`${lang} ${id}`, (occurrence ?? 0) + 1);
      this.documents.push({
        id: abbreviateId(id),
        occurrence,
        tuple: this.getTupleIndex(observation),
        language: this.#languageCodes.indexOf(lang),
        topic: argmax(proportions),
        caption: truncateText(captionValues.join(", "), MAX_CAPTION_BYTES) || undefined,
        excerpt: excerpt && truncateText(excerpt, MAX_EXCERPT_BYTES[usage]),
      });
      return this.documents.length - 1;
    });
  }

  /**
   * Adds the top documents of each topic and their translations, and returns the former by language and then by topic.
   * `note` is present if some translations did not fit.
   */
  async addTypicalDocuments(
    observations: Observation[],
    topicCount: number,
  ): Promise<{ typicalDocuments: TypicalDocument[][][]; note?: string }> {
    const { min, max } = TYPICAL_DOCUMENT_RANGE;
    const quota = Math.floor(TOTAL_TYPICAL_DOCUMENTS / topicCount / this.#languageCodes.length);
    const limit = Math.min(max, Math.max(min, quota));
    const rankings: Observation[][][] = [];
    for (const code of this.#languageCodes) {
      const candidates = observations.filter(({ lang }) => lang === code);
      rankings.push(await selectTopDocuments(candidates, topicCount, limit));
    }
    const typicalDocuments = rankings.map((rankingsByTopic) =>
      rankingsByTopic.map((ranking, topic) =>
        ranking.map(
          (member): TypicalDocument => [this.add(member, "typical"), roundForDisplay(member.proportions[topic])],
        ),
      ),
    );
    const inRankOrder = Array.from({ length: limit }, (_, rank) =>
      rankings.flat().flatMap((ranking) => ranking[rank] ?? []),
    );
    const isComplete = this.#addTranslations(inRankOrder.flat());
    const note = "To limit the size of this file, it omits the translations of some typical documents.";
    return { typicalDocuments, note: isComplete ? undefined : note };
  }

  /** Adds the translations of `observations`, in order, until there are `MAX_TRANSLATIONS`. Returns whether all fit. */
  #addTranslations(observations: Observation[]): boolean {
    const maxDocumentCount = this.documents.length + MAX_TRANSLATIONS;
    for (const observation of observations) {
      const tuple = this.#tuples[this.getTupleIndex(observation) ?? -1] ?? [];
      const missing = tuple.filter((member) => !this.#indices.has(member));
      if (this.documents.length + missing.length > maxDocumentCount) return false;
      for (const member of missing) this.add(member, "translation");
    }
    return true;
  }
}
