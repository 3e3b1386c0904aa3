import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadModel, writeFigure } from "../../../lib/index.js";
import { createEffects, createPrevalence, DIFFICULT_NAMES, drawFigure, parseSvg } from "../../support/figures.ts";
import { createTempPath, runCli } from "../../support/files.ts";
import { RELEASES } from "../../support/stored.ts";

const { path: getFixturePath } = RELEASES.at(-1);
const model = await loadModel(getFixturePath("model"));
const toMonths = (...months) => months.map((month) => ({ period: `2025-${String(month).padStart(2, "0")}` }));
const countPoints = ({ attributes }) => attributes.d.match(/[ML]/g).length;
const listNames = (count) => Array.from({ length: count }, (_, index) => `name${index}`);

describe("every figure", () => {
  const names = DIFFICULT_NAMES;
  test.each([
    ["topics", names.map((name, topic) => ({ topic, name, share: 0.1, words: { [name]: [{ word: name }] } }))],
    [
      "groups",
      createPrevalence(
        names.map((value) => ({ value })),
        { names, by: names[0], cluster: names[1] },
      ),
    ],
    [
      "periods",
      createPrevalence(
        names.map((value) => ({ value, period: "2025-01" })),
        { names, by: names[1] },
      ),
    ],
    ["effects", createEffects(names, { names })],
  ])("of %s is deterministic, standalone XML in which the user's text stays text", async (_, result) => {
    const { svg, elements, texts } = await drawFigure(result, { title: names[1] });
    expect(new Set(elements.map(({ uri }) => uri))).toEqual(new Set(["http://www.w3.org/2000/svg"]));
    const allowedNames = ["svg", "title", "desc", "rect", "g", "text", "path", "line", "circle"];
    expect(elements.map(({ name }) => name).filter((name) => !allowedNames.includes(name))).toEqual([]);
    expect(svg.trimEnd()).not.toMatch(/var\(|currentColor|NaN|undefined|style=|[\p{Cc}\u202e]/u);
    expect(texts.join("")).toContain("<script>");
    const { width, height } = elements[0].attributes;
    expect(elements.find(({ name }) => name === "rect").attributes).toEqual({ width: "672", height, fill: "#ffffff" });
    expect(width).toBe("672");
    expect((await drawFigure(result, { title: names[1] })).svg).toBe(svg);
  });
});

describe("the marks of a topic", () => {
  test.each([
    [["de"], { de: "mismatched", en: "mismatched" }, false],
    [["de", "en"], { de: "mismatched", en: "mismatched" }, true],
    [["de", "en"], { fr: "absent" }, false],
    [["de"], { de: "absent" }, true],
  ])("in an analysis of %j with %j are shown: %s", async (languages, languageMarks, isShown) => {
    const result = createPrevalence([{ value: "SPD" }], { languages });
    Object.assign(result.groups[0].topics[0], { mark: "weak", languageMarks });
    const { texts, caption } = await drawFigure(result);
    expect([texts.includes("0†: Economy"), caption.includes("†")]).toEqual([isShown, isShown]);
  });

  test.each([
    [{ de: "mismatched", en: "mismatched" }, []],
    [{ de: "absent" }, ["[absent]"]],
  ])("%j of its languages are drawn and explained as %j", async (languageMarks, expected) => {
    const words = { de: [{ word: "haus" }], en: [{ word: "house" }] };
    const { texts, caption } = await drawFigure([{ topic: 0, share: 1, words, mark: "weak", languageMarks }]);
    const wordLines = texts.filter((text) => /^(haus|house)/.test(text)).join();
    for (const text of [wordLines, caption]) expect(text.match(/\[\w+\]/g) ?? []).toEqual(expected);
  });
});

test("a fitted curve is cut at 0%", async () => {
  const drawCurve = async (estimate) => {
    const result = createEffects([], { curves: [{ values: [1, 2, 3] }] });
    result.curves[0].topics[0].estimates[0] = estimate;
    return (await drawFigure(result)).svg;
  };
  expect(await drawCurve(-0.1)).toBe(await drawCurve(0));
  expect(await drawCurve(0.1)).not.toBe(await drawCurve(0));
});

describe("the figure of topics", () => {
  test("has bars in proportion to the shares, largest first, and the words of each language", async () => {
    const topics = model.topics({ top: 2 }).sort((a, b) => b.share - a.share);
    const { texts, getMarks } = await drawFigure(model.topics({ top: 2 }));
    const scales = getMarks("rect").map(({ attributes }, index) => attributes.width / topics[index].share);
    expect(scales).toEqual(topics.map(() => expect.closeTo(scales[0], 0)));
    const wordLists = topics.flatMap(({ words }) => Object.values(words));
    expect(texts).toEqual(expect.arrayContaining(wordLists.map((list) => list.map(({ word }) => word).join(", "))));
  });

  test("keeps the 20 largest of 100 topics or the selected ones, and explains a mark", async () => {
    const topics = listNames(100).map((name, topic) => ({ topic, name, share: topic / 4950, words: {}, mark: "weak" }));
    const { texts, caption } = await drawFigure(topics);
    expect(texts.filter((text) => text.includes("name")).map(Number.parseFloat)).toEqual(
      listNames(20).map((_, rank) => 99 - rank),
    );
    expect(caption).toMatch(/the largest 20 of 100 topics.*†.Weakly aligned/);
    const selection = await drawFigure(topics, { topics: [7, 3] });
    expect(selection.texts.filter((text) => text.includes("name"))).toEqual(["7†: name7", "3†: name3"]);
  });
});

describe("the figure of prevalence", () => {
  test("puts each share and its interval at its position on the axis", async () => {
    const { getMarks } = await drawFigure(
      createPrevalence([
        { value: "a", share: 0.1 },
        { value: "b", share: 0.4 },
      ]),
    );
    const ticks = getMarks("x-axis tick label").map(({ text, attributes }) => [
      Number.parseFloat(text),
      Number(/[\d.]+/.exec(attributes.transform)[0]),
    ]);
    const [[, origin], [percent, position]] = ticks;
    const toPercent = (x) => Math.round((percent * (x - origin)) / (position - origin));
    expect(getMarks("dot").map(({ attributes }) => toPercent(attributes.cx))).toEqual([10, 40]);
    const intervals = getMarks("rule").filter(({ parent }) => parent.attributes["stroke-width"]);
    expect(intervals.map(({ attributes: { x1, x2 } }) => [x1, x2].map(toPercent))).toEqual([
      [5, 15],
      [20, 60],
    ]);
  });

  test.each([
    [[1, 2, 3, 4], [4]],
    [
      [1, 2, 10, 11, 12],
      [2, 3],
    ],
    [[1, 3, 5, 6], [2]],
  ])("joins only consecutive months of %j, in line and band", async (months, runLengths) => {
    const { getMarks } = await drawFigure(createPrevalence(toMonths(...months)));
    expect(getMarks("line").map(countPoints)).toEqual(runLengths);
    expect(getMarks("area").map(countPoints)).toEqual(runLengths.map((length) => 2 * length));
    expect(getMarks("dot")).toHaveLength(months.length);
  });

  test.each([{ documents: 1 }, { documents: 4, clusters: 1 }])(
    "draws no interval for a group with %j",
    async (size) => {
      const { getMarks, caption } = await drawFigure(
        createPrevalence([...toMonths(1, 2), { period: "2025-03", ...size }]),
      );
      expect([getMarks("line").map(countPoints), getMarks("area").map(countPoints)]).toEqual([[3], [4]]);
      expect(getMarks("dot").map(({ attributes }) => attributes.fill === "#ffffff")).toEqual([false, false, true]);
      expect(caption).toContain("A hollow symbol has no interval");
    },
  );

  test("counts the documents that are left out, for every reason", async () => {
    const groups = listNames(200).flatMap((value, index) =>
      toMonths(1, 2).map((month) => ({ ...month, value, documents: index < 7 ? 50 : 2 })),
    );
    groups.unshift({ value: "name0", period: "1970-01", documents: 3 });
    const leftOut = { wordless: 11, blank: 12, otherLanguages: 13 };
    const { caption, getMarks } = await drawFigure(createPrevalence(groups, { leftOut }));
    expect(caption).toContain(
      "Left out: 13 documents in other languages; 11 documents with no word that the model knows; 12 documents with no party or date; " +
        "3 documents dated far from the rest (1970-01); 772 documents in 193 smaller groups.",
    );
    expect(getMarks("x-axis tick label").map(({ text }) => text)).toEqual(["2025-01", "2025-02"]);
    for (const attribute of ["stroke", "stroke-dasharray"]) {
      expect(new Set(getMarks("line").map(({ parent }) => parent.attributes[attribute])).size).toBe(7);
    }
  });

  test("labels a topic in the language of the analyzed documents", async () => {
    const result = createPrevalence([{ value: "a" }], { names: ["", ""], languages: ["de"] });
    const words = model.topics({ top: 3 })[1].words.de.map(({ word }) => word);
    expect((await drawFigure(result, { model })).texts).toContain(`1: ${words.join(", ")}`);
  });

  test("draws no share that is not comparable", async () => {
    const result = createPrevalence([{ value: "a" }, { value: "b" }]);
    result.groups[1].topics = [{ topic: 0, comparable: false }];
    const { getMarks, texts } = await drawFigure(result);
    expect(getMarks("dot")).toHaveLength(1);
    expect(texts).toContain("not comparable");
  });
});

describe("the figure of effects", () => {
  test("names the reference level and the clusters, and omits the intercept", async () => {
    const { texts, caption, getMarks } = await drawFigure(createEffects(["SPD", "FDP"]));
    expect(texts).toEqual(expect.arrayContaining(["party=SPD vs CDU", "party=FDP vs CDU", "0"]));
    expect(getMarks("dot")).toHaveLength(2);
    expect(caption).toMatch(/300 documents in 12 clusters.*clustered by day.*Left out: 5 documents/);
  });

  test("says how many of 200 terms it shows", async () => {
    const { caption, getMarks } = await drawFigure(createEffects(listNames(200)));
    expect(getMarks("dot")).toHaveLength(30);
    expect(caption).toContain("the first 30 of 200 terms");
  });

  test("breaks a curve where there are no documents, and cuts off an outlying date", async () => {
    const values = ["1970-01-01", ...toMonths(1, 2, 3, 4, 5, 6, 7, 8, 9, 10).map(({ period }) => `${period}-01`)];
    const documents = [1, 9, 9, 9, 0, 0, 0, 0, 0, 9, 9];
    const { getMarks, caption } = await drawFigure(createEffects([], { curves: [{ values, documents }] }));
    expect([getMarks("line").map(countPoints), getMarks("area").map(countPoints)]).toEqual([
      [3, 2],
      [6, 4],
    ]);
    expect(caption).toContain("beyond the axis: 1 document dated far from the rest (1970-01-01)");
  });
});

test.each([
  ["figure.png", model.topics(), {}, "End its name in .svg"],
  [
    "figure.svg",
    model.topics(),
    { topics: [99] },
    `has topic 99, expected a number from 0 to ${model.summary.topics - 1}`,
  ],
  ["figure.svg", createPrevalence([{ period: "soon" }]), {}, "Cannot draw"],
  ["figure.svg", { groups: [] }, {}, "expected a result of topics, prevalence, effects or chooseTopics"],
])("a failure to draw %s keeps the existing file", async (name, result, options, message) => {
  const path = createTempPath(name);
  writeFileSync(path, "old");
  await expect(writeFigure(path, result, options)).rejects.toThrow(message);
  expect(readFileSync(path, "utf8")).toBe("old");
});

describe("the command line", () => {
  const stories = getFixturePath("stories.jsonl");

  test("draws the recommendation of choose-topics, and prints the same result", () => {
    const path = createTempPath("scores.SVG");
    const flags = ["--candidates", "2,3", "--seeds", "2", "--iterations", "5", "--threads", "1", "--json"];
    const { stdout, status, stderr } = runCli(["choose-topics", stories, ...flags, "-o", path]);
    expect(status, stderr).toBe(0);
    const { caption, getMarks } = parseSvg(readFileSync(path, "utf8"));
    expect(caption).toContain(`recommended K = ${JSON.parse(stdout).recommended}`);
    expect(getMarks("dot")).toHaveLength(6);
  });

  test("selects a range of topics, and labels each with its name or its words", () => {
    const path = createTempPath("shares.svg");
    runCli(["prevalence", getFixturePath("model"), stories, "--by", "lang", "--topics", "2,0-1", "-o", path]);
    const titles = parseSvg(readFileSync(path, "utf8")).texts.filter((text) => /^\d.?: /.test(text));
    expect(titles).toEqual(["2: bank, loan, price", "0: First", "1: rain, storm, cloud"]);
  });

  test.each([
    [["choose-topics", stories, "-o", "scores.csv"], "End its name in .svg"],
    [["prevalence", getFixturePath("model"), stories, "--topics", "1"], "--topics applies only to a figure"],
  ])("rejects %j before the work", (args, message) => {
    const { status, stderr } = runCli(args);
    expect([status, existsSync("scores.csv")]).toEqual([2, false]);
    expect(stderr).toContain(message);
  });

  test("loads the plotting libraries only to draw", () => {
    const loadsPlot = (...args) => /figure-writer|render-/.test(runCli(args, { env: { NODE_DEBUG: "esm" } }).stderr);
    const prevalence = ["prevalence", getFixturePath("model"), stories];
    expect([loadsPlot(...prevalence), loadsPlot(...prevalence, "-o", createTempPath("a.svg"))]).toEqual([false, true]);
  });
});
