import { expect, test } from "vitest";
import { readDocuments } from "../support/reading.ts";

test("splits a cell of tokens at spaces", async () => {
  expect(await readDocuments({ "en.csv": "tokens,id\nNew_York is,7\n" })).toEqual([
    { id: "7", lang: "en", tokens: ["New_York", "is"] },
  ]);
});

test("reads missing values and integers as R and pandas write them", async () => {
  const csv = "id,lang,title,body,label,region\n1e+05,NA,NA,rain,NA,NA\n7.0,nan,nan,sun,2.0,EU\n";
  expect(await readDocuments({ "de.csv": csv }, { textColumns: ["title", "body"] })).toEqual([
    { id: "100000", lang: "de", text: "rain", labels: [], metadata: { region: "NA" } },
    { id: "7", lang: "nan", text: "sun", labels: ["2"], metadata: { region: "EU" } },
  ]);
});

test.each(["1.23457E+17", "1.2345678901234568e+18"])("rejects the rounded id %s", async (id) => {
  await expect(readDocuments({ "en.csv": `id,text\n${id},a` })).rejects.toThrow(/has rounded this id/);
});
