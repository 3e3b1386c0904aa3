import { join } from "node:path";
import { expect, test } from "vitest";
import { readSeedWords } from "../../../lib/index.js";
import { createTempDirectory } from "../../support/files.ts";

const readCodebook = (name, text) => readSeedWords(join(createTempDirectory({ [name]: text }), name));

test.each([
  ["codebook.txt", "# Ours\r\nMoney: bank, interest rate\r\n\r\nSport：球员、教练\r\n"],
  ["codebook.csv", '\uFEFFCodebook\r\nTopic;Seed words\r\nMoney;bank, interest rate\r\nSport;"球员; 教练"\r\n'],
  ["codebook.jsonl", '{"name":"Money","words":["bank","interest rate"]}\n{"name":"Sport","words":"球员,教练"}\n'],
])("%s gives the same topics as the other formats", async (name, text) => {
  expect(await readCodebook(name, text)).toEqual([
    { name: "Money", words: ["bank", "interest rate"] },
    { name: "Sport", words: ["球员", "教练"] },
  ]);
});

test("a line without words is rejected with its location", async () => {
  await expect(readCodebook("bad.txt", "Money: bank\nSport\n")).rejects.toThrow(/bad.txt:2: expected a line like/);
});
