import { expect, test } from "vitest";
import { wrapEncoder } from "../../lib/encoder/custom-encoder.js";

const WORDS = Array.from({ length: 100 }, (_, index) => `w${index}`);
const toVector = (word) => [Number(word.slice(1)), 0.5];

test("embeds in batches, in order, and reports progress", async () => {
  const progress = [];
  const encoder = {
    name: "service",
    revision: "v3",
    calls: [],
    async embed(words, lang) {
      this.calls.push([words.length, lang]);
      return words.splice(0).map(toVector);
    },
  };
  const source = wrapEncoder(encoder, { onProgress: ({ done, total }) => progress.push(`${done}/${total}`) });
  expect(await source.embed(WORDS, "de")).toEqual({
    columnCount: 2,
    values: Float32Array.from(WORDS.flatMap(toVector)),
  });
  expect(encoder.calls).toEqual([32, 32, 32, 4].map((wordCount) => [wordCount, "de"]));
  expect([progress[0], progress.at(-1)]).toEqual(["0/100", "100/100"]);
  expect(source).toMatchObject({ name: "service", revision: "v3" });
  expect(source.listsLanguage("de")).toBeUndefined();
});

test("accepts typed arrays, and gives unknown words zero rows even if they fill a batch", async () => {
  const embed = (words) => words.map((word) => (word === "w99" ? Float64Array.of(1, 2) : null));
  const { values } = await wrapEncoder({ embed }).embed(WORDS, "en");
  expect([...values]).toEqual([...Array(198).fill(0), 1, 2]);
});

test.each([
  [[[1]], "returned 1 vector for 2 words"],
  [undefined, "returned undefined for 2 words"],
  [{ data: [] }, 'returned {"data":[]} for 2 words'],
  [[[1, 2], [3]], 'returned 1 dimension for "b" (en), expected 2, as for "a" (en)'],
  [[[1], [Number.NaN]], 'returned NaN at index 0 for "b"'],
  [[[1, 1e39], null], 'returned 1e+39 at index 1 for "a"'],
  [[["1"], null], 'returned "1" at index 0'],
  [[[[1]], null], "returned [1] at index 0"],
  [[[], []], 'returned [] for "a"'],
  [[1, 2], 'returned 1 for "a"'],
  [[[1], undefined], 'returned undefined for "b"'],
  [[{ embedding: [1] }, null], 'returned {"embedding":[1]} for "a"'],
  [[null, null], 'null for every word of the language "en"'],
])("rejects the result %j", async (result, message) => {
  await expect(wrapEncoder({ embed: () => result }).embed(["a", "b"], "en")).rejects.toMatchObject({
    code: "BAD_ENCODER",
    message: expect.stringContaining(message),
  });
});

test("rejects a dimension that changes between languages", async () => {
  const source = wrapEncoder({ embed: (_, lang) => [lang === "en" ? [1, 2] : [1, 2, 3]] });
  await source.embed(["dog"], "en");
  await expect(source.embed(["hund"], "de")).rejects.toThrow('3 dimensions for "hund" (de), expected 2, as for "dog"');
});

test("keeps the encoder's error as the cause", async () => {
  const cause = new Error("429 Too Many Requests");
  await expect(wrapEncoder({ embed: () => Promise.reject(cause) }).embed(WORDS, "en")).rejects.toMatchObject({
    code: "BAD_ENCODER",
    message: expect.stringContaining(cause.message),
    cause,
  });
});

test.each([
  ["never resolves", () => new Promise(() => {})],
  ["is synchronous", (words) => words.map(toVector)],
])("aborts while the encoder %s", async (_, embed) => {
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  const source = wrapEncoder({ embed }, { signal: controller.signal });
  await expect(source.embed(WORDS, "en")).rejects.toMatchObject({ code: "ABORTED" });
});
