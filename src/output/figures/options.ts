// The options of figures. This module does not import the plotting libraries, because `--help` loads it.
import { createOptionError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import { integer, listOf, type OptionTable, text, withDefault } from "../../core/options.js";

/** The number of topics that a figure has unless the user selects them. */
export const DEFAULT_TOPIC_COUNT = 20;

/** The options that select the content and the size of a figure. */
export interface DrawingOptions {
  /** The numbers of the topics to draw, in order. Default: all, or the 20 largest. */
  topics?: readonly number[];
  /** A heading above the figure. Default: none. */
  title?: string;
  /** The width in pixels, at 96 to the inch. Default 672, which is 7 inches. */
  width?: number;
}

const TOPIC_NUMBER = integer("a topic", 0);

export const DRAWING_OPTIONS = {
  topics: {
    ...listOf(
      `the topics to draw, in order, like 7,0-3 (default: up to ${DEFAULT_TOPIC_COUNT}, by size)`,
      TOPIC_NUMBER,
    ),
    parseFlag: (list: string) => list.split(",").flatMap(parseTopicRange),
  },
  title: text("a heading above the figure", "text"),
  width: withDefault(672, integer("the figure's width in pixels, at 96 to the inch", 320, 4000)),
} satisfies OptionTable<DrawingOptions>;

/** Returns the numbers of a range such as `0-3`, or else the one value of `text`. */
function parseTopicRange(text: string): unknown {
  const [, first, last] = /^\s*(\d{1,5})-(\d{1,5})\s*$/.exec(text)?.map(Number) ?? [];
  if (!(first <= last)) return TOPIC_NUMBER.parseFlag?.(text);
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

export function isFigurePath(path: string): boolean {
  return /\.svg$/i.test(path);
}

export function checkFigurePath(path: string): void {
  if (typeof path === "string" && isFigurePath(path)) return;
  throw createOptionError(`Cannot write a figure to ${formatValue(path)}. End its name in .svg.`);
}

/** Throws if one of `requestedTopics` is not among `availableTopics`, which are in ascending order. */
export function checkRequestedTopics(requestedTopics: readonly number[] = [], availableTopics: number[]): void {
  const unknownTopic = requestedTopics.find((topic) => !availableTopics.includes(topic));
  if (unknownTopic === undefined) return;
  const isRange = availableTopics.at(-1) === availableTopics.length - 1;
  const expected = isRange ? `a number from 0 to ${availableTopics.at(-1)}` : `one of ${availableTopics.join(", ")}`;
  throw createOptionError(`The option ${formatOption("topics")} has topic ${unknownTopic}, expected ${expected}.`);
}
