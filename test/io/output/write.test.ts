// Atomic output, and output to links, devices and standard streams.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { demo, loadModel } from "../../../lib/index.js";
import { readDirectoryContents } from "../../support/directories.ts";
import { CLI, createTempDirectory, createTempPath, NEWS_FILES, ROOT, runCli } from "../../support/files.ts";

const MODEL_PATH = createTempPath("model.ctm");

let model;
beforeAll(async () => {
  model = await demo({ iterations: 20 });
  await model.save(MODEL_PATH);
});

/** Runs a Bash script in which `crosstopic` is the CLI. */
function runShell(script, cwd) {
  const definition = `crosstopic() { "${process.execPath}" "${CLI}" "$@"; }`;
  return spawnSync("bash", ["-c", `${definition}; ${script}`], { cwd, encoding: "utf8" });
}

describe("special destinations", () => {
  test("a symbolic link is preserved, and its target keeps its permissions", async () => {
    const directory = createTempDirectory({ "old.ctm": "original" });
    fs.chmodSync(join(directory, "old.ctm"), 0o660);
    for (const targetName of ["old.ctm", "new.ctm"]) {
      const linkPath = join(directory, `to-${targetName}`);
      fs.symlinkSync(targetName, linkPath);
      await model.save(linkPath);
      expect(fs.readlinkSync(linkPath)).toBe(targetName);
      expect(fs.readFileSync(join(directory, targetName)).equals(fs.readFileSync(MODEL_PATH))).toBe(true);
    }
    expect(fs.statSync(join(directory, "old.ctm")).mode & 0o777).toBe(0o660);
  });

  test("/dev/null accepts any number of outputs", async () => {
    const discardedModel = await demo({ iterations: 5, state: "/dev/null", checkpoint: "/dev/null" });
    await Promise.all([discardedModel.save("/dev/null"), discardedModel.export("/dev/null")]);
    expect(fs.statSync("/dev/null").isCharacterDevice()).toBe(true);
  });

  test("standard output receives only the file, whether it is a socket, a pipe or a file in append mode", async () => {
    const cwd = createTempDirectory({ log: "original\n" });
    await model.export(join(cwd, "expected.csv"));
    const expected = fs.readFileSync(join(cwd, "expected.csv"), "utf8");
    expect(runCli(["export", MODEL_PATH, "-o", "/dev/stdout"])).toMatchObject({
      stdout: expected,
      stderr: "Wrote /dev/stdout\n",
    });
    const exportCommand = `crosstopic export ${MODEL_PATH}`;
    expect(runShell(`${exportCommand} -o - | cat`, cwd).stdout).toBe(expected);
    runShell(`${exportCommand} -o /dev/stdout >> log; ${exportCommand} -o >(cat >> log); wait $!`, cwd);
    expect(fs.readFileSync(join(cwd, "log"), "utf8")).toBe(`original\n${expected}${expected}`);
  });

  test.each(["stdout", "stderr"])(
    "if %s is closed, a run still saves its model and reports no error",
    async (streamName) => {
      const cwd = createTempDirectory();
      const child = spawn(process.execPath, [CLI, "train", NEWS_FILES[0], "-o", "m.ctm", "--state", "-"], { cwd });
      child[streamName].destroy();
      child.stdout.resume();
      let stderr = "";
      child.stderr.on("data", (chunk) => {
        stderr += chunk;
      });
      expect((await once(child, "close"))[0]).toBe(0);
      expect(stderr).not.toMatch(/EPIPE|Cannot/);
      expect((await loadModel(join(cwd, "m.ctm"))).languages).toEqual(["en"]);
    },
  );
});

describe("a full disk", () => {
  test.each([`name ${MODEL_PATH} 0=Weather`, `lm build ${NEWS_FILES[0]}`, `export ${MODEL_PATH}`])(
    "leaves the existing file unchanged and no temporary file, case %#",
    (command) => {
      const cwd = createTempDirectory({ "old.csv": "original" });
      // The file size limit makes writes fail after 8 kB, as a full disk would.
      const { status, stderr } = runShell(`ulimit -f 8; TMPDIR=. crosstopic ${command} -o old.csv`, cwd);
      expect([status, stderr]).toEqual([2, expect.stringMatching(/^crosstopic: Cannot write .*larger than.*\n$/)]);
      expect(readDirectoryContents(cwd)).toEqual({ "old.csv": "original" });
    },
  );

  test.skipIf(!fs.existsSync("/dev/full"))("is reported as the cause", async () => {
    await expect(model.save("/dev/full")).rejects.toThrow("Cannot write /dev/full: the disk is full.");
    expect(runShell(`crosstopic topics ${MODEL_PATH} > /dev/full`, ROOT)).toMatchObject({
      status: 2,
      stderr: "crosstopic: Cannot write standard output: the disk is full.\n",
    });
  });
});

test("two processes that write the same paths never expose a partial file, even when they are killed", async () => {
  const FILES_PER_WRITER = 5;
  const secondModelPath = createTempPath("second.ctm");
  await (await demo({ iterations: 20, topics: 12 })).save(secondModelPath);
  const writers = [
    { modelPath: MODEL_PATH, text: "sun" },
    { modelPath: secondModelPath, text: "rain and wind" },
  ];
  const readVisibleFiles = (directory) =>
    fs
      .readdirSync(directory)
      .filter((name) => !name.startsWith("."))
      .map((name) => fs.readFileSync(join(directory, name), "latin1"));
  /** Resolves, once each file has been written, to a function that kills the writer. */
  const startWriter = async ({ modelPath, text }, directory) => {
    const args = [join(ROOT, "test/support/writer.js"), modelPath, directory, text];
    const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: createTempDirectory() } });
    await once(child.stdout, "data");
    return async () => child.kill("SIGKILL") && (await once(child, "exit"));
  };

  const completeFiles = new Set();
  for (const writer of writers) {
    const privateDirectory = createTempDirectory();
    const killWriter = await startWriter(writer, privateDirectory);
    await killWriter();
    for (const contents of readVisibleFiles(privateDirectory)) completeFiles.add(contents);
  }
  expect(completeFiles.size).toBe(2 * FILES_PER_WRITER);

  const sharedDirectory = createTempDirectory();
  const countCompleteFiles = () =>
    readVisibleFiles(sharedDirectory).filter((contents) => completeFiles.has(contents)).length;
  const killFunctions = await Promise.all(writers.map((writer) => startWriter(writer, sharedDirectory)));
  try {
    for (let poll = 0; poll < 100; poll++) {
      expect(countCompleteFiles()).toBe(FILES_PER_WRITER);
      await setTimeout(3);
    }
  } finally {
    await Promise.all(killFunctions.map((killWriter) => killWriter()));
  }
  expect(countCompleteFiles()).toBe(FILES_PER_WRITER);
});

test("temporary files that are older than a day are removed", async () => {
  const [staleName, recentName] = ["0", "1"].map((digit) => `.crosstopic-${digit.repeat(36)}`);
  const userFileName = ".crosstopic-notes";
  const directory = createTempDirectory({ [staleName]: "partial", [recentName]: "partial", [userFileName]: "notes" });
  for (const name of [staleName, userFileName]) fs.utimesSync(join(directory, name), 0, 0);
  await model.save(join(directory, "m.ctm"));
  expect(fs.readdirSync(directory).sort()).toEqual([recentName, userFileName, "m.ctm"]);
});
