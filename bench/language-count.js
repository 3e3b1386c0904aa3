// The growth of time and memory from 10 to 60 languages: DATA [SUPERVISION,...] [STAGE,...] [PACKAGE_DIRECTORY]
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createManyLanguages } from "./support/many-languages.js";
import { runMeasurement } from "./support/peers.js";
import { startTable } from "./support/table.js";

const LANGUAGE_COUNTS = [10, 60];
const STAGE_SCRIPT = join(import.meta.dirname, "support/language-count-stage.js");

/** Returns the cost of each of `stages`. The first must be training, which writes the model for the others. */
function measureStages(corpus, stages, packageDirectory) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "crosstopic-"));
  const { training, test, dictionary } = corpus;
  for (const [name, value] of Object.entries({ training, test, supervision: { dictionary } })) {
    writeFileSync(join(directory.path, `${name}.json`), JSON.stringify(value));
  }
  return stages.map((stage) => runMeasurement(process.execPath, STAGE_SCRIPT, packageDirectory, stage, directory.path));
}

export async function run([
  data,
  supervisions = "ids,dictionaries",
  stageList = "training,first query,classifier,evaluation",
  packageDirectory = join(import.meta.dirname, ".."),
]) {
  console.log(
    "At 10 and at 60 languages: CPU seconds, peak memory of the process, and the longest event loop delay.\n",
  );
  const print = startTable({ supervision: 12, stage: 11, "CPU s": 21, MB: 18, "delay ms": 11, result: 6 });
  const stages = stageList.split(",");
  for (const supervision of supervisions.split(",")) {
    const [few, many] = await Array.fromAsync(LANGUAGE_COUNTS, async (languageCount) =>
      measureStages(await createManyLanguages(data, languageCount, supervision === "ids"), stages, packageDirectory),
    );
    for (const [index, stage] of stages.entries()) {
      const formatValues = (key, digits) => [few, many].map((costs) => costs[index][key].toFixed(digits)).join(", ");
      const formatGrowth = (key, digits) =>
        `${formatValues(key, digits)} (${(many[index][key] / few[index][key]).toFixed(1)}x)`;
      const results = `${few[index].result}; ${many[index].result}`;
      print(
        supervision,
        stage,
        formatGrowth("seconds", 2),
        formatGrowth("megabytes", 0),
        formatValues("delayMs", 0),
        results,
      );
    }
  }
}
