import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../../support/files.ts";
import { generateSpeeches } from "../../support/speeches.ts";
import { trainThemeModel } from "../../support/theme-model.ts";

const { model } = await trainThemeModel();
const speeches = generateSpeeches();
const rows = speeches.map(({ speaker, party, year, tokens }) => [speaker, party, year, tokens.join(" ")].join());
const cwd = createTempDirectory({
  "en.csv": ["speaker,party,Year elected,tokens", ...rows, "a,,2010,en0_0"].join("\n"),
});
await model.save(join(cwd, "model.ctm"));

const FLAGS = ["--covariates", "party,year elected", "--cluster", "speaker", "--reference", "party=left"];
const runEffects = (...flags) => runCli(["effects", "model.ctm", "en.csv", ...flags], { cwd });

test("effects prints a table for each topic, and counts what it left out", () => {
  const { stdout, stderr } = runEffects(...FLAGS);
  expect(stdout).toContain("from 150 documents in 14 clusters by speaker");
  expect(stdout).toMatch(/\+[\d.]+ +\+[\d.]+ to +\+[\d.]+ +<?0\.\d{3} +<?0\.\d{3} \* {2}party=right \(vs left\)\n/);
  expect(stdout).toContain("party, all terms together");
  expect(stderr).toContain("left out 1 document with no value in a covariate or the cluster");
});

test("--json prints the library's result, a line for each topic and term", async () => {
  const lines = runEffects(...FLAGS, "--json")
    .stdout.trim()
    .split("\n");
  const documents = speeches.map((speech) => ({ ...speech, "Year elected": speech.year }));
  const options = { covariates: ["party", "Year elected"], cluster: "speaker", reference: "party=left" };
  expect(lines.map((line) => JSON.parse(line))).toMatchObject((await model.effects(documents, options)).effects);
});

test.each([
  [[], "topic,name,term,comparison,estimate,standardError,lower,upper,pValue,adjustedPValue,", 4 * 4],
  [["--curves"], "topic,name,field,group,value,documents,estimate,lower,upper,", 4 * 10],
])("-o with %j writes a table", (flags, columns, rowCount) => {
  expect(runEffects(...FLAGS, ...flags, "-o", "out.csv").status).toBe(0);
  const [header, ...lines] = readFileSync(join(cwd, "out.csv"), "utf8").trim().split("\n");
  expect(header).toContain(columns);
  expect(lines).toHaveLength(rowCount);
});

test.each([
  [[], "like --covariates party,year"],
  [["--covariates", "party", "--curves", "--json"], "--curves requires a number or a date"],
])("effects rejects %j", (flags, message) => {
  expect(runEffects(...flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
