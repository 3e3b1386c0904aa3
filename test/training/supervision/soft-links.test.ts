import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CooMatrixBuilder, getRowCount, getRowEntries, toRaggedArray } from "../../../lib/core/math/sparse.js";
import {
  capRowSums,
  findBestMatches,
  thresholdAndNormalizeRows,
} from "../../../lib/training/supervision/soft-links.js";
import { sum } from "../../support/corpora.ts";
import { range } from "../../support/oracle.ts";

const VOCABULARY_SIZE = 8;
const WORDS = range(VOCABULARY_SIZE);

const arbitraryCollection = fc.array(fc.array(fc.nat(VOCABULARY_SIZE - 1), { maxLength: 6 }), {
  minLength: 1,
  maxLength: 8,
});
const perWord = (item) => fc.array(item, { minLength: VOCABULARY_SIZE, maxLength: VOCABULARY_SIZE });
const arbitraryTable = perWord(perWord(fc.constantFrom(0, 0, 0, 0.5, 1)));

function toCsr(rows) {
  const builder = new CooMatrixBuilder();
  for (const [row, values] of rows.entries()) {
    for (const [column, value] of values.entries()) if (value !== 0) builder.add(row, column, value);
  }
  return builder.toCsr(rows.length);
}

function toDense(matrix, columnCount) {
  return range(getRowCount(matrix)).map((row) => {
    const valueByColumn = new Map(getRowEntries(matrix, row));
    return range(columnCount).map((column) => valueByColumn.get(column) ?? 0);
  });
}

const toCloseMatchers = (rows, digits) => rows.map((row) => row.map((value) => expect.closeTo(value, digits)));
const transpose = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
const dot = (a, b) => sum(a.map((value, index) => value * b[index]));
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;

function computeTf(document) {
  const counts = WORDS.map((word) => document.filter((token) => token === word).length);
  return counts.map((count) => (count === 0 ? 0 : 1 + 0.3 * Math.log(count)));
}

function computeIdf(collection) {
  const frequencies = WORDS.map((word) => collection.filter((document) => document.includes(word)).length);
  return frequencies.map((frequency) => 1 + Math.log((1 + collection.length) / (1 + frequency)));
}

/** Returns the cosine, in the target language, of the translated `source` document and the `target` document. */
function computeTranslatedCosine(source, target, table, targetCollection) {
  const probabilities = table.map((weights) => weights.map((weight) => weight && weight / sum(weights)));
  const translatedTf = transpose(probabilities).map((column) => dot(computeTf(source), column));
  const idf = computeIdf(targetCollection);
  const applyIdf = (tf) => tf.map((value, word) => value * idf[word]);
  return cosine(applyIdf(translatedTf), applyIdf(computeTf(target)));
}

const BRUTE_FORCE_SCORES = {
  overlap(a, b, table) {
    const [firstWords, secondWords] = [a, b].map((document) => [...new Set(document)]);
    const weights = firstWords.flatMap((first) => secondWords.map((second) => table[first][second]));
    return sum(weights) / (firstWords.length + secondWords.length) || 0;
  },
  cosine(a, b, table, [first, second]) {
    return (computeTranslatedCosine(a, b, table, second) + computeTranslatedCosine(b, a, transpose(table), first)) / 2;
  },
};

function createMatcherInput(first, second, table, similarity) {
  return {
    first: toRaggedArray(first),
    second: toRaggedArray(second),
    pairs: toCsr(table),
    secondVocabularySize: table[0].length,
    similarity,
  };
}

test.each(Object.keys(BRUTE_FORCE_SCORES))("%s scores equal brute force in both directions", async (similarity) => {
  const property = fc.asyncProperty(
    arbitraryCollection,
    arbitraryCollection,
    arbitraryTable,
    async (first, second, table) => {
      const input = createMatcherInput(first, second, table, similarity);
      const [forward, backward] = await findBestMatches(input, () => true, { maxLinks: 10 });
      const scores = first.map((a) => second.map((b) => BRUTE_FORCE_SCORES[similarity](a, b, table, [first, second])));
      const expected = toCloseMatchers(scores, 5);
      expect(toDense(forward, second.length)).toEqual(expected);
      expect(toDense(backward, first.length)).toEqual(transpose(expected));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("documents that are not queries get empty rows", async () => {
  const input = createMatcherInput([[0], [0], [0]], [[0]], [[1]], "overlap");
  const [forward, backward] = await findBestMatches(input, (_, document) => document === 1, { maxLinks: 1 });
  expect(toDense(forward, 1)).toEqual([[0], [0.5], [0]]);
  expect(toDense(backward, 3)).toEqual([[0, 0, 0]]);
});

test("a search rejects when its signal is aborted", async () => {
  const controller = new AbortController();
  const input = createMatcherInput([[0]], [[0]], [[1]], "cosine");
  const search = findBestMatches(input, () => true, { maxLinks: 1, signal: controller.signal });
  controller.abort();
  await expect(search).rejects.toMatchObject({ code: "ABORTED" });
});

test.each([
  ["document", [0.5, 0.5, 0]],
  ["corpus", [0, 0, 0]],
])("thresholding keeps the scores above a fraction of the %s maximum", (focusScope, expectedLastRow) => {
  const scores = toCsr([
    [1, 0.5, 0.6],
    [0, 0, 0],
    [0.25, 0.25, 0.125],
  ]);
  const weights = thresholdAndNormalizeRows(scores, { focus: 0.5, focusScope });
  expect(toDense(weights, 3)).toEqual(toCloseMatchers([[0.625, 0, 0.375], [0, 0, 0], expectedLastRow], 6));
});

test("capping scales only the rows whose sum exceeds 1", () => {
  expect(
    toDense(
      capRowSums(
        toCsr([
          [3, 1],
          [0.25, 0.5],
        ]),
      ),
      2,
    ),
  ).toEqual([
    [0.75, 0.25],
    [0.25, 0.5],
  ]);
});
