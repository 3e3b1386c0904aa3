// The text formats of MALLET's polylingual model, reproduced byte for byte, including trailing spaces.
import type { CsrMatrix } from "../core/binding.js";
import { getRowCount, getRowEntries, transposeMatrix } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import type { LanguageData } from "../model/data.js";

export const POLYLINGUAL_STATE_HEADER = "#doc lang pos typeindex type topic";
/** The header of the state that `train-topics` writes. */
export const MONOLINGUAL_STATE_HEADER = "#doc source pos typeindex type topic";
const DOC_TOPICS_HEADER = "#doc source topic proportion ...";
const INFERRED_TOPICS_HEADER = "#doc name topic proportion ...";

/** The fields of an inference result that MALLET's format has. */
interface InferredDocument {
  id: string;
  metadata?: Record<string, unknown>;
  topics: number[];
}

/** Formats `value` as Java's `Double.toString` does: `1.0`, `0.001`, `9.0E-4`. */
export function formatJavaDouble(value: number): string {
  if (Number.isNaN(value)) return "NaN";
  const usesDecimalNotation = value === 0 || (value >= 1e-3 && value < 1e7);
  if (usesDecimalNotation) return Number.isInteger(value) ? `${value}.0` : String(value);
  const [mantissa, exponent] = value.toExponential().split("e");
  return `${mantissa}${mantissa.includes(".") ? "" : ".0"}E${Number(exponent)}`;
}

/** Makes `text` a single field. Whitespace separates fields, and a name or a pre-tokenized word may contain it. */
export function replaceWhitespace(text: string): string {
  return text.replace(/\s/g, "_");
}

/** Sorts `entries` in place as MALLET does: by descending count, and then by descending id. */
function sortByCount(entries: [id: number, count: number][]): [id: number, count: number][] {
  return entries.sort(
    ([firstId, firstCount], [secondId, secondCount]) => secondCount - firstCount || secondId - firstId,
  );
}

/** Yields the lines of `--output-topic-keys`: each topic's alpha, and its `wordCount` top words in each language. */
export function* formatTopicKeys(
  alpha: number[],
  languages: Pick<LanguageData, "surfaceForms" | "beta" | "counts">[],
  wordCount: number,
): Generator<string> {
  const topicWordCounts = languages.map(({ counts }) => transposeMatrix(counts, alpha.length));
  for (const [topic, prior] of alpha.entries()) {
    yield `${topic}\t${prior.toLocaleString("en", { maximumFractionDigits: 5 })}\n`;
    for (const [language, { surfaceForms, beta }] of languages.entries()) {
      const entries = sortByCount(getRowEntries(topicWordCounts[language], topic));
      const tokenCount = Math.round(sum(entries.map(([, count]) => count)));
      const topWords = entries.slice(0, wordCount).map(([wordId]) => `${replaceWhitespace(surfaceForms[wordId])} `);
      yield ` ${language}\t${tokenCount}\t${formatJavaDouble(beta)}\t${topWords.join("")}\n`;
    }
  }
}

/**
 * Yields the lines of `--output-doc-topics`: each tuple's unsmoothed topic proportions, at single precision. The tuples
 * beyond the last row of `tupleTopicCounts` are empty.
 */
export function* formatDocTopics(
  tupleTopicCounts: CsrMatrix,
  topicCount: number,
  tupleCount = getRowCount(tupleTopicCounts),
): Generator<string> {
  yield `${DOC_TOPICS_HEADER}\n`;
  for (let tuple = 0; tuple < tupleCount; tuple++) {
    const counts = new Float64Array(topicCount);
    const entries = tuple < getRowCount(tupleTopicCounts) ? getRowEntries(tupleTopicCounts, tuple) : [];
    for (const [topic, count] of entries) counts[topic] = count;
    const length = sum(counts);
    const fields = sortByCount([...counts.entries()]).map(
      ([topic, count]) => `${topic} ${formatJavaDouble(Math.fround(count / length))} `,
    );
    yield `${tuple} ${fields.join("")} \n`;
  }
}

/** Yields the lines that `infer-topics` writes: each document's name, and its smoothed proportions in topic order. */
export async function* formatInferredTopics(documents: AsyncIterable<InferredDocument>): AsyncGenerator<string> {
  let index = 0;
  yield `${INFERRED_TOPICS_HEADER}\n`;
  for await (const { id, metadata, topics } of documents) {
    const name = replaceWhitespace(String(metadata?.name ?? id));
    yield `${index++}\t${name}\t${topics.map(formatJavaDouble).join("\t")}\n`;
  }
}
