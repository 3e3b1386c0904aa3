import { expect, test } from "vitest";
import { buildProfile } from "../../lib/evaluation/profile.js";
import { tokenizeSubsets } from "../../lib/evaluation/subset.js";
import { createIdentityRules } from "../../lib/model/text-rules.js";

test("corpus entropy is 0 for one document, log m for m equal frequencies, and absent for no document", async () => {
  const documents = ["abcc", "bbcddddd", "bddd", ""].map((tokens) => ({ lang: "en", tokens: [...tokens] }));
  const words = [..."abcde"];
  const rules = createIdentityRules({ lang: "en", pretokenized: true });
  const language = { rules, words, surfaceForms: words, topWords: [[0, 1, 2, 4]] };
  const profile = await buildProfile([language], await tokenizeSubsets(documents, {}), {});
  const [a, b, c, e] = profile.en[0].map(({ entropy }) => entropy);
  expect(a).toBeCloseTo(0, 12);
  expect(b).toBeCloseTo(Math.log(3), 12);
  expect(c).toBeCloseTo(-0.8 * Math.log(0.8) - 0.2 * Math.log(0.2), 12);
  expect(e).toBeUndefined();
});
