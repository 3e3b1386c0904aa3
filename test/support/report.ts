import { readFileSync } from "node:fs";
import { createTempPath } from "./files.ts";

/** Writes the model's report to a temporary file, and returns its path. */
export async function writeReport(model, options) {
  const path = createTempPath("report.html");
  await model.report(path, options);
  return path;
}

/** Returns the data that the report at `path` embeds. */
export function readReportData(path) {
  return JSON.parse(/id="report">(.*)<\/script>/.exec(readFileSync(path, "utf8"))[1]);
}
