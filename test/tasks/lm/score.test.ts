import { beforeAll, describe, expect, test } from "vitest";
import { loadArpaContent } from "../../support/arpa.ts";

describe("a uniform model of ten words without <unk>", () => {
  let lm;
  beforeAll(async () => {
    const entries = ["</s>", ..."abcdefghi"].map((word) => `-1\t${word}\n`).join("");
    lm = await loadArpaContent(`\\data\\\nngram 1=11\n\\1-grams:\n-99\t<s>\n${entries}\\end\\\n`);
  });

  test("has a perplexity of 10", async () => {
    expect((await lm.score(["a b c", "", "i"])).perplexity).toBeCloseTo(10, 9);
  });

  test("omits the overall perplexity if a word is unknown", async () => {
    const expected = { perplexityWithoutUnknown: expect.closeTo(10, 9), sentences: 1, tokens: 3, unknown: 1 };
    expect(await lm.score(["a z"])).toEqual(expected);
  });

  test("rejects empty input, a bare string and reserved tokens", async () => {
    await expect(lm.score([])).rejects.toMatchObject({ code: "NO_WORDS" });
    await expect(lm.score("a b")).rejects.toMatchObject({ code: "BAD_INPUT" });
    await expect(lm.score(["a", "a </s>"])).rejects.toThrow(/Document 2: the text contains the reserved token "<\/s>"/);
  });
});
