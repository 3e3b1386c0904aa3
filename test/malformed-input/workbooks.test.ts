// Malformed workbooks.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readCorpus } from "../../lib/index.js";
import { createTempPath, ROOT } from "../support/files.ts";
import { BOTH_OUTCOMES, generateRounds, getOutcome, mutateText, pickRandom } from "../support/mutate.ts";

test("a random mutation in a workbook never crashes", async () => {
  const parts = unzipSync(readFileSync(join(ROOT, "test/fixtures/stories.xlsx")));
  const path = createTempPath("modified.xlsx");
  const outcomes = new Set();
  for (const { round, randomInt } of generateRounds("workbook", 60)) {
    const name = pickRandom(Object.keys(parts), randomInt);
    writeFileSync(path, zipSync({ ...parts, [name]: strToU8(mutateText(strFromU8(parts[name]), randomInt)) }));
    outcomes.add(await getOutcome(async () => Array.fromAsync(await readCorpus(path)), `round ${round}`));
  }
  expect(outcomes).toEqual(BOTH_OUTCOMES);
});
