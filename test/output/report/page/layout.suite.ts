// Six languages with long words, on a phone, on a laptop and in print.
import { describe, expect } from "vitest";
import { train } from "../../../../lib/index.js";
import { countElements, evaluateAll, testInBothBrowsers, waitForRendering } from "../../../support/browser.ts";
import { generateCorpus } from "../../../support/corpora.ts";
import { writeReport } from "../../../support/report.ts";

const WORD_PREFIXES = {
  en: "building",
  ar: "المعمارية",
  es: "arquitectón",
  fr: "patrimoine",
  ru: "архитектурн",
  zh: "历史中心",
};
/** A4 paper without its margins. */
const PRINT_WIDTH_PX = 703;

const documents = generateCorpus({ languages: Object.keys(WORD_PREFIXES), themes: 3, tuples: 30 }).map((document) => ({
  ...document,
  tokens: document.tokens.map((token) => WORD_PREFIXES[document.lang] + token.slice(2).replace("_", "")),
}));
const path = await writeReport(await train(documents, { topics: 3, iterations: 30 }), { documents });

/** Measures the word lists. A word is cut if it is on several lines or extends beyond its row. */
function measureWordColumns(page) {
  return page.evaluate(() => {
    const isCut = (word) => {
      const range = document.createRange();
      range.selectNodeContents(word);
      const [bounds, rowBounds] = [range, word.parentElement].map((item) => item.getBoundingClientRect());
      const isMultiline = bounds.height > 2 * Number.parseFloat(getComputedStyle(word).fontSize);
      return isMultiline || bounds.left < rowBounds.left || bounds.right > rowBounds.right;
    };
    const words = [...document.querySelectorAll(".word-column li bdi")];
    const columns = document.querySelector(".word-columns");
    return {
      wordCount: words.length,
      cutWordCount: words.filter(isCut).length,
      rowCount: new Set([...columns.children].map(({ offsetTop }) => offsetTop)).size,
      pageOverflows: document.documentElement.scrollWidth > innerWidth,
      columnsOverflow: columns.scrollWidth > columns.clientWidth,
      hasScrollHint: document.querySelector(".scroll-hint").checkVisibility(),
    };
  });
}

/** Applies the page's print rules on screen, because Firefox cannot emulate a media type. */
function applyPrintRules(page) {
  return page.evaluate(() => {
    for (const { media } of document.styleSheets[0].cssRules) {
      if (media) media.mediaText = media.mediaText === "print" ? "all" : "not all";
    }
  });
}

describe("the report's layout", () => {
  const expectedColumns = (isScrollable) => ({
    wordCount: 6 * 12,
    cutWordCount: 0,
    rowCount: 1,
    pageOverflows: false,
    columnsOverflow: isScrollable,
    hasScrollHint: isScrollable,
  });

  testInBothBrowsers("shows whole words side by side at every width", async (openPage) => {
    const page = await openPage(path);
    for (const width of [1280, 1366, 360]) {
      await page.setViewport({ width, height: 800 });
      await waitForRendering(page);
      expect(await measureWordColumns(page), `at ${width} px`).toEqual(expectedColumns(width === 360));
    }
  });

  testInBothBrowsers(
    "prints every topic in the light theme, with no text under 9 pt and no controls",
    async (openPage) => {
      const page = await openPage(path, { width: PRINT_WIDTH_PX });
      const hasLightText = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).color)) > 128);
      expect(await hasLightText()).toBe(false);
      await page.click(".page-controls > button");
      expect(await hasLightText()).toBe(true);

      expect(new TextDecoder().decode((await page.pdf({ format: "a4", pageRanges: "1" })).subarray(0, 5))).toBe(
        "%PDF-",
      );
      expect(await countElements(page, ".print-table td")).toBe(3 * 6);
      await applyPrintRules(page);
      await waitForRendering(page);
      expect([await hasLightText(), await measureWordColumns(page)]).toEqual([false, expectedColumns(false)]);
      const visibleElements = await evaluateAll(page, "main *", (elements) =>
        elements
          .filter((element) => element.checkVisibility())
          .map((element) => ({
            tag: element.localName,
            fontSize: Number.parseFloat(getComputedStyle(element).fontSize),
          })),
      );
      expect(visibleElements.filter(({ tag }) => tag === "td")).toHaveLength(3 * 6);
      expect(visibleElements.filter(({ tag, fontSize }) => fontSize < 12 || tag === "button")).toEqual([]);
    },
  );
});
