// The document map: pinning, zoom and downloads.
import { describe, expect } from "vitest";
import {
  captureDownload,
  countElements,
  evaluateAll,
  getCenter,
  getText,
  movePointer,
  pressKeys,
  testInBothBrowsers,
  testInChromium,
  waitForRendering,
} from "../../../support/browser.ts";
import { getSelectedTopic, getShownDocument, news, newsReportPath, parseCsv } from "./fixtures.ts";

const MAP_LINK = { hash: "#map" };

const getZoom = async (page) => Number(/([\d.]+)× zoom/.exec(await getText(page, ".zoom-status"))?.[1] ?? 1);
const waitForZoom = (page) =>
  page.waitForFunction(() => document.querySelector(".zoom-status").textContent.includes("×"));

/** Returns the centers of the map's points, from left to right. */
function listPointCenters(page) {
  return evaluateAll(page, ".map circle", (circles) =>
    circles
      .map((circle) => circle.getBoundingClientRect())
      .map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }))
      .sort((a, b) => a.x - b.x),
  );
}

describe("the report's map", () => {
  testInBothBrowsers(
    "a click or a double click pins a document, until another is pinned or Escape is pressed",
    async (openPage) => {
      const page = await openPage(newsReportPath, MAP_LINK);
      const centers = await listPointCenters(page);
      const [first, last] = [centers[0], centers.at(-1)];
      await movePointer(page, last);
      const lastDocument = await getShownDocument(page);
      await movePointer(page, first);
      const firstDocument = await getShownDocument(page);
      expect(firstDocument).not.toBe(lastDocument);
      const { lang, id, excerpt } = await page.$eval(".map aside", (inspector) => ({
        lang: inspector.querySelector("blockquote").lang,
        id: inspector.querySelector("figcaption bdi").textContent,
        excerpt: inspector.querySelector("blockquote").textContent,
      }));
      expect(excerpt).toContain(news.find((item) => item.id === id && item.lang === lang).text.slice(0, 20));

      await page.mouse.click(first.x, first.y);
      await movePointer(page, last);
      await movePointer(page, await getCenter(page, ".topic-link"));
      expect(await getShownDocument(page)).toBe(firstDocument);
      await movePointer(page, last);
      await page.mouse.click(last.x, last.y, { count: 2 });
      await movePointer(page, first);
      expect(await getShownDocument(page)).toBe(lastDocument);

      const topic = Number(/\d+/.exec(await getText(page, ".topic-link")));
      await page.click(".topic-link");
      expect([await getSelectedTopic(page), await getShownDocument(page)]).toEqual([topic, lastDocument]);
      await pressKeys(page, "Escape");
      expect(await countElements(page, ".map aside .document, .map-marker")).toBe(0);
    },
  );

  testInBothBrowsers("zooms by wheel with Control, by buttons and by keys, and pans by dragging", async (openPage) => {
    const page = await openPage(newsReportPath, MAP_LINK);
    const point = (await listPointCenters(page))[news.length >> 1];
    await movePointer(page, point);
    await page.mouse.click(point.x, point.y);
    const pinnedDocument = await getShownDocument(page);
    const expectMarkerAt = async ({ x, y }) => {
      const marker = await getCenter(page, ".map-marker.pinned");
      expect(Math.hypot(marker.x - x, marker.y - y)).toBeLessThan(4);
    };
    await page.keyboard.down("Control");
    await page.mouse.wheel({ deltaY: -120 });
    await page.keyboard.up("Control");
    await waitForZoom(page);
    await expectMarkerAt(point);
    expect(await countElements(page, ".map circle")).toBeLessThan(news.length);

    await page.click('[aria-label="Reset zoom"]');
    await page.click('[aria-label="Zoom in"]');
    await expectMarkerAt(point);
    const start = await getCenter(page, ".map-viewport");
    const marker = await getCenter(page, ".map-marker.pinned");
    await movePointer(page, start);
    await page.mouse.down();
    await movePointer(page, { x: start.x + 60, y: start.y - 40 });
    await page.mouse.up();
    await expectMarkerAt({ x: marker.x + 60, y: marker.y - 40 });
    expect(await getShownDocument(page)).toBe(pinnedDocument);
    await pressKeys(page, "+", "+", "-");
    expect(await getZoom(page)).toBe(4);

    const scrollTop = await page.evaluate(() => scrollY);
    await page.mouse.wheel({ deltaY: -120 });
    await page.waitForFunction((scrollTop) => scrollY < scrollTop, {}, scrollTop);
    expect(await getZoom(page)).toBe(4);
  });

  testInBothBrowsers("on a phone, a tap pins a document and a pinch zooms", async (openPage) => {
    const page = await openPage(newsReportPath, { ...MAP_LINK, width: 360, hasTouch: true });
    const [first] = await listPointCenters(page);
    await page.touchscreen.tap(first.x, first.y);
    await page.waitForSelector(".map-marker.pinned");

    const { x, y } = await getCenter(page, ".map-viewport");
    const fingers = [await page.touchscreen.touchStart(x - 20, y), await page.touchscreen.touchStart(x + 20, y)];
    for (const offset of [30, 40, 50, 60]) {
      await fingers[0].move(x - offset, y);
      await fingers[1].move(x + offset, y);
    }
    await waitForRendering(page);
    for (const finger of fingers) await finger.end();
    await waitForZoom(page);
    expect(await getZoom(page)).toBeCloseTo(3, 0);
  });

  testInChromium(
    "colors by language or topic, shows focus on the pressed button, and saves no text",
    async (openPage) => {
      const page = await openPage(newsReportPath, MAP_LINK);
      const countColors = () =>
        evaluateAll(
          page,
          ".map circle",
          (circles) => new Set(circles.map((circle) => getComputedStyle(circle).fill)).size,
        );
      expect(await countColors()).toBe(4);
      const { text: svg } = await captureDownload(page, '.map .download [value="svg"]');
      expect(svg).toMatch(new RegExp(`>Chinese<.*>${news.length} documents\\.`, "s"));
      const { text: csv } = await captureDownload(page, '.map .download [value="csv"]');
      const toKeys = (documents) => documents.map(({ lang, id }) => `${lang} ${id}`).sort();
      expect(toKeys(parseCsv(csv))).toEqual(toKeys(news));
      expect(news.filter(({ text }) => (svg + csv).includes(text.slice(0, 20)))).toEqual([]);

      await page.focus('.map button[value="language"]');
      await pressKeys(page, "Tab", "Enter");
      expect(await countColors()).toBe(7);
      const style = await page.$eval('.map [aria-pressed="true"]:focus-visible', (button) => {
        const { outlineColor, outlineOffset, backgroundColor } = getComputedStyle(button);
        return { outlineColor, outlineOffset, backgroundColor };
      });
      expect(style.outlineColor).not.toBe(style.backgroundColor);
      expect(style.outlineOffset).toBe("2px");
    },
  );
});
