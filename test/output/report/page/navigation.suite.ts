// The URL, the history and the copy-link control.
import { describe, expect } from "vitest";
import {
  evaluateAll,
  getText,
  getTexts,
  pressKeys,
  selectOption,
  testInBothBrowsers,
  testInChromium,
  waitForRendering,
} from "../../../support/browser.ts";
import { clickTopic, getListedTopics, getSelectedTopic, getShownDocument, model, newsReportPath } from "./fixtures.ts";

/** Moves `delta` entries through the history, and waits until the page has handled that. */
function traverseHistory(page, delta) {
  return page.evaluate(
    (delta) =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(), { once: true });
        history.go(delta);
      }),
    delta,
  );
}

async function openFragment(page, hash) {
  await page.evaluate((hash) => location.assign(hash), hash);
  await waitForRendering(page);
}

function isInWindow(page, selector) {
  return page.$eval(selector, (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

describe("the report's navigation", () => {
  testInBothBrowsers("each topic is one history entry, and a link to an unknown topic says so", async (openPage) => {
    const page = await openPage(newsReportPath);
    const [largest, first, second] = await getListedTopics(page);
    await clickTopic(page, first);
    await clickTopic(page, second);
    await clickTopic(page, second);
    await page.type(".overview input", "bank");
    for (const [delta, expected] of [
      [-1, first],
      [-1, largest],
      [2, second],
    ]) {
      await traverseHistory(page, delta);
      expect(await getSelectedTopic(page)).toBe(expected);
    }
    expect(await page.$eval(".overview input", ({ value }) => value)).toBe("bank");

    for (const [hash, expected] of [
      ["#topic-7", "no topic 7. Its topics are numbered 0 to 6"],
      ["#topic--1", "no topic -1"],
      ["#topic-length", "no topic length"],
      ["#topic-1&document=en-missing&zoom=0_9_%", '"document=en-missing" does not apply'],
    ]) {
      await openFragment(page, hash);
      expect(await getText(page, ".link-notice")).toContain(expected);
    }
    await clickTopic(page, 2);
    expect(await getText(page, ".link-notice")).toBe("");
  });

  testInBothBrowsers("a linked topic is scrolled into view, in the window and in the list", async (openPage) => {
    const [{ topic }] = model.topics().sort((a, b) => a.share - b.share);
    const page = await openPage(newsReportPath, { hash: `#topic-${topic}`, width: 360, height: 420 });
    expect(await isInWindow(page, ".topic-detail h2")).toBe(true);
    await page.$eval(".overview", (overview) => overview.scrollIntoView());
    expect(await isInWindow(page, '.topic-list [aria-current="true"]')).toBe(true);
  });

  testInChromium("a copied link restores the view", async (openPage) => {
    const page = await openPage(newsReportPath);
    await clickTopic(page, 5);
    await page.focus(".overview input");
    await page.keyboard.type("a & b=#");
    await selectOption(page, "Words in", "German");
    await selectOption(page, "Sort", "lowest exclusivity");
    await page.focus(".relevance input");
    await pressKeys(page, "ArrowLeft");
    await page.click('.map button[value="topic"]');
    await page.focus(".map-viewport");
    await pressKeys(page, "+", "ArrowDown", "ArrowDown");
    // The confirmation disappears after two seconds, so the wait starts before the click.
    const confirmation = page.waitForSelector('.map .copy-link [role="status"]:not(:empty)');
    await Promise.all([confirmation, page.click(".map .copy-link button")]);

    const getView = async (page) => ({
      texts: await getTexts(page, ".topic-list, .topic-id, output, .word-columns, .zoom-status, .pin-status"),
      inputs: await evaluateAll(page, ".overview input, .overview select", (inputs) =>
        inputs.map(({ value }) => value),
      ),
      colorMode: await getText(page, '.map [aria-pressed="true"]'),
      document: await getShownDocument(page),
    });
    const expected = await getView(page);
    await page.$eval(".overview input", (input) => {
      input.focus();
      input.select();
    });
    await page.keyboard.down("Control");
    await page.keyboard.press("v");
    await page.keyboard.up("Control");
    const link = new URL(await page.$eval(".overview input", ({ value }) => value));
    expect(link.protocol).toBe("file:");

    const linkedPage = await openPage(newsReportPath, { hash: link.hash });
    expect(await getView(linkedPage)).toEqual(expected);
    expect(await isInWindow(linkedPage, ".map h2")).toBe(true);
  });
});
