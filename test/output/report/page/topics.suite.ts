// The topic list and the selected topic.
import { describe, expect } from "vitest";
import { train } from "../../../../lib/index.js";
import {
  captureDownload,
  countElements,
  getText,
  getTexts,
  pressKeys,
  selectOption,
  testInChromium,
} from "../../../support/browser.ts";
import { generateCorpus } from "../../../support/corpora.ts";
import { writeReport } from "../../../support/report.ts";
import { clickTopic, getListedTopics, getSelectedTopic, model, newsReportPath, parseCsv } from "./fixtures.ts";

const rankedTopics = model.topics({ top: 3, diagnostics: true }).sort((a, b) => b.share - a.share);
const findTopicWithWord = (word) =>
  model.topics().find(({ words }) => words.en.some((entry) => entry.word === word)).topic;

const wrapInMarkup = (text) => `</script><!--<u>${text}</u><img/src=x>`;
const markupReportPath = await writeMarkupReport();
const modelOnlyReportPath = await writeReport(model);

/** Writes a report in English and Arabic, with markup in every kind of user text and one topic that is only English. */
async function writeMarkupReport() {
  const linkedDocuments = generateCorpus({ languages: ["en", "ar"], themes: 2, tuples: 40 }).map(
    ({ id, lang, tokens }, index) => ({
      id: wrapInMarkup(id),
      lang,
      tokens: lang === "ar" ? tokens.map((token) => `كلمة${token.slice(2)}`) : tokens.map(wrapInMarkup),
      labels: wrapInMarkup(`label${index % 3}`),
      [wrapInMarkup("field")]: wrapInMarkup(`value${index % 3}`),
    }),
  );
  const englishOnlyDocuments = generateCorpus({ languages: ["en"], themes: 1, tuples: 30 }).map(({ lang, tokens }) => ({
    lang,
    tokens: tokens.map((token) => `local${token}`),
  }));
  const seedWords = [{ name: wrapInMarkup("name"), words: [wrapInMarkup("en0_0")] }];
  const options = { topics: 3, iterations: 60, links: "id", seedWords };
  const markupModel = await train([...linkedDocuments, ...englishOnlyDocuments], options);
  return writeReport(markupModel, { documents: linkedDocuments, title: wrapInMarkup("title") });
}

describe("the report's topics", () => {
  testInChromium("shows the model's numbers and words, and sorts by a diagnostic", async (openPage) => {
    const page = await openPage(newsReportPath);
    expect(await getListedTopics(page)).toEqual(rankedTopics.map(({ topic }) => topic));

    const { topic, words, alignment, coherence, exclusivity, diagnostics } = rankedTopics[4];
    await clickTopic(page, topic);
    await page.focus(".relevance input");
    await pressKeys(page, "End");
    expect(await getSelectedTopic(page)).toBe(topic);
    const scores = (await getTexts(page, ".statistic b")).slice(1);
    expect(scores).toEqual([coherence, exclusivity, alignment].map((score) => score.toFixed(2)));
    expect(await getText(page, ".statistics")).toContain("alignment by translated words");
    for (const lang of model.languages) {
      expect((await getTexts(page, `.word-column li [lang=${lang}]`)).slice(0, 3)).toEqual(
        words[lang].map(({ word }) => word),
      );
      expect(await getText(page, `.frex-words [lang=${lang}]`)).toContain(diagnostics[lang].frex[0].word);
    }

    const frequentWords = await getTexts(page, ".word-column li bdi");
    await pressKeys(page, "Home");
    expect(await getTexts(page, ".word-column li bdi")).not.toEqual(frequentWords);
    await selectOption(page, "Words in", "Chinese");
    expect(await getText(page, ".topic-detail h2")).toMatch(/^[\p{Script=Han}, ]+$/u);
    await selectOption(page, "Sort", "lowest coherence");
    const byCoherence = rankedTopics.toSorted((a, b) => a.coherence - b.coherence).map(({ topic }) => topic);
    expect(await getListedTopics(page)).toEqual(byCoherence);

    const topicRows = parseCsv((await captureDownload(page, '.overview .download [value="csv"]')).text);
    expect(topicRows.map(({ topic }) => Number(topic))).toEqual(byCoherence);
    const shownWords = await getTexts(page, ".word-column li bdi");
    const wordRows = parseCsv((await captureDownload(page, '.relevance + .download [value="csv"]')).text);
    expect(wordRows.map(({ word }) => word)).toEqual(shownWords);
    const { text: wordChart } = await captureDownload(page, '.relevance + .download [value="svg"]');
    expect(shownWords.filter((word) => !wordChart.includes(`>${word}<`))).toEqual([]);
  });

  testInChromium(
    "searches and moves through the list by keyboard, and expands the typical documents",
    async (openPage) => {
      const page = await openPage(newsReportPath);
      const search = async (query) => {
        await pressKeys(page, "/");
        await page.keyboard.type(query);
        await pressKeys(page, "Enter");
      };
      for (const [query, englishWord] of [
        ["Sturmes", "storm"],
        ["inflacion", "inflation"],
        ["球员", "players"],
        ["hospit", "hospital"],
        ["interest rates", "inflation"],
      ]) {
        await search(query);
        expect(await getSelectedTopic(page), query).toBe(findTopicWithWord(englishWord));
      }
      await search("zzzz");
      expect([await getListedTopics(page), await getText(page, ".search-status")]).toEqual([
        [],
        "No topic has that word",
      ]);

      await pressKeys(page, ...Array(4).fill("Backspace"), "ArrowDown", "ArrowDown", "ArrowDown");
      expect(await getSelectedTopic(page)).toBe(rankedTopics[2].topic);
      await pressKeys(page, "End", "Tab", "ArrowLeft");
      expect([await getSelectedTopic(page), await getText(page, "output")]).toEqual([rankedTopics[6].topic, "λ = 0.5"]);

      const visibleFigures = ".typical-documents > div > .document:not([hidden])";
      expect(await countElements(page, visibleFigures)).toBe(2 * 4);
      await page.click(".more-documents");
      expect(await countElements(page, visibleFigures)).toBe(10 * 4);
    },
  );

  testInChromium(
    "escapes markup, expands a text and its translation, shows badges, and lays out Arabic right to left",
    async (openPage) => {
      const page = await openPage(markupReportPath, { hash: "#topic-0" });
      const preview = await getText(page, ".typical-documents blockquote");
      await page.click(".more-text");
      expect((await getText(page, ".typical-documents blockquote")).length).toBeGreaterThan(2 * preview.length);
      await page.click(".translation-links button");
      const [id, translationId] = await getTexts(page, ".typical-documents figcaption bdi:first-of-type");
      expect([id, translationId]).toEqual([expect.stringContaining("</script><!--<u>d"), id]);
      expect(await countElements(page, ".translation blockquote[lang=ar]")).toBe(1);
      await page.focus(".map-viewport");
      await pressKeys(page, "ArrowRight");
      await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
      expect(await countElements(page, "u, img")).toBe(0);
      expect(await page.title()).toBe(wrapInMarkup("title"));
      expect(await getText(page, ".topic-detail h2")).toBe(wrapInMarkup("name"));
      expect(await getTexts(page, ".word-column bdi")).toContain(wrapInMarkup("en0_0"));
      expect(await getTexts(page, ".topic-detail option")).toContain(wrapInMarkup("field"));
      expect(await getTexts(page, ".topic-list .badge")).toEqual(["one language"]);
      for (const section of [".overview", ".relevance +", ".map"]) {
        const { text } = await captureDownload(page, `${section} .download [value="svg"]`);
        expect([text.includes("&lt;/script&gt;"), /<u>|<img|var\(/.test(text)]).toEqual([true, false]);
      }
      const rightGap = await page.$eval(
        ".word-column [lang=ar]",
        (word) => word.parentElement.getBoundingClientRect().right - word.getBoundingClientRect().right,
      );
      expect(rightGap).toBeLessThan(10);

      await page.setJavaScriptEnabled(false);
      await page.reload();
      expect([await countElements(page, "u, img"), await getTexts(page, "h1")]).toEqual([0, [wrapInMarkup("title")]]);
    },
  );

  testInChromium("shows only the topics and the run record if no documents were given", async (openPage) => {
    const page = await openPage(modelOnlyReportPath);
    expect([await countElements(page, ".word-column"), await countElements(page, ".map, .document")]).toEqual([4, 0]);
    expect(await getText(page, ".run-record")).toContain(model.summary.inputHashes.zh);
  });
});
