import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { TopicModel } from "../../../lib/api/model.js";
import { GroupEstimator } from "../../../lib/tasks/analysis/group-estimator.js";
import { estimateProportions } from "../../../lib/tasks/analysis/intervals.js";
import { argmax, sum } from "../../support/corpora.ts";
import { range } from "../../support/oracle.ts";
import { trainThemeModel } from "../../support/theme-model.ts";

const { model, topicByTheme } = await trainThemeModel();

const EQUAL = [0.25, 0.25, 0.25, 0.25];
/** Theme 3 is twice as common as in `EQUAL`. */
const OVERSAMPLED = [0.15, 0.175, 0.175, 0.5];

/**
 * Generates stories on one theme each, with names that are spelled alike in both languages. In German, the fraction
 * `bias` of the tokens of theme 1 are words of theme 0, as if the model's German topic 0 covered more.
 */
function generateStories(seed, proportions, bias, storyCount = 400) {
  const random = seedrandom(seed);
  return range(storyCount).map((story) => {
    const theme = argmax(proportions.map((proportion) => random() ** (1 / proportion)));
    const names = range(3).map(() => `name${Math.floor(1e9 * random()).toString(36)}`);
    const createVersion = (lang) => {
      const sampleTheme = () => (lang === "de" && theme === 1 && random() < bias ? 0 : theme);
      const tokens = range(20).map(() => `${lang}${sampleTheme()}_${Math.floor(10 * random())}`);
      return { id: `${seed}-${story}`, lang, tokens: [...tokens, ...names] };
    };
    return { en: createVersion("en"), de: createVersion("de") };
  });
}

const selectLanguage = (stories, lang) => stories.map((story) => story[lang]);
const selectBoth = (stories) => stories.flatMap(({ en, de }) => [en, de]);
const removeIds = (documents) => documents.map(({ id, ...document }) => document);

/** Returns, for each theme, 1 or -1 if the interval of the first group is wholly above or below that of the second. */
const compareGroups = ([first, second]) =>
  topicByTheme.map((topic) => {
    const [a, b] = [first.topics[topic], second.topics[topic]];
    return Number(a.low > b.high) - Number(a.high < b.low);
  });

const estimateEachLanguage = (documents) =>
  Promise.all(["de", "en"].map(async (lang) => (await model.prevalence(documents, { languages: [lang] })).groups[0]));

describe("language bias", () => {
  const stories = generateStories("shared", EQUAL, 0.6);

  test("the planted bias is a significant difference if each language is estimated alone", async () => {
    expect(compareGroups(await estimateEachLanguage(selectBoth(stories)))).toEqual([1, -1, 0, 0]);
  });

  test.each([
    ["linked", selectBoth(stories), "linkedPairs"],
    ["mined", removeIds(selectBoth(stories)), "minedPairs"],
  ])("%s translations remove it", async (_, documents, countKey) => {
    const { groups, languageBias } = await model.prevalence(documents, { by: "lang" });
    expect(languageBias[countKey]).toBeGreaterThan(300);
    expect(languageBias.linkedPairs + languageBias.minedPairs).toBe(languageBias[countKey]);
    for (const { topic, share } of groups[0].topics) expect(share).toBeCloseTo(groups[1].topics[topic].share, 1.5);
    for (const { topics } of groups) expect(sum(topics.map(({ share }) => share))).toBeCloseTo(1, 9);
  });

  test.each(["a", "b", "c"])("a few links remove it and keep a true difference, with the seed %s", async (seed) => {
    const links = selectBoth(generateStories(`${seed} links`, EQUAL, 0.6, 200));
    const english = selectLanguage(generateStories(`${seed} en`, EQUAL, 0.6, 600), "en");
    const compareWithGerman = async (proportions) => {
      const german = selectLanguage(generateStories(`${seed} de`, proportions, 0.6, 600), "de");
      return compareGroups((await model.prevalence([...links, ...english, ...german], { by: "lang" })).groups);
    };
    expect(await compareWithGerman(EQUAL)).toEqual([0, 0, 0, 0]);
    expect((await compareWithGerman(OVERSAMPLED))[3]).toBe(1);
  });

  test.each([
    ["in random order", () => 0],
    ["sorted by theme", (a, b) => a.tokens[0].localeCompare(b.tokens[0])],
  ])("row numbers of files %s are no links, and the true difference stays", async (_, compare) => {
    const documents = Object.entries({ en: EQUAL, de: OVERSAMPLED }).flatMap(([lang, proportions]) =>
      selectLanguage(generateStories(`rows ${lang}`, proportions, 0), lang)
        .sort(compare)
        .map((document, id) => ({ ...document, id })),
    );
    const { groups, languageBias } = await model.prevalence(documents, { by: "lang" });
    expect(languageBias).toEqual({ linkedPairs: 0, minedPairs: 0, unverified: [] });
    expect(compareGroups(groups)[3]).toBe(1);
  });

  test("without translations the shares are the plain means, and the intervals are wider", async () => {
    const documents = ["en", "de"].flatMap((lang) => selectLanguage(generateStories(`only ${lang}`, EQUAL, 0), lang));
    const { groups } = await model.prevalence(documents, { by: "lang" });
    for (const [index, { topics }] of (await estimateEachLanguage(documents)).entries()) {
      for (const { topic, share, low, high } of topics) {
        const corrected = groups[index].topics[topic];
        expect(corrected.share).toBeCloseTo(share, 6);
        expect((corrected.high - corrected.low) / (high - low)).toBeGreaterThan(1.05);
      }
    }
  });

  test("periods that differ in language are corrected too", async () => {
    const documents = stories.flatMap(({ en, de }, index) => {
      const dates = index % 10 === 0 ? ["2025-02-01", "2025-01-01"] : ["2025-01-01", "2025-02-01"];
      return [de, en].map((document, version) => ({ ...document, date: dates[version] }));
    });
    const { groups, languageBias } = await model.prevalence(documents, { period: "month" });
    expect(languageBias.linkedPairs).toBe(400);
    expect(compareGroups(groups)).toEqual([0, 0, 0, 0]);
  });

  test("groups with the same mix of languages have the plain means", async () => {
    const documents = selectBoth(stories).map((document, index) => ({ ...document, desk: index % 3 }));
    const { groups, languageBias } = await model.prevalence(documents, { by: "desk" });
    expect(languageBias).toBeUndefined();
    const members = (await model.infer(documents)).filter(({ metadata }) => metadata.desk === 0);
    for (const { topic, share } of groups[0].topics) {
      expect(share).toBeCloseTo(sum(members.map(({ topics }) => topics[topic])) / members.length, 6);
    }
  });
});

describe("marked topics", () => {
  const data = TopicModel.getData(model);
  // A third language is the data of the first under another code.
  const french = { ...data.languages[0], rules: { ...data.languages[0].rules, lang: "fr" } };
  const threeLanguages = {
    ...data,
    languages: [...data.languages, french],
    summary: { method: "doclink", aligned: [["en", "de", "fr"]] },
  };

  /** Each of `counts` has the numbers of English, German and French documents of a group. */
  async function estimateGroups(counts, marks) {
    const random = seedrandom("marks");
    const createObservation = (lang) => {
      const proportions = new Float32Array(4).fill(0.1).with(Math.floor(4 * random()), 0.7);
      return { id: String(random()), lang, proportions };
    };
    const groups = counts.map((row) =>
      ["en", "de", "fr"].flatMap((lang, language) => range(row[language] ?? 0).map(() => createObservation(lang))),
    );
    const estimator = new GroupEstimator(threeLanguages, groups.flat(), {});
    Object.assign(estimator.headings[0], marks);
    const { intervals } = await estimator.estimateGroups(groups);
    return { intervals, rawIntervals: (await estimateProportions(groups)).intervals };
  }

  const ABSENT_IN_GERMAN = { mark: "one-language", languageMarks: { de: "absent" } };

  test.each([
    ["a mark without a language applies to all", "50 0,50", { mark: "weak" }, [false, false]],
    ["only groups with the marked language lose their share", "50 0,50 0,0,50", ABSENT_IN_GERMAN, [true, false, true]],
    ["a mixed group loses its share", "100 50,50 99,1", ABSENT_IN_GERMAN, [true, false, true]],
    ["a marked language that the input lacks has no effect", "50 0,0,50", ABSENT_IN_GERMAN, [true, true]],
    ["a marked language with equal fractions has no effect", "50,50 0,50,50", ABSENT_IN_GERMAN, [true, true]],
    ["groups with the same mix are comparable", "50,50 20,20", { mark: "weak" }, [true, true]],
  ])("%s", async (_, table, marks, expected) => {
    const counts = table.split(" ").map((row) => row.split(",").map(Number));
    const { intervals } = await estimateGroups(counts, marks);
    expect(intervals.map(([interval]) => interval !== undefined)).toEqual(expected);
    expect(intervals.flatMap((row) => row.slice(1))).not.toContain(undefined);
  });

  test("the only comparable language keeps its own interval", async () => {
    const { intervals, rawIntervals } = await estimateGroups([[50], [0, 50]], ABSENT_IN_GERMAN);
    for (const key of ["share", "low", "high"]) expect(intervals[0][0][key]).toBeCloseTo(rawIntervals[0][0][key], 6);
  });
});
