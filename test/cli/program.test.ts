// Error messages, exit statuses, signals and help pages.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, expect, test } from "vitest";
import { demo, loadModel, readCorpus } from "../../lib/index.js";
import { CLI, createTempDirectory, createTempPath, NEWS_FILES, runCli, toJsonLines } from "../support/files.ts";

const MODEL_PATH = createTempPath("news.ctm");
const [ENGLISH_NEWS] = NEWS_FILES;
const TRAIN = ["train", "-o", "old.ctm"];

beforeAll(async () => {
  await (await demo({ iterations: 20 })).save(MODEL_PATH);
});

const createDocument = (id, lang) => ({ id, lang, text: "storm floods village" });

test.each([
  [[...TRAIN, "none.jsonl"], {}, /Cannot read none.jsonl: no such file/],
  [[...TRAIN, "en.jsonl"], { "en.jsonl": '{"text":"storm"}\n{oops' }, /en.jsonl:2: this is not valid JSON/],
  [[...TRAIN, "news.txt"], { "news.txt": "storm" }, /No language was identified/],
  [
    [...TRAIN, "a.jsonl"],
    { "a.jsonl": toJsonLines([createDocument(1, "en"), createDocument("1", "EN")]) },
    /a.jsonl:2: a second "en" document has the id "1"/,
  ],
  [
    [...TRAIN, "en.txt", "de.txt"],
    { "en.txt": "rain\nsun\nwind\n", "de.txt": "Regen\nWind\n" },
    /en.txt has 3 lines and de.txt has 2/,
  ],
  [[...TRAIN, "en.txt"], { "en.txt": "the of\n12" }, /No words are left.*2 tokens as stop words.*1 token as numbers/],
  [[...TRAIN, "en.txt"], { "en.txt": "" }, /contains no documents/],
  [[...TRAIN, ENGLISH_NEWS, "--topics", "0"], {}, /must be a whole number from 1 to 10000, not 0/],
  [
    [...TRAIN, ENGLISH_NEWS, "--max-document-share", "50"],
    {},
    /The option --max-document-share must be a number from 0 to 1/,
  ],
  [
    [...TRAIN, ENGLISH_NEWS, "--topic", "5"],
    {},
    /^crosstopic: unknown option '--topic'. Did you mean --topics\? For example: /,
  ],
  [[...TRAIN, ENGLISH_NEWS, "--output=new.ctm"], {}, /^crosstopic: --output old.ctm conflicts with --output new.ctm/],
  [[...TRAIN, ENGLISH_NEWS, "--no-stem", "--stem"], {}, /^crosstopic: --no-stem conflicts with --stem/],
  [["trian"], {}, /^crosstopic: unknown command 'trian'. Did you mean train\?$/],
  [["lm", "biuld"], {}, /^crosstopic: unknown command 'biuld'. Did you mean build\?$/],
  [["search", MODEL_PATH, "rates"], {}, /too many arguments.* For example: crosstopic search .* --text/],
  [["infer", MODEL_PATH, "rates fall"], {}, /Cannot read rates fall.* use --text/],
  [[...TRAIN, ENGLISH_NEWS, "--topics", "many"], {}, /not "many"/],
  [[...TRAIN, ENGLISH_NEWS, "--state", "old.ctm"], {}, /it is the same file as the output .*old.ctm/],
  [["train", "en.txt", "-o", "en.txt"], { "en.txt": "storm" }, /it is the same file as the input .*en.txt/],
  [
    ["train", ENGLISH_NEWS, "-o", "none/m.ctm", "--iterations", "1000000000"],
    {},
    /Cannot write none\/m.ctm: no such file or directory/,
  ],
  [["train", ENGLISH_NEWS], {}, /required option '-o/],
  [["topics", "old.ctm"], {}, /old.ctm is not a crosstopic model/],
  [["infer", MODEL_PATH, "--text", "banque", "--lang", "fr"], {}, /no language "fr"/],
  [["report", MODEL_PATH, "-o", "r.html", "--date-order", "mdy"], {}, /The option --date-order requires documents/],
])("invalid input, case %#, prints one line, exits with status 2 and changes no file", (args, files, message) => {
  const cwd = createTempDirectory({ ...files, "old.ctm": "original" });
  const { status, stdout, stderr } = runCli(args, { cwd });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(message)]);
  expect(readFileSync(join(cwd, "old.ctm"), "utf8")).toBe("original");
  expect(readdirSync(cwd).length).toBe(Object.keys(files).length + 1);
});

test("the library explains common argument mistakes", async () => {
  const model = await loadModel(MODEL_PATH);
  await expect(model.index(readCorpus(NEWS_FILES))).rejects.toThrow("needs await");
  await expect(model.report("r.html", await readCorpus(NEWS_FILES))).rejects.toThrow("options, among: documents");
  await expect((await model.index()).related("story-001")).rejects.toThrow("the language after the id");
});

test("a long run shows its throughput, and SIGINT stops it without changing the existing model", async () => {
  const cwd = createTempDirectory({ "old.ctm": "original" });
  const child = spawn(process.execPath, [CLI, ...TRAIN, ...NEWS_FILES, "--iterations", "1000000000"], { cwd });
  let stderr = "";
  while (!stderr.includes("left")) stderr += (await once(child.stderr, "data"))[0];
  child.kill("SIGINT");
  expect((await once(child, "exit"))[0]).toBe(130);
  expect(stderr).toMatch(/Training .*M tokens\/s/);
  expect(readFileSync(join(cwd, "old.ctm"), "utf8")).toBe("original");
});

test("a closed standard output ends the command with status 0 and no message", async () => {
  const child = spawn(process.execPath, [CLI, "infer", MODEL_PATH, ...NEWS_FILES, "--json"]);
  child.stdout.destroy();
  const [[status], stderr] = await Promise.all([once(child, "close"), text(child.stderr)]);
  expect([status, stderr]).toEqual([0, ""]);
});

test.each(["", "train", "lm", "lm build"])("the prebuilt help page of `%s` equals Commander's output", (command) => {
  const args = command.split(" ").filter(Boolean);
  const prebuilt = runCli([...args, "--help"]);
  // The trailing argument bypasses the prebuilt pages.
  const generated = runCli([...args, "--help", "--"]);
  expect(prebuilt.stdout).toContain(`Usage: crosstopic ${command}`);
  expect([prebuilt.status, prebuilt.stdout]).toEqual([0, generated.stdout]);
});
