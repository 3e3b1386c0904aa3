import { existsSync, readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { demo, readCorpus, train } from "../../../lib/index.js";
import { generateCorpus } from "../../support/corpora.ts";
import { createTempPath, NEWS_FILES } from "../../support/files.ts";
import { readReportData, writeReport } from "../../support/report.ts";

let model;
let news;
let newsReportPath;
beforeAll(async () => {
  news = await Array.fromAsync(await readCorpus(NEWS_FILES));
  model = await demo();
  newsReportPath = await writeReport(model, { documents: news });
});

test("the file does not depend on the thread count", async () => {
  for (const threads of [1, 3]) {
    const path = await writeReport(model, { documents: news, threads });
    expect(readFileSync(path).equals(readFileSync(newsReportPath))).toBe(true);
  }
});

test("nearest neighbors on the map share a theme, not a language", () => {
  const { map, documents } = readReportData(newsReportPath);
  const themesById = new Map(news.map(({ id, labels }) => [id, labels[0]]));
  const neighborPairs = map.points.map(([index, x, y]) => {
    const candidates = map.points.filter(([candidate]) => documents[candidate].id !== documents[index].id);
    const [[nearest]] = candidates.sort((a, b) => Math.hypot(a[1] - x, a[2] - y) - Math.hypot(b[1] - x, b[2] - y));
    return [documents[index], documents[nearest]];
  });
  const computeFraction = (predicate) => neighborPairs.filter(predicate).length / neighborPairs.length;
  expect(computeFraction(([a, b]) => themesById.get(a.id) === themesById.get(b.id))).toBeGreaterThan(0.85);
  // Perfect mixing of four languages gives 0.75.
  expect(computeFraction(([a, b]) => a.language !== b.language)).toBeGreaterThan(0.6);
});

test("the map needs three documents, which may be identical", async () => {
  const getMap = async (length) => {
    const documents = Array.from({ length }, (_, id) => ({ ...news[0], id }));
    return readReportData(await writeReport(model, { documents })).map;
  };
  expect(await getMap(2)).toBeUndefined();
  const { points } = await getMap(3);
  expect(new Set(points.map(([, x, y]) => `${x} ${y}`)).size).toBe(3);
});

test("with `excerpts: false`, the file contains no text of any document", async () => {
  const containsExcerpt = (path) => news.some(({ text }) => readFileSync(path, "utf8").includes(text.slice(0, 30)));
  expect(containsExcerpt(newsReportPath)).toBe(true);
  expect(containsExcerpt(await writeReport(model, { documents: news, excerpts: false }))).toBe(false);
});

test("excerpts show no mention, e-mail address or URL", async () => {
  const prefix = "RT @jane_doe: jane@example.org https://example.org/?token=1";
  const documents = news.slice(0, 3).map((article) => ({ ...article, text: `${prefix} ${article.text}` }));
  const excerpts = readReportData(await writeReport(model, { documents })).documents.map(({ excerpt }) => excerpt);
  expect(excerpts).toEqual(Array(3).fill(expect.stringMatching(/^RT @…: \[link\] \[link\] \S/)));
});

test("an excerpt does not end with part of an address that follows a long URL", async () => {
  const start = `${news[0].text.slice(0, 100)} https://example.org/`.padEnd(1990, "x");
  const documents = [{ ...news[0], text: `${start} jane.doe@example.org` }];
  const [{ excerpt }] = readReportData(await writeReport(model, { documents })).documents;
  expect(excerpt).toMatch(/\[link\] …$/);
});

test("ambiguous dates omit the timeline with a warning, or are an error if a period was requested", async () => {
  const documents = news.slice(0, 9).map(({ text, lang }, index) => ({ text, lang, date: `0${index + 1}/03/2025` }));
  const getTimeline = async (options) => readReportData(await writeReport(model, { documents, ...options })).timeline;
  const notices = [];
  expect(await getTimeline({ onNotice: (line) => notices.push(line) })).toBeUndefined();
  expect(notices).toEqual([expect.stringContaining("dateOrder")]);
  await expect(getTimeline({ period: "month" })).rejects.toMatchObject({ code: "BAD_INPUT" });
  expect((await getTimeline({ dateOrder: "mdy" })).groups[8].period).toBe("2025-09");
});

test("unaligned languages are never shown side by side", async () => {
  const unaligned = await train(generateCorpus(), { method: "lda", topics: 4, iterations: 5 });
  await expect(writeReport(unaligned)).rejects.toMatchObject({
    code: "NO_BRIDGE",
    message: expect.stringContaining('{ languages: ["en"] }'),
  });
  const path = await writeReport(unaligned, { languages: ["de"], documents: generateCorpus() });
  const { languages, map } = readReportData(path);
  expect([languages.map(({ code }) => code), map.documentCount]).toEqual([["de"], 120]);
});

test("aborting during the map layout leaves no file", async () => {
  const path = createTempPath("report.html");
  const controller = new AbortController();
  const onProgress = ({ phase }) => phase === "map" && controller.abort();
  await expect(model.report(path, { documents: news, signal: controller.signal, onProgress })).rejects.toMatchObject({
    code: "ABORTED",
  });
  expect(existsSync(path)).toBe(false);
});
