import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { demo, readDemoCorpus } from "../../api/demo.js";
import { checkOutput } from "../../io/output/write.js";
import { reserveOutputs } from "../outputs.js";
import { print, printTopics } from "../print.js";
import { addExamples } from "../usage.js";

const DISPLAYED_WORD_COUNT = 7;
const DEFAULT_REPORT_PATH = "crosstopic-demo.html";
const REPORT_TITLE = "A year of made-up news";

interface DemoFlags {
  output?: string;
  /** False with `--no-report`. */
  report?: string | false;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("try it on the bundled news stories in four languages")
    .option("-o, --output <model>", "save the model too")
    .option("--report <file>", `where to write the report (default: ${DEFAULT_REPORT_PATH})`)
    .option("--no-report", "write no report")
    .option("--json", "print a line of JSON for each topic")
    .action(runDemo);
  addExamples(command, "demo", "demo -o demo.ctm --no-report");
}

async function runDemo({ output, report, json = false }: DemoFlags): Promise<void> {
  const reportPath = report === false ? undefined : (report ?? (await resolveDefaultReportPath()));
  await reserveOutputs([output, reportPath], [await readDemoCorpus()]);
  const startMs = performance.now();
  const model = await demo();
  const seconds = (performance.now() - startMs) / 1000;
  if (output) await model.save(output);
  if (reportPath) await model.report(reportPath, { documents: await readDemoCorpus(), title: REPORT_TITLE });

  const topics = model.topics({ top: DISPLAYED_WORD_COUNT });
  if (json) return printTopics(model, topics, true);
  const corpusDescription = `${model.summary.languages.en.documents} model-written news stories in ${model.languages.join(", ")}`;
  await print(`${topics.length} topics from ${corpusDescription}, in ${seconds.toFixed(1)} s:\n`);
  await printTopics(model, topics, false);
  if (reportPath) await print(`Open ${reportPath} in a browser for the report.`);
  await print("Next, your own files: npx crosstopic train en.jsonl de.jsonl -o my.ctm --topics 20");
}

/**
 * Returns the default path, or warns and returns `undefined` if it cannot be used. The user did not request this file,
 * so it may replace only the report of an earlier demo, and a read-only directory is not an error.
 */
async function resolveDefaultReportPath(): Promise<string | undefined> {
  const existingText = await readFile(DEFAULT_REPORT_PATH, "utf8").catch(() => undefined);
  const isReplaceable = existingText?.includes(`<title>${REPORT_TITLE}</title>`) ?? true;
  const isWritable = await checkOutput(DEFAULT_REPORT_PATH, []).then(
    () => true,
    () => false,
  );
  if (isReplaceable && isWritable) return DEFAULT_REPORT_PATH;
  const problem = isReplaceable ? "cannot be written" : "exists and is not a demo report";
  console.error(
    `Warning: ${DEFAULT_REPORT_PATH} ${problem}, so no report is written. Name another file with --report.`,
  );
  return undefined;
}
