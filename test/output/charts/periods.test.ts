import * as fc from "fast-check";
import { expect, test } from "vitest";
import { areAdjacent, findOutlyingPeriods, getPeriodStart } from "../../../lib/output/charts/periods.js";
import { getPeriod, PERIODS } from "../../../lib/tasks/analysis/dates.js";

test("the start and the successor of a period agree with Temporal", () => {
  const property = fc.property(fc.nat(800_000), fc.constantFrom(...PERIODS), (dayCount, period) => {
    const { name, start } = getPeriod(new Temporal.PlainDate(2, 1, 1).add({ days: dayCount }), period);
    expect(getPeriodStart(name)).toBe(Date.parse(start));
    const getLaterStart = (count) => {
      const duration = period === "quarter" ? { months: 3 * count } : { [`${period}s`]: count };
      return Date.parse(Temporal.PlainDate.from(start).add(duration).toString());
    };
    expect([1, 2].map((count) => areAdjacent(Date.parse(start), getLaterStart(count), period))).toEqual([true, false]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const MONTHS_OF_2025 = Object.fromEntries(["01", "02", "11", "12"].map((month) => [`2025-${month}`, 25]));

test.each([
  ["one early date", { "1998-05": 1 }, ["1998-05"]],
  ["dates at both ends", { "0202-03": 1, "1998-05": 2, "2052-01": 1 }, ["0202-03", "1998-05", "2052-01"]],
  ["a placeholder date in most documents", { "1970-01": 500 }, ["1970-01"]],
  ["no outlier", {}, []],
  ["an earlier wave of a study", { "1998-05": 30 }, []],
  ["a sparse start", { "2023-06": 1, "2024-05": 1 }, []],
])("outlying periods: %s", (_, documentCounts, expected) => {
  expect(findOutlyingPeriods(new Map(Object.entries({ ...MONTHS_OF_2025, ...documentCounts })), "month")).toEqual(
    expected,
  );
});

test("1970 is no outlier in a series that passes through it", () => {
  const documentCounts = new Map(Array.from({ length: 30 }, (_, index) => [String(1970 + index), 3]));
  expect(findOutlyingPeriods(documentCounts, "year")).toEqual([]);
});
