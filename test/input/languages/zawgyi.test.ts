import { join } from "node:path";
import { expect, test } from "vitest";
import { readCorpus, readDictionary } from "../../../lib/index.js";
import { convertZawgyiText } from "../../../lib/input/languages/zawgyi.js";
import { DATA_DIRECTORY } from "../../support/files.ts";
import { extractWords, writeTempFile } from "../../support/reading.ts";

// Each text is the words for "Myanmar" and "student".
const ZAWGYI_TEXT = "ျမန္မာ ေက်ာင္းသား";
const UNICODE_TEXT = "မြန်မာ ကျောင်းသား";
const [ZAWGYI_MYANMAR, ZAWGYI_STUDENT] = ZAWGYI_TEXT.split(" ");
const [, UNICODE_STUDENT] = UNICODE_TEXT.split(" ");

test("converts documents, stop lists and dictionaries", async () => {
  expect(await extractWords("my", ZAWGYI_TEXT)).toEqual(await extractWords("my", UNICODE_TEXT));
  expect(await extractWords("my", UNICODE_TEXT, { stopwords: [ZAWGYI_MYANMAR] })).toEqual(
    await extractWords("my", UNICODE_STUDENT),
  );
  const [{ pairs }] = await readDictionary(writeTempFile("en-my.tsv", `student\t${ZAWGYI_STUDENT}\n`));
  expect(pairs).toEqual([["student", UNICODE_STUDENT]]);
});

test("classifies each line separately, and only in Burmese", () => {
  expect(convertZawgyiText(`${UNICODE_TEXT}\n${ZAWGYI_TEXT}`, "my")).toBe(`${UNICODE_TEXT}\n${UNICODE_TEXT}`);
  expect(convertZawgyiText(ZAWGYI_TEXT, "shn")).toBe(ZAWGYI_TEXT);
});

test("converts real Zawgyi news, and leaves real Unicode words unchanged", { tags: ["corpora"] }, async () => {
  const readTexts = async (directory) =>
    Array.fromAsync(await readCorpus(join(DATA_DIRECTORY, directory, "my.jsonl.gz")), ({ text }) => text);
  for (const text of (await readTexts("ntrex-news")).slice(0, 10)) {
    expect(convertZawgyiText(text, "my")).not.toMatch(/[\u1060-\u1097]|\s\u1031/);
  }
  const words = (await readTexts("sib200/train")).flatMap((text) => text.split(" "));
  expect(words.filter((word) => convertZawgyiText(word, "my") !== word)).toEqual([]);
});
