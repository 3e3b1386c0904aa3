import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

export const ROOT = join(import.meta.dirname, "../..");
export const CLI = join(ROOT, "dist/cli/main.js");
export const NEWS_FILES = ["en", "de", "es", "zh"].map((lang) => join(ROOT, `examples/news/${lang}.jsonl`));
/** The directory of real corpora. Tests tagged `corpora` are skipped without it. */
export const DATA_DIRECTORY = process.env.CROSSTOPIC_DATA;

const tempRoot = mkdtempSync(join(tmpdir(), "crosstopic-test-"));
afterAll(() => rmSync(tempRoot, { recursive: true, force: true }));

/** Creates a directory with `files`, a map from relative path to contents. */
export function createTempDirectory(files = {}) {
  const directory = mkdtempSync(join(tempRoot, "case-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}

export function createTempPath(name) {
  return join(createTempDirectory(), name);
}

export function runCli(args, { cwd = ROOT, env = {}, input = "" } = {}) {
  const options = { cwd, input, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
  return spawnSync(process.execPath, [CLI, ...args], options);
}

export const toJsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

export function fromJsonLines(text) {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
