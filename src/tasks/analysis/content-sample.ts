// A bounded sample of the text of a stream of documents. The input can be read only once, and whether translations have
// to be mined from it is known only at its end.
import type { Document } from "../../input/corpus/document.js";

export type Content = Pick<Document, "text" | "tokens">;

/** These limits bound the time and the memory of mining for each language, whatever the size of the input. */
const MAX_SAMPLE_SIZE = 1024;
const MAX_CHARACTERS = 2000;
const MAX_TOKENS = 300;

/**
 * Sets `content` on every `stride`-th item, and doubles `stride` whenever the sample is full. Unlike random samples,
 * those of two files of translations in the same order contain the same documents.
 */
export class ContentSampler {
  #sample: { content?: Content }[] = [];
  #itemCount = 0;
  #stride = 1;

  add(item: { content?: Content }, { text, tokens }: Document): void {
    if (this.#itemCount++ % this.#stride !== 0) return;
    if (this.#sample.length === MAX_SAMPLE_SIZE) {
      for (let index = 1; index < MAX_SAMPLE_SIZE; index += 2) this.#sample[index].content = undefined;
      this.#sample = this.#sample.filter(({ content }) => content);
      this.#stride *= 2;
    }
    // A slice of a string keeps the whole string alive, and a clone does not.
    item.content = tokens
      ? { tokens: tokens.slice(0, MAX_TOKENS) }
      : { text: structuredClone(text?.slice(0, MAX_CHARACTERS)) };
    this.#sample.push(item);
  }
}
