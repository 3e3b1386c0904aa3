// Text layout for charts. SVG does not wrap text, and Node cannot measure it, so widths are estimated from above.

export const FONT_SIZE = 12;
export const LINE_HEIGHT = 15;

/** The width of a character in ems, from the first pattern that matches it. They bound Arial and Noto Sans. */
const CHARACTER_WIDTHS: [pattern: RegExp, width: number][] = [
  [/[\p{Mn}\p{Cf}]/u, 0],
  [/[ \u00A0ijl.,:;'|!]/, 0.28],
  [/[frtI()[\]/-]/, 0.4],
  [/[mwMW@%…—жмфшщыюЖМФШЩЫЮæœÆŒ]/, 1],
  [/[\d\p{Script=Arabic}\p{Script=Hebrew}acekszvxy]/u, 0.58],
  [/\p{Lu}/u, 0.76],
  [/[\p{Ll}\p{ASCII}\p{Zs}\p{Script=Thai}\p{Script=Lao}]/u, 0.64],
  [/[\p{Extended_Pictographic}\p{Script=Tamil}\p{Script=Malayalam}\p{Script=Myanmar}]/u, 1.3],
];
/** The width of any other character, such as one of Chinese, Japanese or Korean. */
const DEFAULT_CHARACTER_WIDTH = 1;
/** Bold text is at most this many times as wide. */
export const BOLD_WIDTH_RATIO = 1.1;

const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;
const FIRST_STRONG_ISOLATE = "\u2068";
const POP_DIRECTIONAL_ISOLATE = "\u2069";
/** Characters that XML does not allow, other control characters, and those that override the direction of text. */
const UNSAFE_CHARACTERS = /[\p{Cc}\p{Cs}\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069]/gu;

/** No label shows more UTF-16 code units than this. */
const MAX_LABEL_LENGTH = 400;
/** An abbreviation keeps up to this many graphemes before an omitted prefix, and as many of the prefix's last word. */
const CONTEXT_LENGTH = 10;

const graphemeSegmenter = new Intl.Segmenter("en");
const characterWidths = new Map<string, number>();

/** Returns the estimated width of one line in pixels. */
export function measureText(text: string): number {
  let width = 0;
  for (const character of text) {
    if (!characterWidths.has(character)) {
      const match = CHARACTER_WIDTHS.find(([pattern]) => pattern.test(character));
      characterWidths.set(character, match?.[1] ?? DEFAULT_CHARACTER_WIDTH);
    }
    width += characterWidths.get(character) ?? 0;
  }
  return FONT_SIZE * width;
}

export function measureWidest(lines: string[]): number {
  return lines.reduce((width, line) => Math.max(width, measureText(line)), 0);
}

/** Returns a user's text as one line that is valid in XML. */
export function sanitizeLabel(text: string): string {
  return text.replace(/\s+/g, " ").trim().replace(UNSAFE_CHARACTERS, "\uFFFD");
}

/** Sanitizes a user's text for use within a sentence, whose other words right-to-left text must not reorder. */
export function embedLabel(text: string): string {
  const label = sanitizeLabel(text);
  return RIGHT_TO_LEFT.test(label) ? FIRST_STRONG_ISOLATE + label + POP_DIRECTIONAL_ISOLATE : label;
}

/** Gives `line` the direction of its first letter. The attribute `direction` would also reverse `text-anchor`. */
export function applyDirection(line: string): string {
  const firstLetter = /[\p{L}\u2068]/u.exec(line)?.[0] ?? "";
  return RIGHT_TO_LEFT.test(firstLetter) ? FIRST_STRONG_ISOLATE + line + POP_DIRECTIONAL_ISOLATE : line;
}

/** Breaks `text` into lines after spaces and separators, and within a word only if that is wider than `maxWidth`. */
export function wrapText(text: string, maxWidth: number): string[] {
  const fits = (line: string) => measureText(line.trimEnd()) <= maxWidth;
  const pieces = text
    .split(/(?<= |[\p{L}\d][_/]|\p{L}-)/u)
    .flatMap((word) => (fits(word) ? word : splitGraphemes(word)));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) === "" || fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trim());
}

/** Returns the lines of each of `labels`, which are abbreviated as needed so that no two look the same. */
export function layOutLabels(labels: string[], maxWidth: number, maxLineCount: number): string[][] {
  const fits = (label: string) => wrapText(label, maxWidth).length <= maxLineCount;
  return abbreviateLabels(labels, fits).map((label) => wrapText(label, maxWidth));
}

/** Shortens each of `labels` until it `fits`. Labels with a long common prefix keep the part where they differ. */
export function abbreviateLabels(labels: string[], fits: (label: string) => boolean): string[] {
  const abbreviations = labels.map((label) => truncateLabel(label, fits));
  const listCollisions = () =>
    [...new Set(abbreviations)]
      .map((text) => [...abbreviations.keys()].filter((index) => abbreviations[index] === text))
      .filter((indices) => indices.length > 1);
  // The second pass separates the labels that share a longer prefix than the rest of their collision.
  for (let pass = 0; pass < 2; pass++) {
    for (const indices of listCollisions()) {
      const shortened = omitCommonPrefix(indices.map((index) => labels[index]));
      for (const [rank, index] of indices.entries()) abbreviations[index] = truncateLabel(shortened[rank], fits);
    }
  }
  for (const index of listCollisions().flat()) {
    abbreviations[index] = truncateLabel(`[${index + 1}] ${abbreviations[index]}`, fits);
  }
  return abbreviations;
}

function truncateLabel(label: string, fits: (label: string) => boolean): string {
  if (label.length <= MAX_LABEL_LENGTH && fits(label)) return label;
  const graphemes = splitGraphemes(label.slice(0, MAX_LABEL_LENGTH));
  const truncate = (length: number) =>
    `${graphemes
      .slice(0, length)
      .join("")
      .replace(/[ ,]+$/, "")}…`;
  let [low, high] = [0, graphemes.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(truncate(middle))) low = middle;
    else high = middle - 1;
  }
  return truncate(low);
}

function omitCommonPrefix(labels: string[]): string[] {
  const graphemeLists = labels.map(splitGraphemes);
  const [first] = graphemeLists;
  const mismatch = first.findIndex((grapheme, index) => graphemeLists.some((other) => other[index] !== grapheme));
  const prefixLength = mismatch < 0 ? first.length : mismatch;
  const wordStart = first.slice(0, prefixLength).findLastIndex((grapheme) => /[\s\p{P}]/u.test(grapheme)) + 1;
  const start = Math.max(wordStart, prefixLength - CONTEXT_LENGTH);
  if (start <= CONTEXT_LENGTH) return labels;
  const head = first.slice(0, CONTEXT_LENGTH).join("").trimEnd();
  return graphemeLists.map((graphemes) => `${head}… ${graphemes.slice(start).join("")}`);
}

function splitGraphemes(text: string): string[] {
  return Array.from(graphemeSegmenter.segment(text), ({ segment }) => segment);
}
