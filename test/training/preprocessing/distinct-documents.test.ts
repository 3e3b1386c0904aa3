import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { selectDistinctDocuments } from "../../../lib/training/preprocessing/distinct-documents.js";

/** Takes `[id, text]` pairs for each language, and returns the pairs that are kept. */
function selectTexts(...languages) {
  const inputs = languages.map((documents) => ({
    documentCount: documents.length,
    documentIndexById: new Map(documents.map(([id], index) => [id, index])),
    representatives: Int32Array.from(documents, ([, text]) => documents.findIndex((other) => other[1] === text)),
  }));
  return selectDistinctDocuments(inputs, true).map(({ kept, rows, indexById }, language) => {
    const texts = Array.from(kept, (document) => languages[language][document][1]);
    expect(Array.from(rows, (row) => texts[row])).toEqual(languages[language].map(([, text]) => text));
    expect(indexById.size).toBe(kept.length);
    return Array.from(indexById, ([id, row]) => [id, texts[row]]);
  });
}

const numberTexts = (...texts) => texts.map((text, index) => [String(index), text]);

test("a pair of duplicates counts once", () => {
  expect(selectTexts(numberTexts("a", "a"), numberTexts("A", "A"))).toEqual([[["0", "a"]], [["0", "A"]]]);
});

test("copies that are translated into different languages become one tuple", () => {
  const selected = selectTexts(numberTexts("a", "a"), [["0", "de"]], [["1", "fr"]]);
  expect(selected).toEqual([[["0", "a"]], [["0", "de"]], [["0", "fr"]]]);
});

test("a text is kept for each of two translations, but not for each of many", () => {
  const languages = [numberTexts("a", "a"), numberTexts("A", "B")];
  expect(selectTexts(...languages)).toEqual(languages);
  const [notices, stories] = selectTexts(numberTexts(..."aaaaaaaa"), numberTexts(..."ABCDEFGH"));
  expect([notices.length, stories.length]).toEqual([3, 8]);
});

test("random copies of tuples leave each text once, and linked to its translations", () => {
  const random = seedrandom("tuples");
  for (let trial = 0; trial < 200; trial++) {
    const tuples = numberTexts(...Array.from({ length: 12 }, () => Math.floor(5 * random())));
    const languages = Array.from({ length: 4 }, () => tuples.filter(() => random() < 0.5));
    const selected = selectTexts(...languages);
    const listLinkedTexts = (first, second) =>
      new Set(
        first.flatMap(([id, text]) => second.filter(([other]) => other === id).map((other) => `${text} ${other[1]}`)),
      );
    for (const [first, documents] of languages.entries()) {
      expect(selected[first].length).toBe(new Set(documents.map(([, text]) => text)).size);
      for (let second = 0; second < first; second++) {
        const links = listLinkedTexts(selected[first], selected[second]);
        expect(listLinkedTexts(documents, languages[second]).isSubsetOf(links)).toBe(true);
        for (const link of links) expect(link).toMatch(/^(\d) \1$/);
      }
    }
  }
});
