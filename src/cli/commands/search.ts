import type { Command } from "commander";
import { loadModel, type Model } from "../../api/model.js";
import { createOptionError } from "../../core/errors.js";
import { formatCount, formatInteger } from "../../core/format.js";
import type { RunOptions } from "../../core/run-options.js";
import type { Corpus } from "../../input/corpus/corpus.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import { formatTopicLabel } from "../../model/topic-names.js";
import type { Match, SearchResult } from "../../tasks/search/matches.js";
import { type IndexOptions, SEARCH_OPTIONS, type SearchOptions } from "../../tasks/search/options.js";
import type { SearchIndex } from "../../tasks/search/search-index.js";
import { addFieldsFlag, parseFieldsFlag } from "../fields-flag.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { addTextFlags, readFilesOrText, readInputs } from "../inputs.js";
import { sanitizeText, warnIfUnverified } from "../print.js";
import { withProgress } from "../progress.js";
import { addOutputFlag, checkResultsOutput, warnOfSetAsideDocuments, writeResults } from "../results.js";
import { addExamples } from "../usage.js";
import { addWhereFlag, parseWhereFlags } from "../where-flag.js";

interface SearchFlags {
  fields?: string[];
  in?: string[];
  index?: string;
  queries?: string[];
  where?: string[];
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("find the documents most like each query, in any language")
    .usage("<model> (--in <input...> | --index <index>) (--queries <input...> | --text <text>) [options]")
    .argument("<model>", "a model file")
    .option("--in <input...>", `the documents to search: ${INPUT_HELP}`)
    .option("--index <index>", "a saved index, instead of --in")
    .option("--queries <input...>", "documents to search with");
  addWhereFlag(addTextFlags(addFieldsFlag(command)), "matches")
    .option("--json", "print a line of JSON for each query")
    .action(runSearch);
  addOutputFlag(command);
  addFlags(command, "Options", SEARCH_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    'search news.ctm --in de.jsonl --text "Rates fall"',
    'search news.ctm --index news.cti --text "central ba" --where "date>=2025-06" --group-by-id',
    "search news.ctm --index news.cti --queries en.jsonl --languages de",
  );
}

async function runSearch(modelPath: string, flags: SearchFlags, command: Command): Promise<void> {
  const model = await loadModel(modelPath);
  warnIfUnverified(model);
  const queries = await readFilesOrText(flags.queries ?? [], "--queries", command);
  const where = flags.where && parseWhereFlags(flags.where);
  const options = { ...pickFlags<SearchOptions>(command, SEARCH_OPTIONS), where };
  const corpus = flags.in && (await readInputs(flags.in, command));
  await checkResultsOutput(flags, modelPath, queries, flags.index, corpus);
  const index = await openIndex(model, flags.index, corpus, {
    threads: options.threads,
    fields: parseFieldsFlag(flags.fields),
  });

  let hasMatches = false;
  async function* generateResults(runOptions: RunOptions): AsyncGenerator<SearchResult> {
    for await (const result of index.searchEach(queries, { ...options, ...runOptions })) {
      hasMatches ||= result.total > 0;
      yield result;
    }
  }
  const { result: emptyQueryCount } = await withProgress(
    (runOptions) => writeResults(model, generateResults(runOptions), flags, formatResult),
    { visible: !process.stdout.isTTY || flags.output !== undefined },
  );
  if (where && !hasMatches) console.error("Warning: nothing matched. Check the fields and values of --where.");
  if (emptyQueryCount > 0 && (flags.json || flags.output)) {
    const emptyQueries = formatCount(emptyQueryCount, "query document");
    console.error(`Warning: ${emptyQueries} had no word known to the model or the index.`);
  }
}

/** Loads the index at `indexPath`, or builds one from `corpus`. Exactly one of the two must be defined. */
async function openIndex(
  model: Model,
  indexPath: string | undefined,
  corpus: Corpus | undefined,
  options: IndexOptions,
): Promise<SearchIndex> {
  if (indexPath && options.fields) {
    throw createOptionError("--fields applies to --in only. A saved index records its own fields.");
  }
  if (indexPath && !corpus) return model.loadIndex(indexPath, { threads: options.threads });
  if (indexPath || !corpus) throw createOptionError("Give the documents to search with either --in or --index.");
  const { result } = await withProgress((runOptions) => model.index(corpus, { ...options, ...runOptions }));
  warnOfSetAsideDocuments(result.setAside);
  return result;
}

function formatResult(result: SearchResult): string {
  const { id, lang, matches } = result;
  return [`${id} (${lang})${formatMatchCount(result)}`, ...matches.flatMap(formatMatchLines)]
    .map(sanitizeText)
    .join("\n");
}

/** Returns an empty string if the result lists all of its matches. */
function formatMatchCount({ known, total, matches }: SearchResult): string {
  if (total === 0) return known === 0 ? ": no word is known to the model or the index" : ": no match";
  return matches.length < total ? `: ${formatInteger(matches.length)} of ${formatInteger(total)} matches` : "";
}

function formatMatchLines({ id, lang, score, reason: { topics, names, words } }: Match): string[] {
  const topicLabels = topics.map((topic, index) => formatTopicLabel(topic, names?.[index]));
  const wordPairs = words.map(({ query, match }) => (query === match ? match : `${query} = ${match}`));
  const reasons = [topics.length > 0 && `topic ${topicLabels.join(", ")}`, wordPairs.join(", ")];
  return [`  ${score.toFixed(3)}  ${lang}  ${id}`, `         ${reasons.filter(Boolean).join("; ")}`];
}
