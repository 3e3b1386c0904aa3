import { expect, test } from "vitest";
import { readStopwords } from "../../../lib/index.js";
import { extractWords, writeTempFile } from "../../support/reading.ts";

test("a stop list may have comments, any separator and a declared language, or be JSON", async () => {
  const stopwords = await readStopwords([
    writeTempFile("a", "\uFEFF# mine\r\nfoo, bar\r\n\r\nbaz | a note"),
    `DE=${writeTempFile("b", "und")}`,
    writeTempFile("c.json", '{"fra": ["et"]}'),
  ]);
  expect(stopwords).toEqual({ "*": ["foo", "bar", "baz"], de: ["und"], fr: ["et"] });
});

test("a stop list on one line is not a header of languages", async () => {
  expect(await readStopwords(writeTempFile("a.csv", "it,is,to,be,or,so\n"))).toEqual({
    "*": ["it", "is", "to", "be", "or", "so"],
  });
});

test("stop words are normalised in the same way as the text", async () => {
  const stopwords = ["café".normalize("NFD"), "O’Clock", "ｂａｎｋ"];
  expect(await extractWords("en", "café o'clock bank river", { stopwords })).toEqual(["river"]);
});
