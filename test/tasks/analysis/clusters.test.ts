import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { generateProportions, PLANTED_EFFECTS } from "../../../bench/support/planted-effects.js";
import { mean } from "../../../lib/core/math/statistics.js";
import { assignClusters } from "../../../lib/tasks/analysis/clusters.js";
import { estimateProportions } from "../../../lib/tasks/analysis/intervals.js";
import { range } from "../../support/oracle.ts";
import { generateSpeeches } from "../../support/speeches.ts";
import { trainThemeModel } from "../../support/theme-model.ts";

const { model } = await trainThemeModel();
const english = generateSpeeches();
const toGerman = (speech) => ({
  ...speech,
  lang: "de",
  tokens: speech.tokens.map((token) => token.replace("en", "de")),
});

test("a translation adds no evidence", async () => {
  const estimate = (documents) => model.effects(documents, { covariates: "party", uncertainty: false });
  const [single, translated] = [await estimate(english), await estimate([...english, ...english.map(toGerman)])];
  expect(translated.clusters).toBe(150);
  expect(translated.effects[1].standardError / single.effects[1].standardError).toBeCloseTo(1, 1.7);
});

test("equal ids of unrelated documents are no link, unless the cluster is the id", async () => {
  const documents = [...english, ...generateSpeeches(150, "unrelated").map(toGerman)];
  expect((await model.effects(documents, { covariates: "party" })).clusters).toBe(300);
  expect((await model.effects(documents, { covariates: "party", cluster: "id" })).clusters).toBe(150);
});

test("the cluster may be the id in any letter case", async () => {
  expect(await model.effects(english, { covariates: "party", cluster: "ID" })).toMatchObject({ cluster: "id" });
});

test("translations are linked if their ids repeat, as the row numbers of several files do", async () => {
  const renumbered = english.map((speech, index) => ({ ...speech, id: index % 50 }));
  const documents = [...renumbered, ...renumbered.map(toGerman)];
  expect((await model.effects(documents, { covariates: "party" })).clusters).toBe(150);
});

test("many translations are linked although their topics agree only weakly", () => {
  const random = seedrandom("weak");
  const countClusters = (agreement) => {
    const observations = range(1000).flatMap((id) => {
      const share = random();
      return Object.entries({ en: share, de: random() < agreement ? share : random() }).map(([lang, value]) => ({
        id,
        lang,
        proportions: [value, 1 - value],
      }));
    });
    return new Set(assignClusters(observations).values()).size;
  };
  expect([countClusters(0.25), countClusters(0)]).toEqual([1000, 2000]);
});

test("clusters are the connected components of translations, values and lists", () => {
  const rows = [
    ["1", "en", "a"],
    ["2", "en", "b"],
    ["3", "en", "c"],
    ["1", "de", "d"],
    ["4", "de", ["d", "c"]],
    ["5", "de", "e"],
  ];
  const observations = rows.map(([id, lang, author]) => ({ id, lang, metadata: { author } }));
  expect([...assignClusters(observations, "author").values()]).toEqual([0, 1, 0, 0, 0, 2]);
});

test("prevalence counts the clusters, keeps the shares, and has no interval for a single cluster", async () => {
  const documents = english.map((speech, index) => ({
    ...speech,
    ...(speech.speaker === "speaker 1" && { party: "solo" }),
    ...(index === 0 && { speaker: "" }),
  }));
  const result = await model.prevalence(documents, { by: "party", cluster: "Speaker" });
  const { groups } = await model.prevalence(documents.slice(1), { by: "party" });
  expect(result).toMatchObject({ cluster: "speaker", clusters: 14, leftOut: { blank: 1 } });
  expect(result.groups.map(({ clusters }) => clusters)).toEqual([5, 4, 4, 1]);
  expect(result.groups[0].topics[0].share).toBeCloseTo(groups[0].topics[0].share, 12);
  expect(result.groups[3].topics[0]).toMatchObject({ low: 0, high: 1 });
});

test("prevalence intervals from six clusters a group have at least 95% coverage, and less without the clusters", async () => {
  const random = seedrandom("prevalence");
  const [clustered, unclustered] = [[], []];
  for (const _ of range(60)) {
    const observations = generateProportions(random, { clusterCount: 12, clusterSize: 20 }).map((item, id) => ({
      id,
      ...item,
    }));
    const groups = [...Map.groupBy(observations, ({ metadata }) => metadata.group).values()];
    const getShare = (group, topic) =>
      0.1 + group * PLANTED_EFFECTS["group=b"][topic] + PLANTED_EFFECTS.dose[topic] / 2;
    const listOutcomes = async (clusters) =>
      (await estimateProportions(groups, {}, clusters)).intervals.flatMap((intervals, group) =>
        intervals.map(({ low, high }, topic) =>
          Number(low <= getShare(group, topic) && getShare(group, topic) <= high),
        ),
      );
    clustered.push(...(await listOutcomes(assignClusters(observations, "cluster"))));
    unclustered.push(...(await listOutcomes()));
  }
  expect(mean(clustered)).toBeGreaterThan(0.95);
  expect(mean(unclustered)).toBeLessThan(0.9);
});
