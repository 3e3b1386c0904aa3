// Topic search, on a hand-written vocabulary. The page's modules are not in lib/, so this imports their source.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { TopicSearch } from "../../../../src/output/report/page/search.ts";

/** By language, in descending order of frequency: a surface form, its stem, and topics with their percentages. */
const VOCABULARY = {
  en: [
    ["war", "", 1, 90, 2, 10],
    ["rate", "", 3, 55, 4, 45],
    ["interest", "", 5, 60, 4, 40],
    ["cities", "citi", 6, 100],
    ["green", "", 7, 70, 8, 30],
    ["tea", "", 9, 100],
    ["green tea", "green tea", 8, 100],
    ["theatre", "theatr", 10, 100],
    ["warsaw", "", 11, 100],
    ["care", "", 12, 100],
    ["g20", "", 13, 100],
  ],
  ru: [
    ["воины", "воин", 14, 100],
    ["войны", "войн", 1, 100],
    ["ёлка", "елк", 15, 100],
  ],
  es: [
    ["ano", "", 16, 100],
    ["año", "", 17, 100],
    ["inflación", "inflacion", 4, 100],
  ],
  fr: [["thé", "the", 9, 100]],
  de: [["straße", "strass", 6, 100]],
  ja: [
    ["組", "", 18, 60, 19, 40],
    ["新選", "", 20, 55, 19, 45],
    ["からす", "", 21, 100],
    ["がらす", "", 22, 100],
    ["京都府", "京都 府", 23, 100],
  ],
  ko: [
    ["각국", "", 24, 100],
    ["경제", "", 4, 100],
  ],
  ar: [["حرب", "", 1, 100]],
  hi: [
    ["कम", "", 25, 100],
    ["काम", "", 26, 100],
  ],
  el: [["πόλεμος", "πολεμ", 1, 100]],
};
const NAMES = { 27: "General Election", 28: "Software", 29: "经济政策" };

const topicSearch = new TopicSearch({
  languages: Object.entries(VOCABULARY).map(([code, searchEntries]) => ({ code, searchEntries })),
  topics: Array.from({ length: 30 }, (_, topic) => ({ topic, name: NAMES[topic] })),
});
const findTopics = (query) => [...topicSearch.search(query).hitsByTopic.keys()];

test.each([
  ["several words", "interest rates", [4]],
  ["words with stop words and punctuation", 'the "rate" of interest?', [4]],
  ["an incomplete last word", "rate inter", [4]],
  ["words of two languages", "interest inflación", [4]],
  ["a phrase", "Green-Tea", [8]],
  ["an inflected phrase", "green teas", [8]],
  ["a compound that the segmenter splits", "新選組", [19]],
  ["a compound that is a phrase", "京都府", [23]],
  ["part of a compound", "都府", [23]],
  ["a Korean word with a particle", "경제를", [4]],
  ["no Hangul syllable by its first letters", "가", []],
  ["й and not и", "война", [1]],
  ["и and not й", "воинами", [14]],
  ["a decomposed й with a stress mark", "вои\u0306на\u0301", [1]],
  ["е for ё", "елка", [15]],
  ["ñ and not n", "años", [17]],
  ["n before ñ", "ano", [16]],
  ["a word without its accent", "inflacion", [4]],
  ["ss for ß", "STRASSE", [6]],
  ["a voiced kana", "がらす", [22]],
  ["an unvoiced kana", "から", [21]],
  ["a Devanagari vowel sign", "काम", [26]],
  ["Arabic with proclitics and vowel points", "وَالحَرْب", [1]],
  ["an inflected Greek word whose accent moves", "πολέμου", [1]],
  ["a stem whose last vowel alternates", "city", [6]],
  ["no word whose last consonant differs", "card", []],
  ["a topic number", "24", [24]],
  ["a topic number with its label", "Topic #0", [0]],
  ["no topic for a number out of range", "30", []],
  ["a word with digits", "Ｇ２０", [13]],
  ["a name, in any order and inflected", "elections general", [27]],
  ["part of a Chinese name", "政策", [29]],
  ["no name by its middle", "war", [1, 2]],
])("finds %s", (_, query, expected) => {
  expect(findTopics(query)).toEqual(expected);
});

test("a frequent word that the query inflects ranks above a rare one that it starts", () => {
  expect(findTopics("wars")).toEqual([1, 11, 2]);
});

test("reports ignored terms, and whether any topic has all the others", () => {
  expect(topicSearch.search("the rate of interest")).toMatchObject({ unknownTerms: ["the", "of"], isPartial: false });
  expect(topicSearch.search("tea theatre")).toMatchObject({ unknownTerms: [], isPartial: true });
  expect(findTopics("tea theatre")).toEqual([9, 10]);
});

test("any text is a valid query, and its normalization form does not matter", () => {
  const property = fc.property(fc.string({ unit: "grapheme", maxLength: 6 }), (text) => {
    const query = `${text} войны`;
    expect(findTopics(query.normalize("NFD"))).toEqual(findTopics(query.normalize("NFC")));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
