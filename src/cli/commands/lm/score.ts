import type { Command } from "commander";
import type { Scorer } from "../../../api/language-model.js";
import { createOptionError } from "../../../core/errors.js";
import type { RunOptions } from "../../../core/run-options.js";
import { READ_OPTIONS } from "../../../input/corpus/options.js";
import type { Adaptation } from "../../../tasks/lm/adapt.js";
import { ADAPT_OPTIONS, SCORE_OPTIONS, type ScoreOptions } from "../../../tasks/lm/options.js";
import type { SentenceScore } from "../../../tasks/lm/score.js";
import { addFlags, pickFlags } from "../../flags.js";
import { readInputs } from "../../inputs.js";
import { print, sanitizeText } from "../../print.js";
import { withProgress } from "../../progress.js";
import { addExamples } from "../../usage.js";
import { ARPA_HELP, loadAdaptedModel, loadBackgroundModel, STORY_HELP, TEXT_HELP } from "./arguments.js";
import {
  formatAdaptation,
  formatPerplexity,
  formatTokenCounts,
  warnIfManyUnknown,
  warnIfUnchanged,
} from "./messages.js";

interface ScoreFlags {
  model?: string;
  story?: string;
  to?: string;
  sentences?: boolean;
  json?: boolean;
}

/** The log probability that KenLM assigns to an unknown word if the model has no `<unk>`. */
const UNKNOWN_LOG_PROBABILITY = -100;

// `SCORE_OPTIONS` already declares `threads`.
const { threads, ...ADAPT_ONLY_OPTIONS } = ADAPT_OPTIONS;

export function defineCommand(command: Command): void {
  command
    .description("give the perplexity of text, or each sentence's score")
    .argument("<arpa>", ARPA_HELP)
    .argument("<input...>", TEXT_HELP)
    .option("--sentences", "print each sentence's id, line, log10 probability, tokens and unknown tokens")
    .option("--json", "print JSON")
    .action(runScore);
  addFlags(command, "Options", SCORE_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  command.optionsGroup("Adaptation:").option("--model <model>", "a topic model").option("--story <file>", STORY_HELP);
  addFlags(command, "Adaptation", ADAPT_ONLY_OPTIONS);
  addExamples(
    command,
    "lm score en.arpa test.txt",
    "lm score en.arpa nbest.txt --leading-id --sentences",
    "lm score en.arpa test.txt --model news.ctm --story de.txt --to en",
  );
}

async function runScore(arpa: string, inputs: string[], flags: ScoreFlags, command: Command): Promise<void> {
  const { model, story, to, json } = flags;
  const hasAdaptationFlag = model || story || Object.keys(pickFlags(command, ADAPT_ONLY_OPTIONS)).length > 0;
  if (hasAdaptationFlag && !(model && story && to)) {
    throw createOptionError("To adapt before scoring, give all of --model, --story and --to.");
  }
  const corpus = await readInputs(inputs, command);
  const options = { lang: to, ...pickFlags<ScoreOptions>(command, SCORE_OPTIONS) };

  if (flags.sentences) {
    const printScores = async (runOptions: RunOptions) => {
      const scorer = await loadScorer(arpa, flags, command, runOptions);
      for await (const score of scorer.scoreEach(corpus, { ...options, ...runOptions })) {
        await print(json ? JSON.stringify(score) : formatScoreRow(score));
      }
    };
    // On a terminal, the progress bar would be interleaved with the rows.
    await withProgress(printScores, { visible: !process.stdout.isTTY });
    return;
  }

  const { result } = await withProgress(async (runOptions) => {
    const scorer = await loadScorer(arpa, flags, command, runOptions);
    return { ...(await scorer.score(corpus, { ...options, ...runOptions })), adaptation: scorer.adaptation };
  });
  warnIfManyUnknown(result);
  if (json) return print(JSON.stringify(result));
  await print(`Perplexity ${formatPerplexity(result)}\n${formatTokenCounts(result)}`);
  if (result.adaptation) await print(`Adapted with ${formatAdaptation(result.adaptation)}`);
}

/** Loads the ARPA file, and adapts it if the flags name a topic model and a story. */
async function loadScorer(
  arpa: string,
  { model, story }: ScoreFlags,
  command: Command,
  runOptions: RunOptions,
): Promise<Scorer & { adaptation?: Adaptation }> {
  if (!model || !story) return loadBackgroundModel(arpa, command, runOptions);
  const adapted = await loadAdaptedModel({ arpa, model, story }, command, runOptions);
  warnIfUnchanged(adapted.adaptation);
  return adapted;
}

function formatScoreRow(score: SentenceScore): string {
  const { id, line, logProbabilityWithoutUnknown, tokens, unknown } = score;
  // Without a penalty, a sentence with unknown words would outrank one without.
  const logProbability = score.logProbability ?? logProbabilityWithoutUnknown + UNKNOWN_LOG_PROBABILITY * unknown;
  return [sanitizeText(id), line, logProbability.toFixed(6), tokens, unknown].join("\t");
}
