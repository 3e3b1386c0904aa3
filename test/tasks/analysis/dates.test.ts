import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readCorpus } from "../../../lib/index.js";
import { createTempDirectory, toJsonLines } from "../../support/files.ts";
import { createDocument, trainThemeModel } from "../../support/theme-model.ts";

const { model } = await trainThemeModel();

/** Returns the sorted names of the periods that `dates` fall in. */
async function listPeriods(dates, options) {
  const documents = dates.map((date) => createDocument({ date }));
  const { groups } = await model.prevalence(documents, { period: "day", ...options });
  return groups.map(({ period }) => period);
}

test("all common formats of a date parse to the same day", async () => {
  const dates = fc.date({ min: new Date("1800-01-01"), max: new Date("2100-01-01"), noInvalidDate: true });
  const property = fc.asyncProperty(dates, async (date) => {
    const [year, month, day] = date.toISOString().split(/[-T]/);
    const formatDate = (locale, dateStyle) => date.toLocaleDateString(locale, { timeZone: "UTC", dateStyle });
    const formats = [
      date,
      date.toUTCString(),
      `${year}-${month}-${day}T23:59:00-08:00`,
      `${year}/${Number(month)}/${day} 09:30`,
      Number(year + month + day),
      `${year}年${Number(month)}月${Number(day)}日`,
      `${day}.${month}.${year}`,
      formatDate("en-US", "full"),
      formatDate("ja", "long"),
      formatDate("ko", "medium"),
      formatDate("de", "long"),
      formatDate("ar-EG", "medium"),
      date.toLocaleString("en-US", { timeZone: "UTC", dateStyle: "long", timeStyle: "long" }),
      formatDate("en-GB", "medium"),
    ];
    expect(await listPeriods(formats, { dateOrder: "dmy" })).toEqual([`${year}-${month}-${day}`]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  "31-Mar-25",
  "March 31st, 2025 at 9:30 PM",
  "Mon Mar 31 09:30:00 +0000 2025",
  "Mon Mar 31 09:30:00 2025",
  "lunes, 31 de marzo de 2025",
  "31 марта 2025 г.",
  "２０２５/３/３１",
  "31/03/25",
  "20250331.0",
  1743413400,
  1743413400000,
])("%s is parsed, and a missing value is skipped", async (date) => {
  expect(await listPeriods([date, "NA"], { dateOrder: "dmy" })).toEqual(["2025-03-31"]);
});

test("dates are assigned to ISO weeks, quarters and years", async () => {
  const dates = ["2016-01-03", "2020-12-31", "2021-01-04", "2024-12-30"];
  expect(await listPeriods(dates, { period: "week" })).toEqual(["2015-W53", "2020-W53", "2021-W01", "2025-W01"]);
  expect(await listPeriods(dates, { period: "quarter" })).toEqual(["2016-Q1", "2020-Q4", "2021-Q1", "2024-Q4"]);
  expect(await listPeriods([1999, "2001-05"], { period: "year" })).toEqual(["1999", "2001"]);
});

test("a day above 12 determines the date order", async () => {
  expect(await listPeriods(["03/04/2025", "04/13/2025"])).toEqual(["2025-03-04", "2025-04-13"]);
  expect(await listPeriods(["03/04/2025", "13/04/2025"])).toEqual(["2025-04-03", "2025-04-13"]);
});

test("the date order is detected for each file", async () => {
  const toFile = (...dates) => toJsonLines(dates.map((date) => createDocument({ date })));
  const files = { "dmy.jsonl": toFile("01/02/2025", "13/02/2025"), "mdy.jsonl": toFile("01/02/2025", "01/13/2025") };
  const directory = createTempDirectory(files);
  const corpus = await readCorpus(Object.keys(files).map((name) => `${directory}/${name}`));
  const { groups } = await model.prevalence(corpus, { period: "day" });
  expect(groups.map(({ period }) => period)).toEqual(["2025-01-02", "2025-01-13", "2025-02-01", "2025-02-13"]);
});

test.each([
  [["05/05/2025", "03/04/2025"], /Document 2: "03\/04\/2025" could have the day or the month first.*dateOrder/],
  [["13/04/2025", "04/13/2025"], /has the month first, but "13\/04\/2025" has the day first/],
  [["2025-02-30"], /is not a date/],
  [["3/4/25"], /or the year first.*dateOrder/],
  [[45678], /spreadsheet's day number/],
  [["2025-03"], /does not specify a day/],
])("the ambiguous or invalid dates %j are rejected", async (dates, message) => {
  await expect(listPeriods(dates)).rejects.toThrow(message);
});

const COMPACT_ERROR = /could be a Unix time or a compact date and time/;

test.each([
  [[2024110509]],
  [["1998070123.0", "1998070200"]],
  [[1855031201]],
  [["2411050930"]],
  [["2511202409"]],
  [["1125202409"]],
  [["2024310093000"]],
  [["2024-11-05", "2024110509"]],
  // The Unix reading is nine years after the other value, and the compact reading is in the same year.
  [[1730799000, 2024110509]],
  // One mistyped month does not make the other values Unix times.
  [[2024110509, 2024110610, 2024130711]],
])("the compact dates in %j are not read as Unix times", async (dates) => {
  await expect(listPeriods(dates)).rejects.toThrow(COMPACT_ERROR);
});

test("a number that has a compact reading is a Unix time in a column of Unix times", async () => {
  await expect(listPeriods([1701011200])).rejects.toThrow(COMPACT_ERROR);
  expect(await listPeriods([1701011200, 1730799000])).toEqual(["2023-11-26", "2024-11-05"]);
  expect(await listPeriods([1701011200000])).toEqual(["2023-11-26"]);
});

test.each([1, 1000])("the Unix times of every day of 25 years are parsed, at %i units per second", async (scale) => {
  const seconds = Array.from({ length: 9131 }, (_, day) => Date.UTC(2002, 0, 1 + day) / 1000);
  const expected = Array.from({ length: 25 }, (_, index) => String(2002 + index));
  const dates = seconds.map((value) => value * scale);
  expect(await listPeriods(dates, { period: "year" })).toEqual(expected);
});

test("Unix times in another file determine a single ambiguous number, but not a file of them", async () => {
  const estimateByYear = async (...dates) => {
    const toFile = (values) => toJsonLines(values.map((date) => createDocument({ date })));
    const directory = createTempDirectory({ "a.jsonl": toFile([1730799000, 1730899000]), "b.jsonl": toFile(dates) });
    return model.prevalence(await readCorpus([`${directory}/a.jsonl`, `${directory}/b.jsonl`]), { period: "year" });
  };
  expect((await estimateByYear(1701011200)).groups.map(({ period }) => period)).toEqual(["2023", "2024"]);
  await expect(estimateByYear(1789071401, 1789071501)).rejects.toThrow(COMPACT_ERROR);
});

test.each([
  "202411050930",
  "20241105996100",
  2024.1,
  "3-14 March",
  "March 3-14",
  "March 3 to 14",
  "March-April 2025",
  "March 31, 10 pm",
  "March 2025, 9 a.m.",
  "31 mars 18h",
  "Mar 31 0930",
  "31 March 202503",
])("%s is rejected, and not read as another date", async (date) => {
  await expect(listPeriods([date], { period: "year" })).rejects.toThrow("is not a date");
});

test.each([
  "20250331093000",
  "20250331T235960Z",
  "2025.3.31",
  "31MAR25",
  "31 March '25",
  "Mar 31st, 25",
  "Mar-31-25",
  "31 марта 25 г.",
  "31 mars 2025 à 18h30",
])("%s is unambiguous", async (date) => {
  expect(await listPeriods([date])).toEqual(["2025-03-31"]);
});
