import { loadBinding } from "../core/binding.js";

/** Returns `text` as the tokenizer sees it: without HTML tags, and with its entities decoded. */
export function stripMarkup(text: string): string {
  return /[<&]/.test(text) ? loadBinding().stripMarkup(text) : text;
}
