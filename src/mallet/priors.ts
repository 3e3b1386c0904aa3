// Reads the priors of a MALLET run from its topic keys. The polylingual state file does not contain them.
import { createInputError } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import { readWholeText, type TextFile } from "../io/readers/text.js";
import type { MalletPriors } from "./state.js";

/** Captures a topic and its alpha, which MALLET formats in the locale of its machine: `0.1` or `0,1`. */
const TOPIC_LINE = /^(\d+)\t(\d+(?:[.,]\d+)?)(?:\t|$)/;
/** Captures a language and its beta. */
const LANGUAGE_LINE = /^ (\d{1,3})\t\d+\t(\d\.\d+(?:E-?\d+)?)\t/;
/** MALLET writes five decimals, which round a smaller alpha to zero. A prior must be positive. */
const MIN_ALPHA = 1e-6;

/** The result has no `beta` if the file has no language lines, as in the topic keys of `train-topics`. */
export async function readPriors(file: TextFile): Promise<Partial<MalletPriors>> {
  const { path } = file;
  const alpha: number[] = [];
  const beta: number[] = [];
  for (const [index, line] of (await readWholeText(file)).split(/\r?\n/).entries()) {
    const topicMatch = TOPIC_LINE.exec(line);
    const languageMatch = LANGUAGE_LINE.exec(line);
    if (topicMatch && Number(topicMatch[1]) === alpha.length) {
      alpha.push(Math.max(MIN_ALPHA, Number(topicMatch[2].replace(",", "."))));
    } else if (languageMatch) {
      beta[Number(languageMatch[1])] = Number(languageMatch[2]);
    } else if (line.trim() !== "") {
      const hint = "Use the file that MALLET wrote for its --output-topic-keys.";
      const message = `expected topic ${alpha.length}, found ${formatValue(line)}. ${hint}`;
      throw createInputError({ path, line: index + 1 }, message);
    }
  }
  if (alpha.length === 0) throw createInputError({ path }, "the file contains no topic keys.");
  return beta.length > 0 ? { alpha, beta } : { alpha };
}
