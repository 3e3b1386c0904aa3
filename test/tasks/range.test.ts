import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseWhereFlags } from "../../lib/cli/where-flag.js";
import { createPredicate } from "../../lib/tasks/filter.js";

function selectValues(range, values) {
  const predicate = createPredicate({ field: range });
  const selected = values.filter((field) => predicate.test({ id: "a", lang: "en", metadata: { field } }));
  predicate.assertComparable();
  return selected;
}

test("a range on numbers compares by value, whether they are numbers or strings", () => {
  const number = fc.oneof(fc.integer({ min: -20, max: 20 }), fc.double({ noNaN: true, min: -1e9, max: 1e9 }));
  const property = fc.property(number, number, fc.array(number), (low, high, values) => {
    const expected = values.filter((value) => value > low && value <= high);
    expect(selectValues({ $gt: low, $lte: high }, values)).toEqual(expected);
    expect(selectValues({ $gt: String(low), $lte: high }, values.map(String))).toEqual(expected.map(String));
  });
  fc.assert(property, { seed: 1 });
});

const LAST_SECOND = "2024-02-29T23:59:59Z";
test.each([
  [{ $lt: 10 }, ["9", " 9.5 ", "1e0", [20, 3]], ["10", "100", "", null, undefined, "n/a", false, "0x1", []]],
  [{ $gt: 1, $lt: 5 }, [[0, 3]], [[0, 9]]],
  [{ $gt: 2n ** 60n }, [String(2n ** 60n + 1n)], [String(2n ** 60n)]],
  [{ $lte: "2024-02-29" }, [LAST_SECOND, new Date(LAST_SECOND), "2024-03-01T00:30+01:00"], ["2024-03-01"]],
  [{ $gt: "2024-02" }, ["2024-03-01", "2024-03-01 00:00:00", "1 March 2024"], [LAST_SECOND, "2024-03-01 00:30:00+01"]],
  [{ $gte: new Date(LAST_SECOND) }, [LAST_SECOND, "2024/3/1"], ["2024-02-29", "03/04/2025", 2e12]],
  [{ $lt: "2024-02-29T12:00" }, ["2024-02-29T11:59:59.999Z"], ["2024-02-29T12:00Z"]],
])("%o includes %o and excludes %o", (range, included, excluded) => {
  expect(selectValues(range, [...excluded, ...included])).toEqual(included);
});

test.each([
  [{}, /without an operator/],
  [{ $gt: 1, $ne: 2 }, /"\$ne"/],
  [{ constructor: 1 }, /"constructor"/],
  [{ $gt: undefined }, /undefined as \$gt/],
  [{ $gt: null }, /null as \$gt/],
  [{ $gt: Number.NaN }, /NaN/],
  [{ $gt: "" }, /as \$gt/],
  [{ $gt: "yesterday" }, /"yesterday"/],
  [{ $gt: "2025-02-30" }, /"2025-02-30"/],
  [{ $gt: new Date("never") }, /invalid Date/],
  [{ $gt: 1, $lt: "2025-01-01" }, /a number and a date/],
  [{ $gt: 2024 }, /none is a number/],
])("%o is an error", (range, message) => {
  expect(() => selectValues(range, ["2025-01-03"])).toThrow(message);
});

test("filters that select different documents have different cache keys", () => {
  const date = new Date(LAST_SECOND);
  const conditions = [date, date.toJSON(), [date], { $gt: Infinity }, { $gt: -Infinity }, { $gt: 1n }, null, [], "a"];
  expect(new Set(conditions.map((field) => createPredicate({ field }).cacheKey)).size).toBe(conditions.length);
});

test("--where takes bounds and values", () => {
  const where = parseWhereFlags(["views > 3", "views<=9", "desk=a>b", "desk=c"]);
  expect(where).toEqual({ views: { $gt: "3", $lte: "9" }, desk: ["a>b", "c"] });
  for (const conditions of [["views>3", "views>4"], ["views>3", "views=4"], ["views!=3"], [">3"]]) {
    expect(() => parseWhereFlags(conditions)).toThrow(/--where/);
  }
});
