import { expect, test } from "vitest";
import { tokenizeSubsets } from "../../lib/evaluation/subset.js";
import { TokenizedDocuments } from "../../lib/tasks/tokenized-documents.js";

test.each([
  { limit: "documents", documentCount: 5000, length: 1, expectedSizes: [4096, 904] },
  { limit: "tokens", documentCount: 5, length: 20_000, expectedSizes: [2, 2, 1] },
])("batches end at the limit on $limit, and cover the documents in order", async (testCase) => {
  const { documentCount, length, expectedSizes } = testCase;
  const ids = Array.from({ length: documentCount }, (_, index) => `d${index}`);
  const documents = ids.map((id) => ({ id, lang: "en", tokens: Array(length).fill("word") }));
  const [subset] = await tokenizeSubsets(documents, {});
  const batches = [...new TokenizedDocuments(subset).generateBatches()];
  expect(batches.map(({ entries }) => entries.length)).toEqual(expectedSizes);
  expect(batches.flatMap(({ entries }) => entries.map(({ document }) => document.id))).toEqual(ids);
  expect(batches.flatMap(({ tokenIds }) => [...tokenIds.rows])).toEqual([...ids.keys()]);
});
