// The three files that MALLET writes at the end of a run.
import { getRow, toRaggedArray } from "../core/math/sparse.js";
import { type OptionTable, text } from "../core/options.js";
import type { RunOptions } from "../core/run-options.js";
import { writeText } from "../io/output/write.js";
import { formatDocTopics, formatTopicKeys } from "./formats.js";
import type { InputTuples } from "./input-order.js";
import { type MalletPriors, type MalletState, summarizeState } from "./state.js";
import { writeState } from "./write-state.js";

/** Paths at which to write the last state of a run, in the formats of MALLET's polylingual model. */
export interface MalletOutputs {
  /** Receives the topic of every token, gzipped, like MALLET's `--output-state`. */
  state?: string;
  /** Receives the priors and the top words of each topic, like MALLET's `--output-topic-keys`. */
  outputTopicKeys?: string;
  /** Receives the topic proportions of each tuple of linked documents, like MALLET's `--output-doc-topics`. */
  outputDocTopics?: string;
}

/** The number of words per topic that MALLET writes when `--num-top-words` has its default of 20. */
export const TOPIC_KEY_WORD_COUNT = 19;

export const MALLET_OUTPUT_OPTIONS = {
  state: text("write every token's topic here, in MALLET's gzipped format", "file"),
  outputTopicKeys: text("write the last state's topic keys here, in MALLET's format", "file"),
  outputDocTopics: text("write the last state's document topics here, in MALLET's format", "file"),
} satisfies OptionTable<MalletOutputs>;

export function getMalletOutputPaths({ state, outputTopicKeys, outputDocTopics }: MalletOutputs): string[] {
  return [state, outputTopicKeys, outputDocTopics].filter((path) => path !== undefined);
}

/** Writes each of the files for which `options` has a path. The topic keys count each training document once. */
export async function writeMalletOutputs(
  state: MalletState,
  priors: MalletPriors,
  options: MalletOutputs & RunOptions,
  inputTuples?: InputTuples,
): Promise<void> {
  const { outputDocTopics, outputTopicKeys } = options;
  const inputState = inputTuples ? restoreInput(state, inputTuples) : state;
  if (options.state) await writeState(options.state, inputState);
  if (outputDocTopics) {
    const { tupleTopicCounts } = await summarizeState(inputState, priors, options.threads);
    await writeText(outputDocTopics, formatDocTopics(tupleTopicCounts, priors.alpha.length, inputTuples?.tupleCount));
  }
  if (outputTopicKeys) {
    const { wordTopicCounts } = await summarizeState(state, priors, options.threads);
    const languages = wordTopicCounts.map((counts, language) => ({
      surfaceForms: state.surfaceForms[language],
      beta: priors.beta[language],
      counts,
    }));
    await writeText(outputTopicKeys, formatTopicKeys(priors.alpha, languages, TOPIC_KEY_WORD_COUNT));
  }
}

/** Returns a state with the input's tuples. A duplicate has the tokens and topics of the document that stands for it. */
function restoreInput(state: MalletState, { languages }: InputTuples): MalletState {
  const corpus = state.corpus.map(({ vocabularySize, documents }, language) => {
    const { rows, tuples } = languages[language];
    return { vocabularySize, tuples, documents: toRaggedArray(Array.from(rows, (row) => getRow(documents, row))) };
  });
  const assignments = corpus.map(({ documents }, language) => {
    const { offsets } = state.corpus[language].documents;
    const topics = new Uint16Array(documents.values.length);
    for (const [document, row] of languages[language].rows.entries()) {
      topics.set(state.assignments[language].subarray(offsets[row], offsets[row + 1]), documents.offsets[document]);
    }
    return topics;
  });
  return { ...state, corpus, assignments };
}
