import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, fromJsonLines, runCli, toJsonLines } from "../../support/files.ts";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";

const { modelPath, testSet } = await trainNewsModel();

/** Prefixes each id with its language, so that ids do not link the translations. */
const toUnlinkedJsonLines = (lang) =>
  toJsonLines(filterByLanguage(testSet, lang).map((story) => ({ ...story, id: `${lang}-${story.id}` })));
const VIEWS_CSV = `id,lang,title,text,views
a,en,Weather,The storm brought rain,10
a,es,Tiempo,La tormenta trajo lluvia,10
b,en,Storm,The storm brought rain,100
c,en,Weather,The storm brought rain,9`;
const cwd = createTempDirectory({
  "views.csv": VIEWS_CSV,
  "en.jsonl": toUnlinkedJsonLines("en"),
  "es.jsonl": toUnlinkedJsonLines("es"),
});

function runAndGetOutput(...args) {
  const { status, stdout, stderr } = runCli(args, { cwd });
  expect(status, stderr).toBe(0);
  return stdout;
}

test("search reads the file that index writes", () => {
  runAndGetOutput("index", modelPath, "es.jsonl", "-o", "es.cti");
  const flags = ["--index", "es.cti", "--queries", "en.jsonl", "--top", "1", "--json"];
  expect(fromJsonLines(runAndGetOutput("search", modelPath, ...flags))[0]).toMatchObject({
    id: "en-story-085",
    lang: "en",
    matches: [{ id: "es-story-085", lang: "es" }],
  });
});

test("search pages, groups and filters a typed query that has no language", () => {
  const args = ["search", modelPath, "--in", "views.csv", "--fields", "title=3", "--text", "storm", "--group-by-id"];
  const { total, matches } = JSON.parse(runAndGetOutput(...args, "--where", "views>=10", "--json"));
  expect([total, matches.map(({ id }) => id)]).toEqual([2, ["b", "a"]]);
  expect(runAndGetOutput(...args, "--offset", "2")).toMatch(/1 of 3 matches/);
});

test("search reports a query with no known word", () => {
  const output = runAndGetOutput("search", modelPath, "--in", "es.jsonl", "--text", "Quux", "--lang", "en");
  expect(output).toMatch(/no word is known/);
});

test("train reads the files that pair and lexicon write", () => {
  runAndGetOutput("pair", modelPath, "en.jsonl", "es.jsonl", "-o", "links.csv");
  const correctLinks = readFileSync(join(cwd, "links.csv"), "utf8").match(/^en,en-(story-\d+),es,es-\1,/gm);
  expect(correctLinks.length).toBeGreaterThan(20);

  const lexiconArgs = ["lexicon", modelPath, "--from", "en", "--to", "es"];
  runAndGetOutput(...lexiconArgs, "-o", "words.csv");
  expect(runAndGetOutput(...lexiconArgs, "rockets")).toMatch(/% {2}cohete/);

  const flags = ["--document-links", "links.csv", "--dictionary", "words.csv", "-o", "m.ctm", "--json"];
  const { reason } = JSON.parse(runAndGetOutput("train", "en.jsonl", "es.jsonl", ...flags));
  expect(reason).toMatch(/weighted links.*usable pairs/);
});
