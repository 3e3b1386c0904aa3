import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { fitProportions, simulatePlacebo, simulatePlantedEffects } from "../../../../bench/effects.js";
import { generateProportions } from "../../../../bench/support/planted-effects.js";
import { mean } from "../../../../lib/core/math/statistics.js";
import { DATA_DIRECTORY } from "../../../support/files.ts";
import { range } from "../../../support/oracle.ts";
import { generateSpeeches } from "../../../support/speeches.ts";
import { trainThemeModel } from "../../../support/theme-model.ts";

const { model, topicByTheme } = await trainThemeModel();
const speeches = generateSpeeches();
const inferred = await model.infer(speeches);

const estimate = (covariates, options, documents = speeches) => model.effects(documents, { covariates, ...options });
const withField = (getFields) => speeches.map((speech, index) => ({ ...speech, ...getFields(speech, index) }));
const listTerms = ({ terms }) => terms.slice(1).map(({ term }) => term);
const listEstimates = ({ effects }) => effects.map((effect) => expect.closeTo(effect.estimate, 9));
const findEffect = ({ effects }, term, topic = 0) => effects.find((item) => item.term === term && item.topic === topic);
const computeMeanShare = (isMember) =>
  mean(inferred.filter(({ metadata }) => isMember(metadata)).map(({ topics }) => topics[0]));
const computeRate = (outcomes) => mean(outcomes.map(Number));

describe("covariates", () => {
  test("a level's effect is its difference from the reference level", async () => {
    const result = await estimate("party", { reference: "Party=left" });
    const [left, right] = ["left", "right"].map((level) => computeMeanShare(({ party }) => party === level));
    expect(listTerms(result)).toEqual(["party=green", "party=right"]);
    expect(findEffect(result, "(Intercept)").estimate).toBeCloseTo(left, 7);
    expect(findEffect(result, "party=right").estimate).toBeCloseTo(right - left, 7);
    expect(findEffect(result, "party=right", topicByTheme[0]).adjustedPValue).toBeLessThan(1e-6);
  });

  test.each([
    ["a string", (age) => ` ${age} `],
    ["a string with a decimal comma", (age) => String(age).replace(".", ",")],
    ["a string in scientific notation", (age) => age.toExponential()],
  ])("a number may be %s", async (_, format) => {
    const { effects } = await estimate(
      "age",
      {},
      withField(({ age }) => ({ age: format(age) })),
    );
    expect(effects).toEqual((await estimate("age")).effects);
  });

  test.each([
    ["a Date", (date) => new Date(date)],
    ["day first", (date) => date.split("-").reverse().join(".")],
    ["a compact number", (date) => Number(date.replaceAll("-", ""))],
    ["a Unix time", (date) => Date.parse(date) / 1000 + 61],
  ])("a date may be %s, and its effect is per year since the first", async (_, format) => {
    const start = Math.min(...speeches.map(({ date }) => Date.parse(date)));
    const documents = withField(({ date }) => ({
      date: format(date),
      years: (Date.parse(date) - start) / 864e5 / 365.25,
    }));
    const { effects } = await estimate("date", {}, documents);
    expect(effects.map((effect) => effect.estimate)).toEqual(listEstimates(await estimate("years", {}, documents)));
  });

  test("a field's own name takes precedence over the syntax", async () => {
    const documents = withField(({ party, age, year }) => ({ "dc:party": party, "Age (years)": age, "a, b": year }));
    const result = await estimate(["dc:party, age (years)", "a, b"], {}, documents);
    expect(listTerms(result)).toEqual(["dc:party=left", "dc:party=right", "Age (years)", "a, b"]);
  });

  test("an interaction implies its main effects", async () => {
    expect(await estimate("party:age")).toEqual(await estimate("party + age + party*age"));
  });

  test("a main effect in an interaction says where it holds", async () => {
    const { terms } = await estimate("party*year,isMinister*s(age, 2),date");
    const comparisons = Object.fromEntries(terms.map(({ term, comparison }) => [term, comparison]));
    expect(comparisons).toMatchObject({
      "party=left": "vs green, at year=0",
      year: "per unit, at party=green",
      "party=left:year": "vs green, per unit",
      "isMinister=true": `vs false, at age=${Math.min(...speeches.map(({ age }) => age))}`,
      date: "per year",
    });
  });

  test("a placeholder is not the default reference", async () => {
    const documents = withField((_, index) => (index < 5 ? { party: "?" } : {}));
    expect((await estimate("party", {}, documents)).terms[1]).toMatchObject({
      term: "party=?",
      comparison: "vs green",
    });
  });

  test("labels with two exhaustive sets get a reference in each", async () => {
    const documents = withField(({ party, isMinister }) => ({ labels: [party, isMinister ? "upper" : "under"] }));
    const result = await estimate("labels", {}, documents);
    expect(listTerms(result)).toEqual(["labels=left", "labels=right", "labels=upper"]);
    expect(result.effects.map((effect) => effect.estimate)).toEqual(listEstimates(await estimate("party,isMinister")));
  });

  test("documents without a value or a known word are left out and counted", async () => {
    const gaps = [{ age: "n/a" }, { age: null }, { party: "NA" }, { speaker: " " }, { tokens: ["unknown"] }];
    const result = await estimate(
      "party,age",
      { cluster: "speaker" },
      withField((_, index) => gaps[index]),
    );
    expect(result).toMatchObject({ documents: 145, clusters: 14, leftOut: { blank: 4, wordless: 1 } });
    expect(result.effects).toEqual((await estimate("party,age", { cluster: "speaker" }, speeches.slice(5))).effects);
  });

  test("a document in a language that the model lacks is not counted as wordless", async () => {
    const { leftOut } = await estimate("party", {}, [...speeches, { lang: "fr", tokens: ["maison"], party: "left" }]);
    expect(leftOut).toEqual({ wordless: 0, blank: 0, otherLanguages: 1 });
  });

  test("a level in a single cluster has an estimate only, and is not the default reference", async () => {
    const documents = withField(({ speaker, party }) => ({ party: speaker === "speaker 0" ? "a" : party }));
    const result = await estimate("party", { cluster: "speaker" }, documents);
    expect(result.terms[1]).toMatchObject({ term: "party=a", comparison: "vs green", singleCluster: true });
    expect(findEffect(result, "party=a")).not.toHaveProperty("standardError");
    expect(findEffect(result, "party=left").standardError).toBeGreaterThan(0);
  });

  test("the result does not depend on the thread count", async () => {
    const [first, second] = await Promise.all([1, 3].map((threads) => estimate("party*s(date)", { threads })));
    expect(first).toEqual(second);
  });
});

describe("curves", () => {
  test("a saturated spline passes through the mean of each value, and is the same model as a factor", async () => {
    const [smooth, factor] = [await estimate("s(year, 9)"), await estimate("factor(year)")];
    const [{ values, documents, topics }] = smooth.curves;
    expect(values).toEqual(range(10).map((offset) => 2010 + offset));
    expect(documents).toEqual(values.map((value) => speeches.filter(({ year }) => year === value).length));
    expect(topics[0].estimates).toEqual(
      values.map((value) =>
        expect.closeTo(
          computeMeanShare(({ year }) => year === value),
          7,
        ),
      ),
    );
    expect(smooth.effects[1].jointPValue).toBeCloseTo(factor.effects[1].jointPValue, 9);
  });

  test("a smooth trend finds a peak that a linear one misses", async () => {
    const getShare = (age) => Math.exp(-(((age - 50) / 10) ** 2)) / 2;
    const documents = withField(({ age, tokens }) => ({
      tokens: tokens.map((_, index) => `en${index / tokens.length < getShare(age) ? 0 : 1}_0`),
    }));
    const [smooth, linear] = [await estimate("s(age)", {}, documents), await estimate("age", {}, documents)];
    const topic = topicByTheme[0];
    expect(findEffect(smooth, smooth.terms[1].term, topic).jointPValue).toBeLessThan(1e-9);
    expect(findEffect(linear, "age", topic).pValue).toBeGreaterThan(0.05);
    const [{ values, topics }] = smooth.curves;
    for (const [point, age] of values.entries())
      expect(Math.abs(topics[topic].estimates[point] - getShare(age))).toBeLessThan(0.08);
  });

  test("an interaction gives each group the curve of its own regression", async () => {
    const { curves } = await estimate("party*date");
    expect(curves.map(({ group }) => group[0].value)).toEqual(["green", "left", "right"]);
    const [expected] = (
      await estimate(
        "date",
        {},
        speeches.filter(({ party }) => party === "left"),
      )
    ).curves;
    expect(curves[1].values).toEqual(expected.values);
    expect(curves[1].topics[0].upper).toEqual(expected.topics[0].upper.map((bound) => expect.closeTo(bound, 9)));
  });
});

test.each([
  [undefined, {}, 'like { covariates: ["party","year"] }'],
  ["partie", {}, 'No document has a field "partie". The fields are: lang, speaker,'],
  ["party,", {}, "has an empty name"],
  ["lang", {}, 'The covariate "lang" is constant: it is "en"'],
  ["one", {}, 'The covariate "one" is constant: it is 1'],
  ["party,empty", {}, 'Found "party" in 150 documents, "empty" in 0 documents'],
  ["url", {}, '"url" has 150 values in 150 documents, like an identifier'],
  ["typo", {}, '"3,5" in "typo" is not a number'],
  ["income", {}, '"1.200" in "income" appears to have a thousands separator'],
  ["month", {}, '"202401" in "month" is not a date'],
  ["party,age,isRight", {}, "singular: isRight=true is collinear with party=right,"],
  ["year,age,birth", {}, "singular: birth is collinear with year and age,"],
  ["party*rare", {}, "singular: no document has the combination party="],
  ["s(party)", {}, "s(party) needs numbers or dates"],
  ["s(year, 10)", {}, "s(year) can have 1 to 9 terms, not 10"],
  ["speaker*factor(year)*party", {}, "over 200 terms"],
  ["speaker*factor(year),party,s(age,20)", {}, "150 usable documents, expected more than the 162 terms"],
  ["party", { reference: "party=centre" }, 'level "centre" in "party". The levels are: green, left and right.'],
  ["party", { reference: "left" }, "must be a field and a level"],
  ["year", { reference: "year=2012" }, "Add factor(year)"],
  ["party", { reference: ["party=left", "party=right"] }, "with two levels"],
  ["party", { cluster: "isMinister" }, "in 2 clusters, expected at least 3"],
  ["party", { cluster: "party" }, 'in a single cluster of "party"'],
  ["party", { cluster: "empty" }, 'No document has a value in the cluster "empty"'],
])("rejects %s with %j", async (covariates, options, message) => {
  const documents = withField(({ party, year, age }, index) => ({
    one: 1,
    empty: "",
    url: `page${index}`,
    typo: index === 7 ? "3,5" : age,
    income: ["950", "1.200", "12.345"][index % 3],
    month: [202401, 202412, 202501][index % 3],
    isRight: party === "right",
    birth: year - age,
    rare: party === "green" && index % 2 === 0,
  }));
  await expect(estimate(covariates, options, documents)).rejects.toMatchObject({
    name: "CrosstopicError",
    message: expect.stringContaining(message),
  });
});

describe("a misspelt field", () => {
  const documents = range(9000).map(() => ({ lang: "en", tokens: ["en0_0"], party: "left" }));

  test.each([
    ["effects", { covariates: "s(partie)" }],
    ["effects", { covariates: "party", cluster: "partie" }],
    ["effects", { covariates: "party", reference: "partie=left" }],
    ["prevalence", { by: "partie" }],
    ["prevalence", { cluster: "partie" }],
  ])("stops %s after one batch with %j", async (method, options) => {
    let inferredCount = 0;
    const onProgress = ({ done }) => (inferredCount = done);
    await expect(model[method](documents, { ...options, onProgress })).rejects.toThrow('a field "partie"');
    expect(inferredCount).toBe(4096);
  });

  test.each([
    ["an array", (input) => input],
    ["an iterator", (input) => input.values()],
  ])("is not a field that first occurs late in %s", async (_, wrap) => {
    const result = await estimate("age", {}, wrap([...documents, ...speeches]));
    expect(result).toMatchObject({ documents: 150, leftOut: { blank: 9000 } });
  });
});

test("a small group is rarely significant by chance in a topic that most documents lack", async () => {
  const random = seedrandom("skewed");
  const measureRejections = async (uncertainty) => {
    const effects = [];
    for (const _ of range(30)) {
      const documents = range(120).map((index) => {
        const theme = random() < 0.7 ? 0 : 1 + Math.floor(3 * random());
        return {
          lang: "en",
          tokens: range(50).map((word) => `en${theme}_${word % 10}`),
          arm: ["b", "c"][index >> 3] ?? "a",
        };
      });
      effects.push(
        ...(await estimate("arm", { uncertainty }, documents)).effects.filter(({ term }) => term === "arm=b"),
      );
    }
    return ["pValue", "jointPValue"].map((key) => computeRate(effects.map((effect) => effect[key] < 0.05)));
  };
  expect(Math.max(...(await measureRejections(true)))).toBeLessThan(0.07);
  expect(Math.min(...(await measureRejections(false)))).toBeGreaterThan(0.15);
});

describe("with 12 clusters", () => {
  const layout = { clusterCount: 12, clusterSize: 10 };
  const measureCoverage = async (term, options) => {
    const effects = (await simulatePlantedEffects(layout, 120, options)).filter((effect) => effect.term === term);
    return computeRate(effects.map(({ lower, upper, planted }) => lower <= planted && planted <= upper));
  };

  test("intervals cover 93% to 97% of planted effects, and too few without the cluster", async () => {
    const coverage = await measureCoverage("group=b");
    expect(coverage).toBeGreaterThan(0.93);
    expect(coverage).toBeLessThan(0.97);
    expect(await measureCoverage("group=b", { cluster: undefined })).toBeLessThan(0.92);
  });

  test("the joint test rejects at most 7% of true hypotheses", async () => {
    const random = seedrandom("joint");
    const pValues = [];
    for (const _ of range(60)) {
      const observations = generateProportions(random, layout).map(({ metadata, proportions }) => ({
        lang: "en",
        proportions,
        metadata: { ...metadata, arm: `arm ${metadata.cluster % 3}` },
      }));
      const { effects } = await fitProportions(observations, { covariates: ["arm,group"], cluster: "cluster" });
      pValues.push(...effects.filter(({ term }) => term === "arm=arm 1").map(({ jointPValue }) => jointPValue));
    }
    const rate = computeRate(pValues.map((pValue) => pValue < 0.05));
    expect(rate).toBeGreaterThan(0.01);
    expect(rate).toBeLessThan(0.07);
  });

  test("a placebo by sitting day is significant only without the cluster", { tags: "corpora" }, async () => {
    const outcomes = await simulatePlacebo(DATA_DIRECTORY, 100);
    expect(computeRate(outcomes.effects)).toBeLessThanOrEqual(0.08);
    expect(computeRate(outcomes.prevalence)).toBeLessThanOrEqual(0.08);
    expect(computeRate(outcomes.unclusteredEffects)).toBeGreaterThan(0.2);
  });
});
