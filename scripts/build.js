// Installs and builds whatever is missing or out of date. It has no dependencies, because it runs
// before they are installed. With arguments, such as `--target TRIPLE`, it passes them to `napi build`, and builds only
// the Rust core.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

function exitWithError(message) {
  console.error(message);
  process.exit(1);
}

/** Sends the output of `command` to standard error, so that it does not corrupt the JSON of `npm pack --json`. */
function runCommand(command, ...args) {
  const shell = process.platform === "win32" && command === "npm";
  const { status } = spawnSync(command, args, { stdio: ["ignore", 2, 2], shell });
  if (status !== 0) exitWithError(`The build failed in: ${command} ${args.join(" ")}`);
}

function runTool(name, bin, ...args) {
  const manifest = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
  runCommand(process.execPath, join("node_modules", name, manifest.bin[bin]), ...args);
}

function getModifiedTime(path) {
  const stats = statSync(path);
  const childTimes = stats.isDirectory() ? readdirSync(path).map((name) => getModifiedTime(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...childTimes);
}

/** Runs `build` unless it last succeeded after the last change to `sources`. */
function buildIfStale(outputDirectory, sources, build) {
  const stamp = join(outputDirectory, ".built");
  if (existsSync(stamp) && sources.every((source) => getModifiedTime(source) <= getModifiedTime(stamp))) return;
  build();
  mkdirSync(outputDirectory, { recursive: true });
  writeFileSync(stamp, "");
}

function requireNode() {
  const requiredMajor = /\d+/.exec(JSON.parse(readFileSync("package.json", "utf8")).engines.node)[0];
  if (Number.parseInt(process.versions.node, 10) >= Number(requiredMajor)) return;
  exitWithError(`crosstopic needs Node ${requiredMajor} or later, and this is ${process.versions.node}.`);
}

function requireRust() {
  const requiredMinor = /rust-version = "1\.(\d+)"/.exec(readFileSync("Cargo.toml", "utf8"))[1];
  const installedMinor = /cargo 1\.(\d+)/.exec(
    spawnSync("cargo", ["--version"], { encoding: "utf8" }).stdout ?? "",
  )?.[1];
  const requirement = `Building crosstopic needs Rust 1.${requiredMinor} or later`;
  if (!installedMinor)
    exitWithError(
      `${requirement}, and cargo was not found. Install Rust from https://rustup.rs, then open a new terminal.`,
    );
  if (Number(installedMinor) < Number(requiredMinor))
    exitWithError(`${requirement}, and this is 1.${installedMinor}. Run: rustup update`);
}

function installDependencies() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  if (Object.keys({ ...dependencies, ...devDependencies }).every((name) => existsSync(`node_modules/${name}`))) return;
  // The flags undo settings that an outer npm command passes down, such as `--global` or `--dry-run`.
  runCommand("npm", "ci", "--include=dev", "--include=optional", "--ignore-scripts", "--no-global", "--no-dry-run");
}

function buildCore(...flags) {
  requireRust();
  installDependencies();
  console.error("Compiling the Rust core. The first build takes a minute or two.");
  const output = ["--output-dir", "binding", "--js", "binding.cjs", "--dts", "binding.d.cts"];
  runTool(
    "@napi-rs/cli",
    "napi",
    "build",
    "--platform",
    "--release",
    "--package",
    "crosstopic-node",
    ...output,
    ...flags,
  );
}

requireNode();

if (process.argv.length > 2) {
  buildCore(...process.argv.slice(2));
  process.exit();
}

buildIfStale("binding", ["crates", "Cargo.toml", "Cargo.lock"], buildCore);

installDependencies();

buildIfStale("dist", ["src", "scripts", "tsconfig.json", "binding/binding.d.cts"], () => {
  for (const directory of ["lib", "dist", "target/types"]) rmSync(directory, { recursive: true, force: true });
  runTool("typescript", "tsc", "--declaration", "--declarationDir", "target/types");
  runCommand(process.execPath, "scripts/bundle.js");
  runCommand(process.execPath, "scripts/render-help.js");
  runCommand(process.execPath, "scripts/bundle-types.js");
  chmodSync("dist/cli/main.js", 0o755);
});
