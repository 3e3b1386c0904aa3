// Documents for the theme model, with metadata of every type.
import seedrandom from "seedrandom";
import { range } from "./oracle.ts";

/** Returns English speeches by 14 speakers of unequal output. The party `right` uses theme 0 more than the others. */
export function generateSpeeches(count = 150, seed = "speeches") {
  const random = seedrandom(seed);
  const sampleInteger = (limit) => Math.floor(limit * random());
  return range(count).map((index) => {
    const speaker = Math.floor(14 * random() ** 1.5);
    const party = ["green", "left", "right"][speaker % 3];
    const sampleTheme = () => (party === "right" && random() < 0.3 ? 0 : sampleInteger(4));
    return {
      id: `s${index}`,
      lang: "en",
      tokens: range(10 + sampleInteger(30)).map(() => `en${sampleTheme()}_${sampleInteger(10)}`),
      speaker: `speaker ${speaker}`,
      party,
      year: 2010 + sampleInteger(10),
      age: 30 + 40 * random(),
      isMinister: random() < 0.4,
      date: new Date(Date.UTC(2024, 0, 1 + sampleInteger(700))).toISOString().slice(0, 10),
    };
  });
}
