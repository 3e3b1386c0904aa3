// Usage: verify-release.js DIRECTORY PLATFORM
// Installs the main package of a packed release, and that of a platform such as linux-x64-gnu,
// into an empty project with no Rust on the PATH, and uses it there. It needs only Node, npm and the registry.
import { equal, match, notEqual } from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { writeTinyEncoder } from "../test/support/tiny-encoder.ts";

const [releaseDirectory, platform] = process.argv.slice(2);
const { version } = JSON.parse(readFileSync(join(import.meta.dirname, "../package.json"), "utf8"));
const cwd = mkdtempSync(join(tmpdir(), "crosstopic-user-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));

const hasRust = (path) => ["cargo", "cargo.exe", "rustc", "rustc.exe"].some((name) => existsSync(join(path, name)));
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((path) => !hasRust(path))
  .join(delimiter);
notEqual(spawnSync("cargo --version", { shell: true }).status, 0, "Rust is still on the PATH");
const runCommand = (command) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });

writeFileSync(join(cwd, "package.json"), "{}");
const tarballs = [`crosstopic-${version}.tgz`, `crosstopic-${platform}-${version}.tgz`];
runCommand(
  `npm install --no-audit --no-fund ${tarballs.map((name) => `"${resolve(releaseDirectory, name)}"`).join(" ")}`,
);
equal(readdirSync(join(cwd, "node_modules/crosstopic/binding")).join(), "binding.cjs");

const examples = "node_modules/crosstopic/examples";
const news = ["en", "zh"].map((lang) => `${examples}/news/${lang}.jsonl`).join(" ");
const runCli = (args) => runCommand(`npx --no crosstopic ${args}`);
runCli(`train ${news} -o news.ctm --topics 7`);
match(runCli('infer news.ctm --lang en --text "The bank cuts rates"'), /bank|rates/);
match(runCli(`search news.ctm --in ${news} --lang en --text "The central bank cuts interest rates"`), /story-\d+/);
for (const [command, file] of [
  ["report", "report.html"],
  ["export", "topics.parquet"],
]) {
  runCli(`${command} news.ctm ${news} -o ${file}`);
  equal(existsSync(join(cwd, file)), true, file);
}
runCli(`experiment ${examples}/experiments/demo.json -o experiment`);
match(readdirSync(join(cwd, "experiment"), { recursive: true }).join(), /\.svg/);

process.env.CROSSTOPIC_CACHE = join(cwd, "cache");
writeTinyEncoder(join(cwd, "tiny-encoder"));
const articles = `${examples}/spreadsheet/articles.csv --text-columns Article`;
runCli(`train ${articles} --encoder tiny-encoder --save-dictionary pairs.csv -o articles.ctm --topics 7`);
match(readFileSync(join(cwd, "pairs.csv"), "utf8"), /en,rain,de,regen/);

const program = 'crosstopic.loadModel("news.ctm").then((model) => console.log(model.languages.join()));';
writeFileSync(join(cwd, "use.mjs"), `import * as crosstopic from "crosstopic"; ${program}`);
writeFileSync(join(cwd, "use.cjs"), `const crosstopic = require("crosstopic"); ${program}`);
for (const file of ["use.mjs", "use.cjs"]) equal(runCommand(`node ${file}`).trim(), "en,zh");
const npmVersion = runCommand("npm --version").trim();
console.log(`crosstopic ${version} installs with npm ${npmVersion} and runs on ${platform} without Rust.`);
