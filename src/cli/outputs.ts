import type { FileSource } from "../io/output/source-files.js";
import { redirectPrintToStderr } from "./print.js";

/**
 * Checks, before the work starts, that each of `paths` is writable and is not one of `inputs`. If one of them is
 * standard output, the command's other results are redirected to standard error.
 */
export async function reserveOutputs(paths: (string | undefined)[], inputs: FileSource[]): Promise<void> {
  if (paths.every((path) => path === undefined)) return;
  const { checkOutputs } = await import("../io/output/write.js");
  const destinations = await checkOutputs(paths, inputs);
  if (destinations.some(({ descriptor }) => descriptor === process.stdout.fd)) redirectPrintToStderr();
}
