import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { tokenizeSubsets } from "../../../lib/evaluation/subset.js";
import { trainOnSubsets } from "../../../lib/experiments/execution/train.js";
import { check, chooseTopics, evaluate, loadModel, train } from "../../../lib/index.js";
import { selectLinkedArticles } from "../../support/example-news.ts";
import { createTempDirectory, createTempPath, runCli, toJsonLines } from "../../support/files.ts";

const OPTIONS = { topics: 3, iterations: 30, threads: 1, checkLanguage: false };

const toLetters = (number) => String(number).replace(/\d/g, (digit) => "bcdfghklmn"[digit]);

/** Returns 30 words on one of three themes. Equal indices give word-for-word translations. */
function generateText(lang, index) {
  const random = seedrandom(`text ${index}.`);
  const generateWord = () => `${lang}${toLetters(index % 3)}a${toLetters(Math.floor(60 * random()))}ok`;
  return Array.from({ length: 3 }, () => `${Array.from({ length: 10 }, generateWord).join(" ")}.`).join(" ");
}

const generateDocuments = (lang, length = 60) =>
  Array.from({ length }, (_, index) => ({ id: `d${index}`, lang, text: generateText(lang, index) }));

const ENGLISH = generateDocuments("en");
const GERMAN = generateDocuments("de");
const COPIES = Array.from({ length: 40 }, (_, copy) => ({
  id: `copy${copy}`,
  lang: "en",
  text: `RT @user${copy}: ${ENGLISH[copy % 2].text} ${copy % 4 < 2 ? "" : "wow "}https://t.co/${copy}`,
}));

/** The footer has words of the first theme, and a date that varies. */
function appendFooter(document, index) {
  const date = new Date(Date.UTC(2024, index, index)).toLocaleDateString("en", { dateStyle: "full", timeZone: "UTC" });
  return { ...document, text: `${document.text} Harbour newsletter of ${date} enbabok enbacok enbadok enbafok.` };
}
const WITH_FOOTERS = ENGLISH.map((document, index) => (index < 20 ? appendFooter(document, index) : document));

describe("duplicates", () => {
  test("count once, unless they are kept", async () => {
    const [clean, noisy] = [await train(ENGLISH, OPTIONS), await train([...ENGLISH, ...COPIES], OPTIONS)];
    expect(noisy.topics()).toEqual(clean.topics());
    expect(noisy.summary.languages.en).toEqual({ ...clean.summary.languages.en, documents: 100, duplicates: 40 });
    const kept = await train([...ENGLISH, ...COPIES], { ...OPTIONS, keepDuplicates: true });
    expect(kept.summary.languages.en.duplicates).toBeUndefined();
    expect(kept.summary.languages.en.tokens).toBeGreaterThan(1.5 * clean.summary.languages.en.tokens);
  });

  test("do not make a language frequent enough to model", async () => {
    const retweets = Array.from({ length: 25 }, (_, copy) => ({
      lang: "de",
      text: `RT @user${copy}: ${GERMAN[0].text}`,
    }));
    const { languages, setAside } = await check([...ENGLISH, ...retweets], OPTIONS);
    expect([Object.keys(languages), setAside]).toEqual([["en"], { de: 25 }]);
  });

  test("stay in ready tokens and under a preset", async () => {
    const documents = [...WITH_FOOTERS, ...COPIES];
    const tokenized = documents.map(({ text, ...document }) => ({ ...document, tokens: text.split(" ") }));
    for (const report of [
      await check(tokenized, OPTIONS),
      await check(documents, { ...OPTIONS, preset: "hao-paul" }),
    ]) {
      expect(report.languages.en).not.toHaveProperty("duplicates");
      expect(report.languages.en).not.toHaveProperty("repeatedLines");
    }
  });

  test("have their rows in MALLET's files", async () => {
    const [state, outputDocTopics] = [createTempPath("state.gz"), createTempPath("topics.txt")];
    await train([ENGLISH[5], ...ENGLISH.map(({ id, ...rest }) => rest)], { ...OPTIONS, state, outputDocTopics });
    const rows = readFileSync(outputDocTopics, "utf8").trim().split("\n").slice(1);
    expect(rows).toHaveLength(61);
    expect(rows[6].replace("6", "0")).toBe(rows[0]);
    const tokens = gunzipSync(readFileSync(state)).toString().trim().split("\n").slice(1);
    const tokensByDocument = Map.groupBy(tokens, (line) => line.split(" ")[0]);
    expect(tokensByDocument.size).toBe(61);
    expect(tokensByDocument.get("6").map((line) => line.replace("6", "0"))).toEqual(tokensByDocument.get("0"));
  });

  test("are not held out from their originals when choosing the number of topics", async () => {
    const choose = (documents) =>
      chooseTopics(documents, { ...OPTIONS, topics: undefined, candidates: [2, 3], seeds: 2 });
    const copies = ENGLISH.map((document) => ({ ...document, id: `copy-${document.id}` }));
    const [clean, noisy] = [await choose(ENGLISH), await choose([...ENGLISH, ...copies])];
    expect(noisy.candidates).toEqual(clean.candidates);
    expect(noisy.documents.heldOut).toBe(clean.documents.heldOut);
  });
});

describe("links", () => {
  const unlinkedCopies = ENGLISH.map((document) => ({ ...document, id: `copy-${document.id}` }));
  const checkPair = async (documents, options = {}) => {
    const { languages, pairs } = await check(documents, { ...OPTIONS, ...options });
    return { ...pairs[0], duplicates: languages.en.duplicates };
  };

  test("by id survive if the later copy has the translation", async () => {
    const pair = await checkPair([...unlinkedCopies.toReversed(), ...ENGLISH, ...GERMAN]);
    expect(pair).toMatchObject({ links: 60, verdict: "trusted", duplicates: 60 });
  });

  test("between documents move to the copy that is kept", async () => {
    const documentLinks = ENGLISH.map(({ id }) => ({ sourceLang: "en", sourceId: id, targetLang: "de", targetId: id }));
    const pair = await checkPair([...unlinkedCopies, ...ENGLISH, ...GERMAN], { links: "none", documentLinks });
    expect(pair).toMatchObject({ documentLinks: 60, documentLinksVerdict: "trusted", duplicates: 60 });
  });

  test("that are shifted by a line are still rejected", async () => {
    // Every fifth line repeats one of the first three articles.
    const generateLines = (lang, shift) => {
      const articles = selectLinkedArticles(lang).flatMap((article, index, all) =>
        index % 4 === 3 ? [article, all[index % 3]] : [article],
      );
      return articles.map((_, line) => ({ id: String(line), lang, text: articles.at(line - shift).text }));
    };
    expect((await checkPair([...generateLines("en", 0), ...generateLines("de", 0)])).verdict).toBe("trusted");
    expect((await checkPair([...generateLines("en", 0), ...generateLines("de", 1)])).verdict).toBe("shifted");
  });
});

describe("repeated lines", () => {
  test("shape neither the topics nor the topics of new documents, unless they are kept", async () => {
    const [clean, path] = [await train(ENGLISH, OPTIONS), createTempPath("model.ctm")];
    await (await train(WITH_FOOTERS, OPTIONS)).save(path);
    const model = await loadModel(path);
    expect(model.summary.languages.en.repeatedLines).toEqual({ lines: 1, documents: 20 });
    expect(model.topics()).toEqual(clean.topics());
    const document = { lang: "en", text: generateText("en", 100) };
    expect(await model.infer([appendFooter(document, 31)])).toEqual(await model.infer([document]));

    const kept = await train(WITH_FOOTERS, { ...OPTIONS, keepRepeatedLines: true });
    expect(kept.summary.languages.en.tokens).toBeGreaterThan(clean.summary.languages.en.tokens + 100);
    expect(await kept.infer([appendFooter(document, 31)])).not.toEqual(await kept.infer([document]));
  });

  test("do not change the perplexity of test documents", async () => {
    const [model, unseen] = [await train(WITH_FOOTERS, OPTIONS), generateDocuments("en", 70).slice(60)];
    const { perplexity } = await evaluate(model, { test: unseen, threads: 1 });
    expect(perplexity).toBeDefined();
    expect((await evaluate(model, { test: unseen.map(appendFooter), threads: 1 })).perplexity).toEqual(perplexity);
  });

  test("are shown by check", async () => {
    const { languages } = await check(WITH_FOOTERS, OPTIONS);
    expect(languages.en.repeatedLineExamples).toEqual([expect.stringMatching(/^Harbour newsletter of .* enbafok$/)]);
  });

  test("can still be searched for", async () => {
    const index = await (await train(WITH_FOOTERS, OPTIONS)).index(WITH_FOOTERS.slice(19));
    const [{ matches }] = await index.search([{ lang: "en", text: "Harbour newsletter" }]);
    expect(matches[0].id).toBe("d19");
  });
});

describe("both kinds of repeat", () => {
  const documents = [...WITH_FOOTERS, ...COPIES];

  test("are treated alike in pretokenized subsets, and on any thread count", async () => {
    const { summary } = await train(documents, { ...OPTIONS, threads: 2 });
    expect(summary.languages.en).toMatchObject({ duplicates: 40, repeatedLines: { lines: 1, documents: 20 } });
    expect((await trainOnSubsets(await tokenizeSubsets(documents, OPTIONS), OPTIONS)).summary).toEqual(summary);
  });

  test("do not make a training document look held out", async () => {
    const model = await train(documents, OPTIONS);
    const unseen = generateDocuments("en", 70).slice(60);
    const evaluateOn = (test) => evaluate(model, { test, threads: 1 });
    const [mixed, expected] = [await evaluateOn([...documents, ...unseen]), await evaluateOn(unseen)];
    expect(mixed.perplexity).toBeDefined();
    expect(mixed.perplexity).toEqual(expected.perplexity);
  });

  test("are counted by the commands", () => {
    const cwd = createTempDirectory({ "posts.jsonl": toJsonLines(documents) });
    for (const command of [["check"], ["train", "-o", "model.ctm"]]) {
      const { stdout } = runCli([...command, "posts.jsonl", "--topics", "3", "--no-check-language"], { cwd });
      expect(stdout).toContain("40 duplicates (--keep-duplicates), 1 repeated line in 20 documents");
    }
  });
});
