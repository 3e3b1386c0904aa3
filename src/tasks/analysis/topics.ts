// The topics of a model, with their top words in each language.
import { loadBinding } from "../../core/binding.js";
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import { integer, type OptionTable, optIn, resolveOptions, toggle, withDefault } from "../../core/options.js";
import { getTopicAlignment, type TopicHeading } from "../../model/alignment.js";
import { getCoherence } from "../../model/coherence.js";
import { computeTopicTotals, type LanguageData, type ModelData } from "../../model/data.js";
import { selectTopWords } from "../../model/top-words.js";

/** The options of {@link Model.topics}. */
export interface TopicsOptions {
  /** The number of words to list in each language. Default 10. */
  top?: number;
  /** Lists only the words that occur in no parallel document. It requires a `blsa` model. */
  newWords?: boolean;
  /** Whether to add each topic's coherence, exclusivity and FREX words. Default `false`; the command adds them. */
  diagnostics?: boolean;
}

/** A word of a topic. */
export interface TopicWord {
  word: string;
  /** The word's probability in the topic. */
  probability: number;
  /** The number of its training tokens in this topic and language. It is an average, so it need not be an integer. */
  count: number;
}

/** The scores of a topic's 10 most probable words. A score is absent if the model holds no evidence for it. */
export interface TopicScores {
  /** Their mean NPMI in the training documents, from -1 to 1. It is near 0 if they occur together only by chance. */
  coherence?: number;
  /** stm's exclusivity, from 0 to 10, and usually above 9. It is lower if other topics use the same words. */
  exclusivity?: number;
}

/** The diagnostics of a topic in one language. */
export interface TopicDiagnostics extends TopicScores {
  /** The words that are both frequent in the topic and exclusive to it, by stm's FREX. Each has at least 3 tokens in it. */
  frex: TopicWord[];
}

/** A topic with its most probable words. Its scores are means of `diagnostics`, weighted by each language's tokens. */
export interface Topic extends TopicHeading, TopicScores {
  /** The topic's fraction of all training tokens. */
  share: number;
  /** By language code, the top words in descending order of their probability in the topic. */
  words: Record<string, TopicWord[]>;
  /** By language code, if the option `diagnostics` is set. */
  diagnostics?: Record<string, TopicDiagnostics>;
}

/** Counts are stored in single precision, so further digits are rounding error. */
const COUNT_SIGNIFICANT_DIGITS = 7;
const SCORE_DECIMALS = 4;

export const TOPICS_OPTIONS = {
  top: withDefault(10, integer("words to show for each language", 1)),
  newWords: optIn("of a blsa model: only the words that unlinked text brought"),
  diagnostics: toggle("show coherence, exclusivity and FREX words (default: on)"),
} satisfies OptionTable<TopicsOptions>;

export function getTopicHeading({ names, alignment, summary }: ModelData, topic: number): TopicHeading {
  const name = names?.[topic];
  return { topic, ...(name && { name }), ...getTopicAlignment(alignment, summary.aligned, topic) };
}

export function listTopics(model: ModelData, options: TopicsOptions): Topic[] {
  const { top, newWords, diagnostics } = resolveOptions(TOPICS_OPTIONS, options);
  if (newWords && !model.summary.blsa) {
    const problem = `Only a blsa model records its new words, and this model's method is ${model.summary.method}.`;
    throw createOptionError(`${problem} Train with ${formatOption("method", "blsa")}.`);
  }
  const topicCount = model.alpha.length;
  const languages = model.languages.map((language) => {
    const totals = computeTopicTotals(language, topicCount);
    const words = selectTopWords(language, topicCount, top, newWords ? language.isNew : undefined).map(
      (topWords, topic) => topWords.map(({ word, count }) => createTopicWord(language, word, count, totals[topic])),
    );
    const diagnosed = diagnostics ? computeDiagnostics(model, language, totals, top) : [];
    return { lang: language.rules.lang, totals, words, diagnosed };
  });
  const tokenCountsByTopic = model.alpha.map((_, topic) => languages.map(({ totals }) => totals[topic]));
  const totalTokenCount = sum(tokenCountsByTopic.map(sum));
  return tokenCountsByTopic.map((tokenCounts, topic) => {
    const scores = languages.map(({ diagnosed }) => diagnosed[topic]);
    return {
      ...getTopicHeading(model, topic),
      share: sum(tokenCounts) / totalTokenCount,
      ...(diagnostics && averageScores(scores, tokenCounts)),
      words: Object.fromEntries(languages.map(({ lang, words }) => [lang, words[topic]])),
      ...(diagnostics && {
        diagnostics: Object.fromEntries(languages.map(({ lang }, index) => [lang, scores[index]])),
      }),
    };
  });
}

/** `topicTotal` is the number of the language's tokens in the topic. */
function createTopicWord(
  { surfaceForms, beta }: LanguageData,
  word: number,
  count: number,
  topicTotal: number,
): TopicWord {
  return {
    word: surfaceForms[word],
    probability: (count + beta) / (topicTotal + surfaceForms.length * beta),
    count: Number(count.toPrecision(COUNT_SIGNIFICANT_DIGITS)),
  };
}

function computeDiagnostics(
  model: ModelData,
  language: LanguageData,
  totals: Float64Array,
  top: number,
): TopicDiagnostics[] {
  const coherence = getCoherence(model, language);
  return loadBinding()
    .computeFrex(language.counts, totals.length, language.beta, top)
    .map(({ exclusivity, words, counts }, topic) => ({
      ...createScores(coherence[topic] ?? undefined, exclusivity),
      frex: words.map((word, rank) => createTopicWord(language, word, counts[rank], totals[topic])),
    }));
}

/** Averages each score over the languages that have it. */
function averageScores(scores: TopicScores[], weights: number[]): TopicScores {
  const average = (name: keyof TopicScores) => {
    const totalWeight = sum(weights.filter((_, index) => scores[index][name] !== undefined));
    const weightedSum = sum(weights.map((weight, index) => weight * (scores[index][name] ?? 0)));
    return totalWeight > 0 ? weightedSum / totalWeight : undefined;
  };
  return createScores(average("coherence"), average("exclusivity"));
}

function createScores(coherence?: number, exclusivity?: number): TopicScores {
  return {
    ...(coherence !== undefined && { coherence: Number(coherence.toFixed(SCORE_DECIMALS)) }),
    ...(exclusivity !== undefined && { exclusivity: Number(exclusivity.toFixed(SCORE_DECIMALS)) }),
  };
}
