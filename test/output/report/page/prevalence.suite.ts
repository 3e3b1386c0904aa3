// The prevalence charts.
import { describe, expect } from "vitest";
import {
  captureDownload,
  countElements,
  evaluateAll,
  getCenter,
  getText,
  movePointer,
  pressKeys,
  selectOption,
  testInBothBrowsers,
  testInChromium,
  waitForRendering,
} from "../../../support/browser.ts";
import { parseSvg } from "../../../support/figures.ts";
import { markedTopic, model, path, sparseDocuments, sparsePath } from "../prevalence-fixtures.ts";

describe("the prevalence charts", () => {
  const listPoints = (page, chart) =>
    evaluateAll(page, `${chart} .point`, (points) => points.map((point) => point.ariaLabel));

  testInChromium(
    "show the cause in place of a share that is not comparable, and the map marks that topic",
    async (openPage) => {
      const page = await openPage(path, { hash: `#topic-${markedTopic}` });
      for (const chart of [".timeline", ".breakdown"]) {
        expect(await getText(page, `${chart} .warning`)).toMatch(/not shown: the groups differ in language/);
        expect(await countElements(page, `${chart} .point`)).toBeLessThan(2);
      }
      expect(await getText(page, ".map svg")).toContain(`${markedTopic}‡: `);
      expect(await getText(page, ".map-caption")).toContain("one language only");
      await page.click(`.topic-list button[value="${(markedTopic + 1) % 4}"]`);
      expect(await getText(page, ".breakdown .note")).toContain("allow for language bias");
      expect(await countElements(page, ".breakdown .point")).toBe(2);
    },
  );

  testInChromium(
    "give a point's value, interval and count by pointer and keyboard, and download it",
    async (openPage) => {
      const page = await openPage(sparsePath, { hash: "#topic-0" });
      const { groups } = await model.prevalence(sparseDocuments, { by: "outlet", languages: ["en"] });
      expect(await countElements(page, '.map [aria-label="Colour by"]'), "with one language").toBe(0);
      const points = await listPoints(page, ".breakdown");
      expect(points[0]).toMatch(/^=1\+1: [\d.]+% \(no interval\), 1 document$/);
      const { share, low, high } = groups[1].topics[0];
      expect(points[1].match(/[\d.]+/g).map(Number)).toEqual([
        ...[share, low, high].map((value) => expect.closeTo(100 * value, 0)),
        groups[1].documents,
      ]);

      await page.focus('.timeline button[value="csv"]');
      await pressKeys(page, "Tab", "ArrowRight");
      expect(await getText(page, ".timeline .readout")).toMatch(/^2025-02: .*, 14 documents$/);
      await page.$eval(".breakdown", (figure) => figure.scrollIntoView());
      const { x, y } = await getCenter(page, ".breakdown .point:last-child");
      await movePointer(page, { x: x + 9, y });
      await expect.poll(() => getText(page, ".breakdown .readout")).toBe(points[2]);

      expect(await countElements(page, '.timeline [aria-label="area"] path')).toBe(2);
      await selectOption(page, "By month, for", "each outlet");
      expect(await listPoints(page, ".timeline")).toHaveLength(9);
      const csv = await captureDownload(page, '.timeline button[value="csv"]');
      expect(csv.fileName).toBe("topic-0-by-outlet-month.csv");
      expect(csv.text).toMatch(/outlet,month,topic,documents,share,low,high\n'=1\+1,2025-11,0,1,[\d.]+,,\n/);
      const { text } = await captureDownload(page, '.timeline button[value="svg"]');
      expect(text).not.toMatch(/var\(|currentColor/);
      expect(parseSvg(text).caption).toContain("3 documents with no date");
    },
  );

  testInBothBrowsers("respond to a tap on a phone, where long names stay distinct", async (openPage) => {
    const page = await openPage(sparsePath, { width: 360, hasTouch: true });
    expect(await getText(page, ".breakdown svg")).toMatch(/North.*South/);
    await page.$eval(".breakdown", (figure) => figure.scrollIntoView());
    await waitForRendering(page);
    const { x, y } = await getCenter(page, ".breakdown .point:last-child");
    await page.touchscreen.tap(x - 12, y + 8);
    await expect.poll(() => getText(page, ".breakdown .readout")).toBe((await listPoints(page, ".breakdown"))[2]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });
});
