// Converts Burmese text from Zawgyi, a widely used font encoding that reassigns and reorders Unicode's code points.
import { createRequire } from "node:module";

interface ZawgyiTools {
  detector: { getZawgyiProbability(text: string): number };
  converter: { zawgyiToUnicode(text: string): string };
}

interface ZawgyiModule {
  ZawgyiDetector: new () => ZawgyiTools["detector"];
  ZawgyiConverter: new () => ZawgyiTools["converter"];
}

/**
 * Matches what Burmese in Unicode never contains: Zawgyi's own glyphs, a vowel or medial before its consonant, and a
 * stacking sign without a consonant after it. The detector alone misclassifies one short Unicode word in 25.
 */
const ZAWGYI_SEQUENCE =
  /[\u1033\u1034\u105A\u1060-\u1097]|(?<![\u1000-\u1021\u103A-\u103F])[\u1031\u103B]|\u1039(?![\u1000-\u1021])/;
/** Matches up to 300 characters, ending at a space if possible. The converter is quadratic in its input's length. */
const CONVERSION_CHUNK = /.{1,300}(?= |$)|.{1,300}/gs;
const HIGH_PROBABILITY = 0.95;
const LOW_PROBABILITY = 0.05;

let tools: ZawgyiTools | undefined;

function createTools({ ZawgyiDetector, ZawgyiConverter }: ZawgyiModule): ZawgyiTools {
  return { detector: new ZawgyiDetector(), converter: new ZawgyiConverter() };
}

/**
 * Converts the Zawgyi lines of `text` to Unicode, if `lang` is Burmese. Each line is classified separately, because a
 * document may quote the other encoding. An ambiguous line takes the encoding of the whole text.
 */
export function convertZawgyiText(text: string, lang: string): string {
  if (lang !== "my" || !ZAWGYI_SEQUENCE.test(text)) return text;
  const require = createRequire(import.meta.url);
  tools ??= createTools(require("myanmar-tools"));
  const { detector, converter } = tools;
  const isMostlyZawgyi = detector.getZawgyiProbability(text) > HIGH_PROBABILITY;
  return text.replace(/[^\r\n]+/g, (line) => {
    const isZawgyi = isMostlyZawgyi
      ? detector.getZawgyiProbability(line) > LOW_PROBABILITY
      : ZAWGYI_SEQUENCE.test(line) && detector.getZawgyiProbability(line) > HIGH_PROBABILITY;
    return isZawgyi ? line.replace(CONVERSION_CHUNK, (chunk) => converter.zawgyiToUnicode(chunk)) : line;
  });
}

/** Converts `words` as the lines of one text, because a single word is too short to classify. */
export function convertZawgyiWords(words: string[], lang: string | undefined): string[] {
  if (lang !== "my" || words.length === 0) return words;
  return convertZawgyiText(words.map((word) => word.replace(/[\r\n]/g, " ")).join("\n"), lang).split("\n");
}
