import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { buildLanguageModel, readCorpus, train } from "../../../lib/index.js";
import { loadArpaContent, saveAsArpaText, TINY_ARPA } from "../../support/arpa.ts";
import { createTempDirectory } from "../../support/files.ts";

const encodeUtf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

describe("a hand-written file", () => {
  const spaceDelimited = TINY_ARPA.replaceAll(/\t|(?<==)/g, "  ");

  test.each([
    ["in UTF-8", TINY_ARPA],
    ["gzipped", gzipSync(TINY_ARPA)],
    ["with a BOM and CRLF", `\uFEFF${TINY_ARPA.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", encodeUtf16(TINY_ARPA)],
    ["in Latin-1, with the encoding option", Buffer.from(TINY_ARPA, "latin1"), { encoding: "latin1" }],
    ["with comments, spaces and <UNK>", `Made by hand\n${spaceDelimited.replace("unk", "UNK").trim()}`],
    ["with -inf", TINY_ARPA.replace("-99", "-inf")],
  ])("%s gives the hand-computed scores", async (_, content, options) => {
    const lm = await loadArpaContent(content, options);
    expect(await Array.fromAsync(lm.scoreEach(["café b", "b café x"]))).toMatchObject([
      { logProbability: expect.closeTo(-0.1 - 0.2 - 0.6, 6), tokens: 3, unknown: 0 },
      {
        logProbability: expect.closeTo(-1.2 - 0.4 - 1.25 - 0.6, 6),
        logProbabilityWithoutUnknown: expect.closeTo(-2.2, 6),
      },
    ]);
  });
});

describe("a generated file", () => {
  const SENTENCE_PAIRS = [
    { fr: "la crème brûlée du café", en: "the cream pudding of the cafe" },
    { fr: "un été très sec", en: "a very dry summer" },
    { fr: "le café est fermé en été", en: "the cafe is closed in summer" },
  ];
  const SENTENCES = SENTENCE_PAIRS.map(({ fr }) => fr);
  const DECOMPOSED_SENTENCES = SENTENCES.map((sentence) => sentence.normalize("NFD"));

  const buildArpaText = async (input) => saveAsArpaText(await buildLanguageModel(input, { order: 3 }));

  function trainTopicModel(toContent) {
    const documents = SENTENCE_PAIRS.flatMap((pair, id) =>
      Object.entries(pair).map(([lang, text]) => ({ id, lang, ...toContent(text) })),
    );
    const options = { topics: 2, method: "doclink", links: "id", iterations: 10, minDocuments: 1, maxDocumentShare: 1 };
    return train(documents, options);
  }

  let arpaText;
  let rawTextModel;
  let pretokenizedModel;
  beforeAll(async () => {
    arpaText = await buildArpaText(SENTENCES);
    rawTextModel = await trainTopicModel((text) => ({ text }));
    pretokenizedModel = await trainTopicModel((text) => ({ tokens: text.split(" ") }));
  });

  /** Returns the scores of `lm` before and after adaptation, and its ARPA text in NFC. */
  async function computeResults(lm) {
    const scoreAdapted = async (model) =>
      (await lm.adapt(model, { lang: "en", text: "dry summer" }, { to: "fr" })).score(SENTENCES);
    return {
      background: await lm.score(SENTENCES),
      adaptedWithRawText: await scoreAdapted(rawTextModel),
      adaptedWithTokens: await scoreAdapted(pretokenizedModel),
      text: (await saveAsArpaText(lm)).normalize(),
    };
  }

  test.each([
    ["a byte order mark", (text) => `\uFEFF${text}`],
    ["UTF-16", encodeUtf16],
    ["big-endian UTF-16", (text) => encodeUtf16(text).swap16()],
    ["Windows-1252 and the encoding option", (text) => Buffer.from(text, "latin1"), { encoding: "windows-1252" }],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["blank lines", (text) => `\n${text.replaceAll("\n", "\n \n\n")}`],
    ["no blank line and no final line break", (text) => text.replaceAll("\n\n", "\n").trim()],
    ["leading and trailing text", (text) => `Made by a toolkit.\nngram 1=2\nSee \\data\\ below.\n${text}The end.\n`],
    ["spaces instead of tabs", (text) => text.replaceAll("\t", "  ").replaceAll("\n", " \n")],
    ["tabs instead of spaces", (text) => text.replaceAll(" ", "\t")],
    ["gzip but no .gz extension", gzipSync],
    ["decomposed accents", (text) => text.normalize("NFD")],
    ["several of these", (text) => gzipSync(encodeUtf16(`Note\n${text}`.normalize("NFD").replaceAll("\n", "\r\n")))],
  ])("with %s gives the same results", async (_, transform, options) => {
    const expected = await computeResults(await loadArpaContent(arpaText));
    expect(expected.background.unknown).toBe(0);
    expect(expected.adaptedWithTokens.perplexity).not.toBe(expected.background.perplexity);
    expect(await computeResults(await loadArpaContent(transform(arpaText), options))).toEqual(expected);
  });

  test("matches accents in either normalization form, and is saved in the form that was loaded", async () => {
    const lm = await loadArpaContent(arpaText);
    expect(await lm.score(DECOMPOSED_SENTENCES)).toEqual(await lm.score(SENTENCES));
    const decomposedText = arpaText.normalize("NFD");
    expect(await saveAsArpaText(await loadArpaContent(decomposedText))).toBe(decomposedText);
  });

  test("is the same if the training text has decomposed accents", async () => {
    const directory = createTempDirectory({ "fr.txt": DECOMPOSED_SENTENCES.join("\n") });
    expect(await buildArpaText(DECOMPOSED_SENTENCES)).toBe(arpaText);
    expect(await buildArpaText(await readCorpus([join(directory, "fr.txt")]))).toBe(arpaText);
  });
});

describe("a malformed file", () => {
  test.each([
    ["a non-numeric weight", TINY_ARPA.replace("-0.7", "x"), /:10: expected a log probability, 1 word and .* "x b"/],
    ["a positive log probability", TINY_ARPA.replace("-0.7", "0.7"), /:10: expected a log probability of .* "0.7"/],
    ["a NaN back-off", TINY_ARPA.replace("-0.25", "nan"), /:9: expected a log back-off of at most 100, found "nan"/],
    ["a missing word", TINY_ARPA.replace("café b", "café"), /:14: expected .* 2 words/],
    ["an unlisted word", TINY_ARPA.replace("café b", "café c"), /:14: the word "c" is not listed in the 1-grams/],
    ["a duplicate n-gram", TINY_ARPA.replace("café b", "<s> café"), /:14: this n-gram duplicates line 13/],
    ["a wrong count", TINY_ARPA.replace("2=2", "2=3"), /:16: found 2 2-grams, but the header declares 3/],
    ["a skipped order in the header", TINY_ARPA.replace("2=2", "3=2"), /:3: expected "ngram 2=COUNT"/],
    ["a skipped section", TINY_ARPA.replace("\\2-", "\\3-"), /:12: expected "\\2-grams:"/],
    ["no end marker", TINY_ARPA.replace("</s>", "end"), /do not include <\/s>/],
    ["truncated text", TINY_ARPA.slice(0, -12), /:14: the file is truncated/],
    ["truncated gzip data", gzipSync(TINY_ARPA).subarray(0, 80), /gzip data is truncated/],
    ["invalid UTF-8", Buffer.from(TINY_ARPA, "latin1"), /:9: the line is not valid UTF-8/],
    ["KenLM's binary header", "mmap lm version 5\0\0", /KenLM's binary format/],
    ["IRSTLM's header", `iARPA\n${TINY_ARPA}`, /compile-lm/],
    ["IRSTLM's quantized header", `qARPA 2 256 256\n${TINY_ARPA}`, /:1: .* qARPA format/],
    ["IRSTLM's binary header", "blmt 2 5 4\n\0", /IRSTLM's binary format/],
    ["no content", "", /:1: .* not an ARPA file/],
  ])("with %s gets a specific message", async (_, content, message) => {
    const expected = { name: "CrosstopicError", message: expect.stringMatching(message) };
    await expect(loadArpaContent(content)).rejects.toMatchObject(expected);
  });

  const formatHeader = (counts) =>
    `\\data\\\n${counts.map((count, index) => `ngram ${index + 1}=${count}\n`).join("")}`;
  const formatUnigrams = (declaredCount, lines) => `${formatHeader([declaredCount])}\\1-grams:\n${lines}`;

  test.each([
    ["a huge count", formatUnigrams(10n ** 15n, "-1 a\n"), "OUT_OF_MEMORY", /header's counts/],
    ["a huge order", formatHeader(new Array(1000).fill(1)), "TOO_LARGE", /over 32 words/],
    ["an unterminated section", formatUnigrams(2, "-1 a\n".repeat(20_000)), "BAD_INPUT", /at least .* declares 2\./],
    ["an unterminated line", "x".repeat(2 ** 21), "BAD_INPUT", /longer than 1 MiB/],
    ["a huge preamble", "\n".repeat(200_000), "BAD_INPUT", /:100001: there is no \\data\\ line in the first/],
    ["an unknown encoding", Buffer.from(formatUnigrams(1, "-1 é\n"), "latin1"), "BAD_INPUT", /:4: .*\{ encoding: /],
  ])("with %s is rejected with the matching error code", async (_, content, code, message) => {
    await expect(loadArpaContent(content)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});
