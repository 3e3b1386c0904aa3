import { expect, test } from "vitest";
import { generateSpeeches } from "../../support/speeches.ts";
import { trainThemeModel } from "../../support/theme-model.ts";

const { model } = await trainThemeModel();
const speeches = generateSpeeches().map((speech) => ({ ...speech, party: `${speech.party} party/list` }));
const VARIANTS = [
  (text) => text.toUpperCase(),
  (text) => text.replace(" ", "  "),
  (text) => text.replace(" ", "\u00A0"),
  (text) => `${text.replace("/", " / ")}\u200B`,
];
const inconsistent = speeches.map((speech, index) => {
  const format = VARIANTS[index % 10] ?? String;
  const { party, speaker, isMinister, year } = speech;
  const fields = { party: format(party), speaker: format(speaker), isMinister: format(String(isMinister)) };
  return { ...speech, ...fields, year: index % 10 === 0 ? year.toFixed(1) : year };
});

test("variants of a level are one term and one cluster, named by the most frequent", async () => {
  const options = { covariates: "party,isMinister,factor(year)", cluster: "speaker" };
  expect(await model.effects(inconsistent, { ...options, reference: "party=Left Party/List" })).toEqual(
    await model.effects(speeches, { ...options, reference: "party=left party/list" }),
  );
});

test("variants of a level are one group", async () => {
  const options = { by: ["party", "isMinister"], cluster: "speaker" };
  expect(await model.prevalence(inconsistent, options)).toEqual(await model.prevalence(speeches, options));
});

test("a marker of a missing value is neither a term nor a cluster", async () => {
  const gaps = [{ party: "N/A" }, { party: "NULL" }, { speaker: "NA" }, { speaker: "n/a" }, { party: "none" }];
  const documents = speeches.map((speech, index) => ({ ...speech, ...gaps[index] }));
  const result = await model.effects(documents, { covariates: "party", cluster: "speaker" });
  expect(result).toMatchObject({ documents: 146, clusters: 14, leftOut: { blank: 4 } });
  expect(result.terms.map(({ term }) => term)).toContain("party=none");
});
