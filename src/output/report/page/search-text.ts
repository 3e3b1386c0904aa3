// The normalization of words and queries for search.

/** Scripts whose words are not separated by spaces, and Hangul, whose particles are attached. */
const UNSPACED_SCRIPT =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/u;
/** Optional signs: zero-width characters, Arabic and Hebrew vowel points, tatweel, and stress in Cyrillic. */
const OPTIONAL_SIGNS =
  /\p{Cf}|\u0640|[\u064b-\u0652\u0670]|[\u0591-\u05bd\u05bf\u05c1\u05c2]|(?<=\p{sc=Cyrl})[\u0300\u0301]|(?<=i)\u0307/gu;
/**
 * The decomposed marks that writers often omit: Latin and Greek accents, the dots of ё, and the hamza of alef. Other
 * marks make another letter, as in й, ї, が and the vowel signs of Indic scripts.
 */
const OMISSIBLE_MARKS = /(?<=[\p{sc=Latn}\p{sc=Grek}])\p{M}+|(?<=е)\u0308|(?<=ا)[\u0653-\u0655]/gu;
/** Letters that have no decomposition, with their usual substitutes. */
const SUBSTITUTES: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  ی: "ي",
  ى: "ي",
  ک: "ك",
  ة: "ه",
};
const SUBSTITUTED_LETTERS = new RegExp(`[${Object.keys(SUBSTITUTES).join("")}]`, "gu");
const SEPARATORS = /[^\p{L}\p{M}\p{N}]+/gu;

/** Returns `text` in lower case and without optional signs, with one space for each run of other non-letters. */
export function normalizeText(text: string): string {
  const letters = text.normalize("NFKC").toLowerCase().replace(OPTIONAL_SIGNS, "");
  // A word of symbols, such as an emoji, is kept.
  return letters.replace(SEPARATORS, " ").trim() || letters.trim();
}

/** Returns normalized `text` as it is typed on a keyboard that lacks its accents. */
export function foldAccents(text: string): string {
  return text
    .normalize("NFD")
    .replace(OMISSIBLE_MARKS, "")
    .normalize()
    .replace(SUBSTITUTED_LETTERS, (letter) => SUBSTITUTES[letter]);
}

export function isUnspaced(text: string): boolean {
  return UNSPACED_SCRIPT.test(text);
}
