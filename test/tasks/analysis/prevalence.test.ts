import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { argmax, generateCorpus, sum } from "../../support/corpora.ts";
import { range } from "../../support/oracle.ts";
import { createDocument, trainThemeModel } from "../../support/theme-model.ts";

const { model, topicByTheme } = await trainThemeModel();

/** The true theme proportions of two outlets. They agree only on theme 1. */
const THEME_PROPORTIONS = [
  [0.55, 0.25, 0.15, 0.05],
  [0.05, 0.25, 0.3, 0.4],
];

/** Generates each story in two languages. It samples two themes from `proportions`, and its tokens from those. */
function generateStories(outlet, proportions, storyCount, random) {
  const sampleTheme = () => argmax(proportions.map((proportion) => random() ** (1 / proportion)));
  return range(storyCount).flatMap((story) => {
    const themes = [sampleTheme(), sampleTheme()];
    return ["en", "de"].map((lang) => {
      const tokens = range(24).map((index) => `${lang}${themes[index % 3 ? 0 : 1]}_${Math.floor(10 * random())}`);
      return { id: `${outlet}-${story}`, lang, tokens, outlet };
    });
  });
}

const getThemeEstimates = ({ topics }) => topicByTheme.map((topic) => topics[topic]);

test("the true proportions are recovered, and intervals overlap only where they are equal", async () => {
  const random = seedrandom("outlets");
  const documents = THEME_PROPORTIONS.flatMap((proportions, outlet) =>
    generateStories(outlet, proportions, 400, random),
  );
  const { groups } = await model.prevalence(documents, { by: "outlet" });
  const [first, second] = groups.map(getThemeEstimates);
  for (const [outlet, estimates] of [first, second].entries()) {
    for (const [theme, { share }] of estimates.entries()) {
      expect(Math.abs(share - THEME_PROPORTIONS[outlet][theme])).toBeLessThan(0.045);
    }
  }
  const areDisjoint = (theme) => first[theme].low > second[theme].high || second[theme].low > first[theme].high;
  expect(range(4).map(areDisjoint)).toEqual([true, false, true, true]);
});

test.each([10, 60])("intervals from %i stories and their translations have 95% coverage", async (storyCount) => {
  const random = seedrandom(`coverage ${storyCount}`);
  const documents = range(250).flatMap((outlet) =>
    generateStories(outlet, THEME_PROPORTIONS[outlet % 2], storyCount, random),
  );
  const { groups } = await model.prevalence(documents, { by: "outlet" });
  const isCovered = groups.flatMap((group) => {
    const expected = THEME_PROPORTIONS[group.value % 2];
    return getThemeEstimates(group).map(({ low, high }, theme) => low <= expected[theme] && expected[theme] <= high);
  });
  const coverage = isCovered.filter(Boolean).length / isCovered.length;
  expect(coverage).toBeGreaterThan(0.93);
  expect(coverage).toBeLessThan(0.975);
});

test("a share is the mean of the inferred proportions; a list counts in each group, and a blank in none", async () => {
  const documents = [
    { Tags: ["a", "b"] },
    { Tags: "a", tokens: ["en1_0", "en1_1", "en2_0"] },
    { Tags: " " },
    { Tags: "a", tokens: ["unheard"] },
  ].map(createDocument);
  const { by, groups, leftOut } = await model.prevalence(documents, { by: "tags" });
  expect(by).toBe("Tags");
  expect(leftOut).toEqual({ wordless: 1, blank: 1 });
  expect(groups).toMatchObject([
    { value: "a", documents: 2 },
    { value: "b", documents: 1 },
  ]);
  const members = (await model.infer(documents)).slice(0, 2);
  for (const { topic, share } of groups[0].topics) {
    expect(share).toBeCloseTo(sum(members.map(({ topics }) => topics[topic])) / 2, 6);
  }
});

test("languages that are not aligned are not pooled", async () => {
  const unalignedModel = await train(generateCorpus(), { method: "lda", topics: 4, iterations: 5 });
  await expect(unalignedModel.prevalence(generateCorpus(), { by: "lang" })).rejects.toMatchObject({
    code: "NO_BRIDGE",
  });
  const { groups } = await unalignedModel.prevalence(generateCorpus({ languages: ["de"] }));
  expect(groups[0].documents).toBe(120);
});

const SPEECHES = [
  { Country: "FR", party: "left", date: "2025-01-05" },
  { Country: "DE", party: "right", date: "2025-01-06", tokens: ["en1_0", "en1_1"] },
  { Country: "DE", party: ["left", "right"], date: "2025-02-07", tokens: ["en2_0", "en2_1"] },
  { Country: "DE", date: "2025-02-08" },
].map((fields, id) => ({ ...createDocument(fields), id }));

test("an array of fields gives a group for each combination of values", async () => {
  const { groups, ...result } = await model.prevalence(SPEECHES, { by: ["country", "party", "Country"] });
  expect(result).toEqual({ fields: ["Country", "party"], languages: ["en"], leftOut: { wordless: 0, blank: 1 } });
  expect(groups.map(({ topics, ...group }) => group)).toEqual([
    { values: ["DE", "left"], documents: 1 },
    { values: ["DE", "right"], documents: 2 },
    { values: ["FR", "left"], documents: 1 },
  ]);
  expect(groups[1].topics).toEqual((await model.prevalence(SPEECHES.slice(1, 3))).groups[0].topics);
});

test("the date field in an array of fields is grouped by period only", async () => {
  const { fields, groups } = await model.prevalence(SPEECHES, { by: ["date", "country"], period: "month" });
  expect(fields).toEqual(["Country"]);
  expect(groups.map(({ values, period }) => `${values} ${period}`)).toEqual(["DE 2025-01", "DE 2025-02", "FR 2025-01"]);
});

test.each([
  [[], "must be a string or a list of strings"],
  [["party", ""], "must be a string or a list of strings"],
  [["party", "region"], 'No document has a field "region"'],
])("the fields %j are rejected", async (by, message) => {
  await expect(model.prevalence(SPEECHES, { by })).rejects.toThrow(message);
});

test("a field that is a Set, or metadata that is a Map, is an error and not an empty group", async () => {
  const [document] = generateStories("post", THEME_PROPORTIONS[0], 1, seedrandom("metadata"));
  const error = { code: "BAD_INPUT", message: expect.stringMatching(/instance of (Set|Map)/) };
  await expect(model.prevalence([{ ...document, tags: new Set(["a"]) }], { by: "tags" })).rejects.toMatchObject(error);
  await expect(model.index([{ ...document, metadata: new Map([["desk", "sport"]]) }])).rejects.toMatchObject(error);
});
