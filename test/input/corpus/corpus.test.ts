// The read options as the CLI and experiments pass them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { experiment } from "../../../lib/index.js";
import { createTempDirectory, fromJsonLines, NEWS_FILES, runCli } from "../../support/files.ts";

const [english, german] = NEWS_FILES.slice(0, 2).map((path) => fromJsonLines(readFileSync(path, "utf8")));
const quoteCell = (text) => `"${text.replaceAll('"', '""')}"`;
const rows = english.map(({ id, text }) => {
  const translation = german.find((document) => document.id === id);
  return [id, text, translation.text].map(quoteCell).join(";");
});
const csv = `Key;Original;Translation\n${rows.join("\n")}`;
const cwd = createTempDirectory({ "news.csv": csv, "query.jsonl": '{"lang":"de","text":"Zentralbank"}' });

function getCliOutput(args, input = "") {
  const { status, stdout, stderr } = runCli(args, { cwd, input });
  expect(status, stderr).toBe(0);
  return stdout;
}

test("commands accept column names, and standard input in any format", () => {
  const columnFlags = ["--id-column", "key", "--text-columns", "en=Original", "--text-columns", "de=Translation"];
  getCliOutput(["train", "-", ...columnFlags, "--iterations", "5", "-o", "m.ctm"], gzipSync(csv));

  const runInference = (args, input) => {
    const results = fromJsonLines(getCliOutput(["infer", "m.ctm", "--json", ...args], input));
    return results.map(({ id, lang, known }) => [id, lang, known]);
  };
  expect(runInference(["-", "--lang", "de"], "Zentralbank\n\nZinsen, Inflation")).toEqual([
    ["1", "de", 1],
    ["2", "de", 0],
    ["3", "de", 2],
  ]);
  expect(runInference(["en=-"], '[{"id":7,"text":"inflation"}]')).toEqual([["7", "en", 1]]);

  const searchArgs = ["search", "m.ctm", "--in", "news.csv", "--queries", "query.jsonl", "--json", ...columnFlags];
  const [{ matches }] = fromJsonLines(getCliOutput(searchArgs));
  expect(english.map(({ id }) => id)).toContain(matches[0].id);
});

test("an experiment's document sets accept the read options", async () => {
  const training = { path: join(cwd, "news.csv"), idColumn: "Key", textColumns: ["en=Original", "de=Translation"] };
  const spec = {
    corpora: { news: { pairs: [["en", "de"]], training } },
    grids: { one: { methods: ["doclink"], topics: [2], seeds: [1], options: { iterations: 2 } } },
  };
  const { files } = await experiment(spec, { output: join(cwd, "out") });
  const resultsPath = files.find((path) => path.endsWith("results.csv"));
  expect(readFileSync(resultsPath, "utf8")).toMatch(/news.*doclink/);
});
