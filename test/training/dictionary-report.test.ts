import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../support/files.ts";

test("check shows the detected format of a dictionary, or the one that the flag selects", () => {
  const cwd = createTempDirectory({ "a.csv": "en,de\nrain,Regen\n", "en-de.txt": "rain,storm Regen\n" });
  const runCheck = (...flags) => runCli(["check", "a.csv", "--dictionary", "en-de.txt", ...flags], { cwd }).stdout;
  expect(runCheck()).toContain("en-de.txt: 1 en-de pair, read as csv");
  expect(runCheck("--dictionary-format", "muse")).toContain("en-de.txt: 1 en-de pair, read as muse");
});
