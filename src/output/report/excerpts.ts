// The text that a report quotes from a document: its excerpt, its id and its caption.
import { createHash } from "node:crypto";
import { loadBinding } from "../../core/binding.js";
import type { Document } from "../../input/corpus/document.js";
import { stripMarkup } from "../../input/markup.js";

/** Lengths are in UTF-8 bytes, which gives a similar amount of content in every script. */
export const MAX_EXCERPT_BYTES = { typical: 800, translation: 360, map: 150 };
/** Enough characters to fill an excerpt after long URLs have been masked. */
const MAX_MASKED_LENGTH = 2000;
/** The end of a longer text may be part of an address, which the mask would not recognize. */
const TRAILING_ADDRESS_PART = /[!-~]+$/;
const MAX_ID_LENGTH = 200;
/** The number of characters that are kept at each end of a longer id. */
const ID_END_LENGTH = 80;
const ID_HASH_LENGTH = 8;
const SENTENCE_TERMINATOR = /\p{Term}/u;
/** Any whitespace except a single space, which is the common case and needs no replacement. */
const IRREGULAR_WHITESPACE = /\s{2,}|[^\S ]/g;
/** The partial word or the partial UTF-8 sequence that truncation leaves. */
const TRUNCATED_SUFFIX = /( \S{0,15}|\uFFFD+)$/;

/** Returns the start of the document's plain text, with its URLs, e-mail addresses and mentions masked. */
export function createExcerpt({ text, tokens = [] }: Document): string {
  const maxBytes = MAX_EXCERPT_BYTES.typical;
  const plainText = (text === undefined ? tokens.slice(0, maxBytes).join(" ") : stripMarkup(text)).trimStart();
  const maskedText = loadBinding().maskAddresses(plainText.slice(0, MAX_MASKED_LENGTH));
  const excerpt = truncateText(maskedText, maxBytes);
  const reachesCut = plainText.length > MAX_MASKED_LENGTH && !excerpt.endsWith("…");
  return reachesCut ? `${excerpt.replace(TRAILING_ADDRESS_PART, "")}…` : excerpt;
}

/**
 * Returns `text` on one line, truncated to `maxBytes` and an ellipsis. A line that does not end a sentence, such as a
 * title, is followed by a middle dot. The result is always a copy: a slice would keep all of `text` in memory.
 */
export function truncateText(text: string, maxBytes: number): string {
  const prefix = text
    .trimStart()
    .slice(0, 2 * maxBytes)
    .trimEnd();
  const getSeparator = (whitespace: string, index: number) =>
    whitespace.includes("\n") && !SENTENCE_TERMINATOR.test(prefix[index - 1]) ? " · " : " ";
  const bytes = Buffer.from(prefix.replace(IRREGULAR_WHITESPACE, getSeparator));
  if (bytes.length <= maxBytes) return bytes.toString();
  return `${bytes.toString("utf8", 0, maxBytes).replace(TRUNCATED_SUFFIX, "")}…`;
}

/** Replaces the middle of an id of over `MAX_ID_LENGTH` characters by a hash, so that distinct ids stay distinct. */
export function abbreviateId(id: string): string {
  const characters = [...id];
  if (characters.length <= MAX_ID_LENGTH) return id;
  const hash = createHash("sha256").update(id).digest("hex").slice(0, ID_HASH_LENGTH);
  return characters.toSpliced(ID_END_LENGTH, characters.length - 2 * ID_END_LENGTH, `…${hash}…`).join("");
}
