import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createTempDirectory, createTempPath, runCli, toJsonLines } from "../../support/files.ts";
import { trainOneLanguageTopic } from "../../support/one-language-topic.ts";
import { trainThemeModel } from "../../support/theme-model.ts";

const { model, topicByTheme } = await trainThemeModel();
const [namedTopic] = topicByTheme;
const modelPath = createTempPath("themes.ctm");
await model.named({ [namedTopic]: "First" }).save(modelPath);

// This is a CSV file as a spreadsheet exports it: with a byte order mark, a title row, semicolons and CRLF.
const rows = ["=A1;31.01.2025;en0_0 en0_1", "=A1;01.02.2025;en1_0", "Post;02.02.2025;en0_0"];
const cwd = createTempDirectory({ "en.csv": `\uFEFFOur sample\r\nOutlet;Date;Tokens\r\n${rows.join("\r\n")}\r\n` });
const runPrevalence = (...flags) => runCli(["prevalence", modelPath, "en.csv", ...flags], { cwd });

test("prevalence prints a table for each topic", () => {
  expect(runPrevalence("--by", "outlet").stdout).toMatch(/First {2}en0_0.*\n.*\n.*% to .*% +2 {2}=A1\n/);
});

test("prevalence writes a CSV row for each value, period and topic", () => {
  expect(runPrevalence("--by", "outlet", "--period", "month", "-o", "out.csv").status).toBe(0);
  const [header, ...lines] = readFileSync(join(cwd, "out.csv"), "utf8").trim().split("\n");
  expect(header).toBe("Outlet,month,topic,name,alignment,mark,documents,share,low,high");
  expect(lines).toHaveLength(12);
  expect(lines[namedTopic]).toMatch(new RegExp(`^'=A1,2025-01,${namedTopic},First,[\\d.]+,,1,0\\.9`));
});

test.each([
  [["--by", "paper"], "The fields are: lang, Outlet, Date"],
  [["-o", "en.csv"], "is the same file as"],
  [["--date-order", "dmy"], "--date-order requires --period"],
])("prevalence rejects %j", (flags, message) => {
  expect(runPrevalence(...flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("prevalence groups by every --by, in text, JSON and tables", () => {
  const flags = ["--by", "outlet", "--by", "lang"];
  expect(runPrevalence(...flags).stdout).toMatch(/ 2 {2}=A1 {2}en\n.* 1 {2}Post {2}en\n/);
  expect(JSON.parse(runPrevalence(...flags, "--json").stdout)).toMatchObject({
    fields: ["Outlet", "lang"],
    groups: [{ values: ["=A1", "en"] }, { values: ["Post", "en"] }],
  });
  expect(runPrevalence(...flags, "--period", "month", "-o", "both.csv").status).toBe(0);
  const lines = readFileSync(join(cwd, "both.csv"), "utf8").trim().split("\n");
  expect(lines[0]).toMatch(/^Outlet,lang,month,topic,/);
  expect(lines.at(-1)).toMatch(/^Post,en,2025-02,3,/);
});

test.each([[["--by", "outlet"]], [["--by", "outlet", "--by", "outlet"]]])("%j gives by and value in JSON", (flags) => {
  const result = JSON.parse(runPrevalence(...flags, "--json").stdout);
  expect(Object.keys(result)).toEqual(["by", "groups", "languages", "leftOut"]);
  expect(Object.keys(result.groups[0])).toEqual(["value", "documents", "topics"]);
  expect([result.by, result.groups[0].value]).toEqual(["Outlet", "=A1"]);
});

test("fields whose names collide with a result column, or contain a comma, get distinct columns", () => {
  const directory = createTempDirectory({ "en.csv": 'share,metadata_share,"a,b",tokens\nx,y,z,en0_0\n' });
  const flags = ["--by", "share", "--by", "metadata_share", "--by", "a,b", "-o", "out.csv"];
  expect(runCli(["prevalence", modelPath, "en.csv", ...flags], { cwd: directory }).status).toBe(0);
  expect(readFileSync(join(directory, "out.csv"), "utf8")).toMatch(
    /^\uFEFFmetadata_metadata_share,metadata_share,"a,b",topic,.*\nx,y,z,0,/,
  );
});

describe("a topic that only one language has", async () => {
  const { model, documents, markedTopic } = await trainOneLanguageTopic();
  const cwd = createTempDirectory({ "all.jsonl": toJsonLines(documents) });
  await model.save(join(cwd, "model.ctm"));
  const runPrevalence = (...flags) => runCli(["prevalence", "model.ctm", "all.jsonl", ...flags], { cwd });

  test("has no share by country in text, JSON and tables, and the warning gives the cause and a hint", async () => {
    const { stdout, stderr } = runPrevalence("--by", "country");
    const tables = stdout.split("\n\n");
    expect(tables.map((table) => /not comparable +90 {2}Germany/.test(table)).indexOf(true)).toBe(markedTopic);
    expect(tables.filter((table) => table.includes("not comparable"))).toHaveLength(1);
    expect(stderr).toContain("estimated from 90 linked pairs");
    expect(stderr).toMatch(new RegExp(`Warning: topic ${markedTopic} is not aligned .* --languages`));

    const [{ topics }] = (await model.prevalence(documents, { by: "country" })).groups;
    expect(topics.map(({ comparable, share }) => [comparable, typeof share])).toEqual(
      topics.map(({ topic }) => (topic === markedTopic ? [false, "undefined"] : [undefined, "number"])),
    );
    expect(runPrevalence("--by", "country", "-o", "out.csv").status).toBe(0);
    const lines = readFileSync(join(cwd, "out.csv"), "utf8").split("\n");
    expect(lines[1 + markedTopic]).toMatch(/^Germany,.*,one-language,90,,,\r?$/);
  });

  test("is labelled with the words of the selected language", () => {
    expect(runPrevalence("--languages", "de").stdout).toMatch(/^0 .*de\d_/);
  });

  test("is compared within one language", () => {
    const { stdout, stderr } = runPrevalence("--period", "month", "--languages", "English", "--json");
    const { groups, languageBias } = JSON.parse(stdout);
    expect([languageBias, stderr]).toEqual([undefined, ""]);
    expect(groups.map(({ documents, topics }) => [documents, topics[markedTopic].share])).toEqual([
      [60, expect.closeTo(0.25, 1)],
      [60, expect.closeTo(0.25, 1)],
    ]);
  });
});

test.each([
  ["fr", 'no language "fr"'],
  ["de", "no document in the selected languages: de"],
])("prevalence rejects --languages %s", (lang, message) => {
  expect(runPrevalence("--languages", lang)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
