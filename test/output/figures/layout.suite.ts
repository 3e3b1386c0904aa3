// Text is laid out from estimated widths. A browser checks them against real fonts.
import { describe, expect } from "vitest";
import { evaluateAll, testInChromium } from "../../support/browser.ts";
import { createEffects, createPrevalence, drawFigure, DIFFICULT_NAMES as names } from "../../support/figures.ts";
import { writeTempFile } from "../../support/reading.ts";

const DAYS = ["2025-01-01", "2025-01-02", "2025-01-03", "2025-02-20"];
const WORDS = {
  de: "Aufenthaltsbestimmungsrecht Zuwanderung Mehrwertsteuer",
  ru: "международный широкомасштабный жизнь мышь",
  ar: "المستشفيات الشمس صيف ضخم استشاري",
  ja: "新選組 インターナショナル 京都",
  km: "ព្រះរាជាណាចក្រកម្ពុជា សាលារៀន",
  ta: "தமிழ்நாடு பல்கலைக்கழகம்",
  hi: "विश्वविद्यालय सरकार भारत",
  am: "ኢትዮጵያ መንግሥት ሕዝብ",
};
const words = Object.fromEntries(
  Object.entries(WORDS).map(([lang, text]) => [
    lang,
    `${text} `
      .repeat(4)
      .trim()
      .split(" ")
      .map((word) => ({ word })),
  ]),
);
const spread = (mean) => ({ mean, deviation: mean / 50 });
const candidates = Array.from({ length: 20 }, (_, index) => ({
  topics: 50 * (index + 1),
  coherence: spread(-0.012 + index / 1000),
  perplexity: spread(12_000 + 100 * index),
  stability: 0.5,
}));
const RESULTS = [
  names.map((name, topic) => ({ topic, name, share: 0.14, words })),
  createPrevalence(
    names.map((value) => ({ value, documents: 12_345 })),
    { names },
  ),
  createPrevalence(
    names.flatMap((value) => DAYS.map((period) => ({ value, period }))),
    { names, period: "day" },
  ),
  createEffects(names, {
    names,
    curves: names.map((value) => ({ values: DAYS, group: [{ field: "party", value }] })),
  }),
  { candidates, recommended: 500, coherence: "npmi", reason: "", documents: { training: 80, heldOut: 20 } },
];
const figures = [];
for (const result of RESULTS) {
  for (const width of [320, 672]) figures.push((await drawFigure(result, { width, title: names[4] })).svg);
}
const path = writeTempFile(
  "figures.html",
  `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${figures.join("")}`,
);

/** Runs in the page. The box of a line is taller than its glyphs, so only its middle third is compared. */
function listLayoutFaults(svg) {
  const frame = svg.querySelector("rect").getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")].map((element) => {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const [dx, dy] = element.getAttribute("transform")?.includes("rotate") ? [width / 3, 0] : [0, height / 3];
    return { text: element.textContent, left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy };
  });
  const intersects = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.flatMap((box, index) => [
    ...(box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom
      ? [`clipped: ${box.text}`]
      : []),
    ...boxes.slice(0, index).flatMap((other) => (intersects(box, other) ? `${box.text} overlaps ${other.text}` : [])),
  ]);
}

describe("the text of figures", () => {
  testInChromium("is neither clipped nor overlapping, unless it is enlarged", async (openPage) => {
    const page = await openPage(path);
    const listFaults = () => evaluateAll(page, "svg", `(figures) => figures.map(${listLayoutFaults})`);
    expect(await listFaults()).toEqual(figures.map(() => []));
    await page.addStyleTag({ content: "text { font-size: 20px }" });
    expect(await listFaults()).not.toContainEqual([]);
  });
});
