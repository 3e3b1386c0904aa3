import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import {
  DICTIONARIES,
  EN_ZH_DICTIONARY,
  measureTopicAgreement,
  selectLinkedArticles,
  selectUnlinkedArticles,
} from "../../support/example-news.ts";
import { createTempDirectory, runCli, toJsonLines } from "../../support/files.ts";

describe.each(["native", "reference"])("with the %s engine", (engine) => {
  test("a dictionary aligns unlinked languages", async () => {
    const notices = [];
    const model = await train(selectUnlinkedArticles("en", "zh"), {
      engine,
      topics: 7,
      iterations: 150,
      dictionary: EN_ZH_DICTIONARY,
      onNotice: (notice) => notices.push(notice),
    });
    expect(notices).toEqual([
      expect.stringMatching(
        /^Using softlink\+voclink: no id links documents, and the dictionary has \d+ usable pairs.$/,
      ),
    ]);
    expect(await measureTopicAgreement(model)).toBeGreaterThan(0.8);
  });

  test("SOFTLINK and VOCLINK with an empty dictionary equal LDA under the paper's preset", async () => {
    const options = { engine, preset: "hao-paul", iterations: 10, dictionary: { languages: ["en", "de"], pairs: [] } };
    const trainTopics = async (method) =>
      (await train(selectLinkedArticles("en", "de"), { ...options, method })).topics();
    const expected = await trainTopics("lda");
    expect(await trainTopics("softlink")).toEqual(expected);
    expect(await trainTopics("voclink+softlink")).toEqual(expected);
  });
});

test("dictionaries are composed through a pivot language that is not in the corpus", async () => {
  const documents = selectUnlinkedArticles("de", "es");
  const model = await train(documents, { topics: 7, dictionary: DICTIONARIES });
  expect(model.summary.aligned.flat().sort()).toEqual(["de", "es"]);
  expect(await measureTopicAgreement(model)).toBeGreaterThan(0.8);
  expect(await measureTopicAgreement(await train(documents, { topics: 7, method: "lda" }))).toBeLessThan(0.5);
});

test("the NO_BRIDGE error suggests a command whose output, once translated, is a dictionary", async () => {
  const cwd = createTempDirectory({ "my news.jsonl": toJsonLines(selectUnlinkedArticles("en", "zh")) });
  const trainArguments = ["train", "my news.jsonl", "-o", "m.ctm"];
  expect(runCli(trainArguments, { cwd }).stderr).toContain(
    "crosstopic check 'my news.jsonl' --words-to-translate words.csv",
  );

  const writeTemplate = () => runCli(["check", "my news.jsonl", "--words-to-translate", "words.csv"], { cwd });
  const trainWithTemplate = () => runCli([...trainArguments, "--dictionary", "words.csv", "--topics", "7"], { cwd });
  expect(writeTemplate().status).toBe(0);
  expect(trainWithTemplate().stderr).toMatch(/words.csv holds no translations/);

  const translations = new Map(
    EN_ZH_DICTIONARY.pairs.flatMap(([en, zh]) => [
      [en, zh],
      [zh, en],
    ]),
  );
  const appendTranslation = (line, word) => line + (translations.get(word) ?? "");
  const path = join(cwd, "words.csv");
  writeFileSync(path, readFileSync(path, "utf8").replace(/^\w+,(.+),\w+,$/gm, appendTranslation));
  expect(trainWithTemplate()).toMatchObject({ status: 0, stderr: expect.stringMatching(/Using softlink\+voclink/) });
  expect(writeTemplate()).toMatchObject({ status: 2, stderr: expect.stringMatching(/may hold your translations/) });
});
