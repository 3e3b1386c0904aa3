// Each command under increasing memory limits, on Linux. It must finish or report OUT_OF_MEMORY, and never crash.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const CLI = join(import.meta.dirname, "../dist/cli/main.js");
/** Limits of the data segment, which counts every writable page, including the 512 MB that V8 maps for code. */
const LIMIT_MEGABYTES = [600, 700, 800, 900, 1100, 1300, 1700, 2100, 2900];

/** DATA [CORPUS] [TEXT]. Only the commands that contain TEXT are run. */
export async function run([data, name = "wikipedia-kyoto-ja-en", only = ""]) {
  const [corpus, cwd] = [resolve(data, name), mkdtempSync(join(tmpdir(), "crosstopic-"))];
  const getTrainCommand = (flags) => `train ${corpus} -o model --iterations 3 ${flags}`;
  const commands = [
    getTrainCommand("--topics 2000"),
    getTrainCommand("--topics 500 --method cbilda"),
    getTrainCommand("--topics 100 --method softlink+voclink"),
    getTrainCommand("--topics 300 --method blsa --bootstrap-iterations 1"),
    getTrainCommand("--topics 100"),
    `index model ${corpus} -o index`,
    `lm build ${corpus} --lang en --order 5 -o arpa`,
    `lm score arpa ${join(import.meta.dirname, "../examples/news/en.jsonl")}`,
  ];
  for (const command of commands.filter((command) => command.includes(only))) {
    console.log(command.replace(corpus, name));
    for (const megabytes of LIMIT_MEGABYTES) {
      const start = performance.now();
      const script = `ulimit -d ${megabytes * 1000}; exec "${process.execPath}" "${CLI}" ${command}`;
      const { status, stderr } = spawnSync("bash", ["-c", script], { cwd, encoding: "utf8" });
      const outcome =
        status === 0 ? "finished" : status === 2 ? stderr.trim().split("\n").at(-1) : `CRASHED: ${stderr.slice(-200)}`;
      console.log(`  ${megabytes} MB, ${((performance.now() - start) / 1000).toFixed(1)} s: ${outcome}`);
      if (status === 0) break;
    }
  }
  rmSync(cwd, { recursive: true });
}
