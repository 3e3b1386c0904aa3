// How well each topic is aligned across languages, and the marks that outputs show for it.
import { mean } from "../core/math/statistics.js";

/** The fields that identify a topic in every output. */
export interface TopicHeading {
  /** The topic's index, from 0. It is the same in every output. */
  topic: number;
  /** The name from a codebook of seed words, or from {@link Model.named}. */
  name?: string;
  /**
   * A score from 0 to 1: the correlation of the topic's proportion around words and around their translations or, in a
   * model without word pairs, over linked documents.
   */
  alignment?: number;
  /**
   * Present if the topic cannot be compared across the languages: `one-language` if it is absent from all but one, and
   * otherwise `weak`.
   */
  mark?: "weak" | "one-language";
  /** By language code, why the topic cannot be compared with the other languages. It implies a `mark`. */
  languageMarks?: Record<string, LanguageMark>;
}

/**
 * - `absent`: the language's own documents do not support the topic.
 * - `mismatched`: they support a different theme.
 */
export type LanguageMark = "absent" | "mismatched";

/** The statistics that `alignment-scores.ts` computes after training. Each array has an item for each topic. */
export interface Alignment {
  /** Each language's scores against its partner languages. A language without evidence is absent. */
  scores: Record<string, LanguageScores>;
  /** Each language's mean topic proportions. */
  shares: Record<string, number[]>;
}

export interface LanguageScores {
  from: "links" | "lexicon";
  values: number[];
  /** The lowest score of a topic that is aligned. */
  threshold: number;
}

/** A topic is absent from a language if its proportion in another is this many times larger. */
const ABSENCE_RATIO = 5;

/**
 * Returns the fields of a topic's heading that apply to it, and omits the others. Languages are compared only within
 * each of `alignedGroups`, because a topic index has an unrelated meaning in another group.
 */
export function getTopicAlignment(
  alignment: Alignment | undefined,
  alignedGroups: string[][],
  topic: number,
): Pick<TopicHeading, "alignment" | "mark" | "languageMarks"> {
  if (!alignment) return {};
  const scores = Object.values(alignment.scores).map(({ values }) => values[topic]);
  const score = scores.length > 0 && { alignment: Number(mean(scores).toFixed(3)) };
  const languageMarks = Object.fromEntries(
    alignedGroups.flatMap((group) => listLanguageMarks(alignment, group, topic)),
  );
  const marks = Object.values(languageMarks);
  if (marks.length === 0) return { ...score };
  const absenceCount = marks.filter((mark) => mark === "absent").length;
  const isInOneLanguage = absenceCount === Object.keys(alignment.shares).length - 1;
  return { ...score, mark: isInOneLanguage ? "one-language" : "weak", languageMarks };
}

function listLanguageMarks({ scores, shares }: Alignment, group: string[], topic: number): [string, LanguageMark][] {
  const codes = Object.keys(shares).filter((code) => group.includes(code));
  const largestShare = Math.max(...codes.map((code) => shares[code][topic]));
  const absent = codes.filter((code) => ABSENCE_RATIO * shares[code][topic] < largestShare);
  const present = codes.filter((code) => !absent.includes(code));
  // The only language that has a topic has nothing to disagree with.
  const mismatched = present.filter(
    (code) => present.length > 1 && Object.hasOwn(scores, code) && scores[code].values[topic] < scores[code].threshold,
  );
  return [...absent, ...mismatched].map((code) => [code, absent.includes(code) ? "absent" : "mismatched"]);
}
