// The data of the report's prevalence charts.
import { expect, test } from "vitest";
import { readReportData, writeReport } from "../../support/report.ts";
import {
  documents,
  markedTopic,
  model,
  path,
  sparseDocuments,
  sparseOptions,
  sparsePath,
} from "./prevalence-fixtures.ts";

test.each([
  ["country", { by: "country" }, true],
  ["lang", { by: "lang" }, true],
  ["date", { period: "month" }, true],
  ["desk", { by: "desk" }, false],
])("the chart by %s has the estimates of `prevalence`", async (field, options, isConfounded) => {
  const { timeline, breakdowns } = readReportData(path);
  const { estimates, languageNote } = [timeline, ...breakdowns].find((breakdown) => breakdown.field === field);
  expect(estimates.map((row) => row.includes(null))).toEqual(
    estimates.map((_, topic) => isConfounded && topic === markedTopic),
  );
  expect(languageNote).toEqual(isConfounded ? expect.stringContaining("90 linked pairs") : undefined);
  for (const [group, { topics }] of (await model.prevalence(documents, options)).groups.entries()) {
    for (const { topic, comparable, share, low, high } of topics) {
      const expected = comparable === false ? null : [share, low, high].map((value) => expect.closeTo(value, 2));
      expect(estimates[topic][group]).toEqual(expected);
    }
  }
});

test("every chart accounts for every input document", () => {
  const { timeline, seriesTimelines, breakdowns } = readReportData(sparsePath);
  const common = ["1 document with no word that the model knows", "2 documents in other languages"];
  const undated = ["3 documents with no date", "1 document dated far from the rest (1970)"];
  expect(
    [timeline, ...seriesTimelines, ...breakdowns].map(({ documentCount, exclusions }) => [documentCount, exclusions]),
  ).toEqual([
    [56, [...common, ...undated]],
    [54, [...common, ...undated, "2 documents with no outlet"]],
    [54, [...common, "6 documents with no outlet"]],
  ]);
  expect(timeline.groups.map(({ period }) => period)).toEqual(["2025-01", "2025-02", "2025-11", "2025-12"]);
});

test("the lines of each group have the estimates of `prevalence`", async () => {
  const { groups, estimates } = readReportData(path).seriesTimelines.find(({ field }) => field === "desk");
  const expected = (await model.prevalence(documents, { by: "desk", period: "month" })).groups;
  expect(groups).toEqual(
    expected.map(({ value, period, documents }) => ({ name: value, period, documentCount: documents })),
  );
  const topic = (markedTopic + 1) % 4;
  expect(estimates[topic]).toEqual(
    expected.map(({ topics }) => ["share", "low", "high"].map((key) => expect.closeTo(topics[topic][key], 2))),
  );
});

test("`cluster` gives the intervals of `prevalence`, from a field that the report does not show", async () => {
  const report = readReportData(await writeReport(model, { ...sparseOptions, cluster: "email" }));
  const { groups } = await model.prevalence(sparseDocuments, { by: "outlet", cluster: "email", languages: ["en"] });
  const [{ estimates, exclusions }] = report.breakdowns;
  const { share, low, high } = groups[2].topics[0];
  expect(estimates[0][2]).toEqual([share, low, high].map((value) => Number(value.toPrecision(3))));
  expect(estimates[0][2]).not.toEqual(readReportData(sparsePath).breakdowns[0].estimates[0][2]);
  expect(exclusions).toContain("1 document with no email");
  expect(JSON.stringify(report)).not.toContain("example.com");
});

test("a topic's mark and share are those of the report's languages", async () => {
  const getTopic = async (languages) => readReportData(await writeReport(model, { languages })).topics[markedTopic];
  const [both, german, english] = [await getTopic(["en", "de"]), await getTopic(["de"]), await getTopic(["en"])];
  expect([both.mark, german.mark, english.mark, english.languageMarks]).toEqual([
    "one-language",
    "one-language",
    undefined,
    undefined,
  ]);
  // The topic's theme is that of 30 of the 120 English documents, and of none of the 90 German ones.
  expect([both, german, english].map(({ proportion }) => proportion)).toEqual(
    [30 / 210, 0, 30 / 120].map((share) => expect.closeTo(share, 1)),
  );
});

test("values that differ only in letter case or spacing are one group, as in `prevalence`", async () => {
  const parties = ["CDU/CSU", "CDU/CSU", "cdu / csu", "SPD", "SPD", "spd"];
  const withParties = documents.map((document, index) => ({ ...document, party: parties[index % parties.length] }));
  const [{ groups }] = readReportData(
    await writeReport(model, { documents: withParties, fields: ["party"] }),
  ).breakdowns;
  expect(groups).toEqual(["CDU/CSU", "SPD"].map((name) => ({ name, documentCount: documents.length / 2 })));
});
