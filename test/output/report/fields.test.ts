import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { selectLinkedArticles } from "../../support/example-news.ts";
import { readReportData, writeReport } from "../../support/report.ts";

const articles = selectLinkedArticles("en").slice(0, 24);
const model = await train(articles, { topics: 3, iterations: 10 });
const documents = articles.map(({ id, lang, text }, index) => ({
  id,
  lang,
  text,
  labels: [`label-${index % 2}`],
  date: `2025-0${1 + (index % 3)}-01`,
  region: `region-${index % 3}`,
  term: `${2010 + (index % 2)}-2020`,
  von: `writer${index % 3}@example.org`,
  Rufnummer: `+49 (30) 555-010${index % 3}`,
  patientName: `Surname${index % 3}`,
  remark: `remark-${index % 3}: the caller described the symptoms at length and asked for a visit`,
  ticket: `ticket-${Math.max(1, index)}`,
}));
/** A string that each field's values contain. */
const MARKERS = {
  labels: "label-",
  date: "2025-0",
  region: "region-",
  term: "-2020",
  von: "@example.org",
  Rufnummer: "555-010",
  patientName: "Surname",
  remark: "remark-",
  ticket: "ticket-",
};

async function listEmbeddedFields(options) {
  const html = readFileSync(await writeReport(model, { documents, ...options }), "utf8");
  return Object.keys(MARKERS).filter((field) => html.includes(MARKERS[field]));
}

test("by default, a report has dates and categories, and names the personal fields that it omits", async () => {
  const notices = [];
  const fields = await listEmbeddedFields({ onNotice: (notice) => notices.push(notice) });
  expect(fields).toEqual(["labels", "date", "region", "term"]);
  expect(
    notices.map((notice) => /omits the field "(\w+)", which appears to hold ([^.]+)/.exec(notice)?.slice(1)),
  ).toEqual([
    ["von", "e-mail addresses"],
    ["Rufnummer", "phone numbers or similar identifiers"],
    ["patientName", "personal data"],
    ["remark", "free text"],
  ]);
});

test.each([
  [{ fields: [] }, []],
  [{ fields: ["lang"] }, []],
  [{ fields: ["REGION", "von"] }, ["region", "von"]],
  [{ fields: ["labels", "ticket"] }, ["labels", "ticket"]],
  [{ fields: [], period: "month" }, ["date"]],
])("with %j, a report embeds only %j", async (options, expected) => {
  expect(await listEmbeddedFields(options)).toEqual(expected);
});

test("a requested date field gives the timeline", async () => {
  const { timeline, breakdowns } = readReportData(await writeReport(model, { documents, fields: ["date"] }));
  expect([timeline.field, breakdowns]).toEqual(["date", []]);
});

test("a field that no document has is an error, and so is a field without documents", async () => {
  await expect(writeReport(model, { documents, fields: ["country"] })).rejects.toThrow(/No document has a field/);
  await expect(writeReport(model, { fields: ["region"] })).rejects.toThrow(/"fields" requires documents/);
});
