import { expect, test } from "vitest";
import { readDictionary } from "../../../../lib/index.js";
import { writeTempFile } from "../../../support/reading.ts";

test.each([
  '"","V1","V2","V3"\n"1","oak","Eiche",0.5\n"2","elm","Ulme",1\n',
  ",0,1,2\n0,oak,Eiche,0.5\n1,elm,Ulme,1\n",
  "0,oak,Eiche,0.5\n1,elm,Ulme,1\n",
  "Nr,en,de,weight\n1,oak,Eiche,0.5\n2,elm,Ulme,1\n",
])("ignores the row numbers of %j", async (csv) => {
  const dictionaries = await readDictionary(writeTempFile("en-de.csv", csv));
  const expectedPairs = [
    ["oak", "Eiche", 0.5],
    ["elm", "Ulme", 1],
  ];
  expect(dictionaries.map(({ pairs }) => pairs)).toEqual([expectedPairs]);
});

test("rejects an entry that expands to more pairs than the limit", async () => {
  const synonyms = Array.from({ length: 101 }, (_, index) => `w${index}`).join(";");
  await expect(readDictionary(writeTempFile("en-de.tsv", `${synonyms}\t${synonyms}`))).rejects.toThrow(
    /en-de.tsv:1: over 10,000 word pairs/,
  );
});
