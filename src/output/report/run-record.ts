// The report's summary of the training run.
import { formatCount } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import { VERSION } from "../../core/version.js";
import type { EncoderSummary, Summary, TopicEdit, WarmStartSummary } from "../../model/summary.js";
import type { RunRecord } from "./data.js";

export function buildRunRecord(summary: Summary): RunRecord {
  const { method, reason, topics, iterations, logLikelihoodPerToken, languages, inputHashes, version } = summary;
  const { seedWords = [], ...options } = summary.options;
  const runSizes = [formatCount(topics, "topic"), iterations > 0 && formatCount(iterations, "iteration")];
  const inputs: RunRecord = Object.entries(languages).map(([lang, { documents, tokens, vocabulary }]) => {
    const sizes = [formatCount(documents, "document"), formatCount(tokens, "token"), formatCount(vocabulary, "word")];
    return [`Input in ${lang}`, `${sizes.join(", ")}; SHA-256 ${inputHashes[lang]}`];
  });
  const seededTopics: RunRecord = seedWords.map(({ name, words }) => [`Seed words of ${name}`, words.join(", ")]);
  const formattedOptions = Object.entries(options).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return [
    ["Method", `${method}, because ${reason}`],
    ["Run", runSizes.filter(Boolean).join(", ")],
    ["Log likelihood", `${logLikelihoodPerToken.toFixed(4)} per token`],
    ...inputs,
    ...(summary.encoder ? [formatEncoder(summary.encoder)] : []),
    ...seededTopics,
    ...(summary.warmStart ? [formatWarmStart(summary.warmStart)] : []),
    ...(summary.edits ?? []).map(formatEdit),
    ["Options", formattedOptions.join(", ")],
    ["Versions", `model by crosstopic ${version}, report by ${VERSION}`],
  ];
}

function formatEncoder({ name, revision, wordPairs, supervisionHash }: EncoderSummary): RunRecord[number] {
  const source = revision ? `${name}, revision ${revision}` : name;
  return ["Word vectors", `${source}; ${formatCount(wordPairs, "word pair")}; SHA-256 ${supervisionHash}`];
}

function formatWarmStart({ documents, topics }: WarmStartSummary): RunRecord[number] {
  const newDocuments = formatCount(sum(Object.values(documents).map((counts) => counts.new)), "new document");
  const changedTopics = topics.filter(({ changed }) => changed).map(({ topic }) => topic);
  return [
    "Warm start",
    `${newDocuments}; topics that lost most of their top words: ${changedTopics.join(", ") || "none"}`,
  ];
}

function formatEdit({ merge, drop, mapping }: TopicEdit, index: number): RunRecord[number] {
  const changes = [
    ...merge.map((parts) => `merged ${parts.join(", ")} into new topic ${mapping[parts[0]]}`),
    ...(drop.length > 0 ? [`dropped ${drop.join(", ")}`] : []),
  ];
  return [`Edit ${index + 1}`, `Of ${formatCount(mapping.length, "topic")}: ${changes.join("; ")}`];
}
