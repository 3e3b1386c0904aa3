// Finds and runs the implementations. Each gets its own process, so that peak memory is measured separately.
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

export const PEER_DIRECTORY = join(import.meta.dirname, "../peers");
export const CLI = join(import.meta.dirname, "../../dist/cli/main.js");
export const PYTHON = process.env.PYTHON ?? "python3";

/** Runs a program whose last line of output is JSON. */
export function runMeasurement(command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args.map(String), { encoding: "utf8", maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed:\n${stderr}`);
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** Returns the installed version of a Python package, if any. */
export function findPythonPackage(name) {
  const script = `import importlib.metadata as m; print(m.version("${name}"))`;
  const { status, stdout } = spawnSync(PYTHON, ["-c", script], { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

const versions = new Map([["json", "of Python"]]);

/** Returns a peer that runs `task` of peers/features.py, if its package is installed. */
export function createPythonPeer(name, task, ...args) {
  if (!versions.has(name)) {
    versions.set(name, findPythonPackage(name));
    if (!versions.get(name)) console.error(`${name} is missing: pip install ${name}, or set PYTHON.`);
  }
  const run = () => runMeasurement(PYTHON, join(PEER_DIRECTORY, "features.py"), task, ...args);
  return versions.get(name) && { name: `${name} ${versions.get(name)}`, measure: run };
}

export function findExecutable(program) {
  return process.env.PATH.split(delimiter)
    .map((directory) => join(directory, program))
    .find(existsSync);
}

/** The Java command for MALLET's classes, found from `MALLET` or from the launcher on the path. */
export function findMalletCommand() {
  const launcher = process.env.MALLET ?? findExecutable("mallet");
  if (!launcher || !existsSync(launcher)) return undefined;
  const home = dirname(dirname(realpathSync(launcher)));
  const java = join(dirname(launcher), "java");
  const classes = join(home, "dist/*");
  return [existsSync(java) ? java : "java", "-cp", classes];
}
