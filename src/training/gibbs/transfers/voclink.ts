// VOCLINK: the topic counts of a word's translations are added to its own.
import { hasWordPairs } from "../../supervision/language-pair.js";
import { selectConfidentPairs } from "../../supervision/word-pairs.js";
import type { SamplerInput, TransferContext } from "./transfer.js";

export function addWordPairs({ transfers }: SamplerInput, { languages, languagePairs }: TransferContext): void {
  transfers.wordPairs = languagePairs.filter(hasWordPairs).flatMap((languagePair) => {
    const { first, second } = languagePair;
    const pairs = selectConfidentPairs(languagePair, languages[first], languages[second]);
    return pairs.values.length > 0 ? { first, second, pairs } : [];
  });
}
