// Text version 1 is the preprocessing of release 0.1.0, which produced the expected values here.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildLanguageModel, loadModel, train } from "../../lib/index.js";
import { createTempPath } from "../support/files.ts";
import { formatKeptWords } from "../support/preprocessing.ts";
import { packContainer, RELEASES, unpackContainer } from "../support/stored.ts";

test.each([
  ["en", "RT @mayor: flood https://example.org/maps", "rt mayor flood https example org maps"],
  ["de", "Regie-\nrung", "regie rung"],
  ["el", "είναι από σχολείο", "είναι από σχολείο"],
  ["ko", "학교에 학교를", "학교에 학교를"],
  ["vi", "y tế thuỷ thủy", "tế thuỷ thủy"],
  ["he", 'צה"ל', "צה"],
  ["zh", "台灣積體電路製造", "台灣積 體電 路 製 造"],
])("the presets keep the released preprocessing of %s", async (lang, text, expected) => {
  for (const options of [{ textVersion: 1 }, { preset: "hao-paul" }, { preset: "tam-schultz" }]) {
    expect(await formatKeptWords(lang, text, options)).toBe(expected);
  }
  expect(await formatKeptWords(lang, text)).not.toBe(expected);
});

test("a model of format version 1 reads the words within a URL", async () => {
  const model = await loadModel(RELEASES[0].path("model"));
  expect(await model.infer({ lang: "en", text: "http://example.org/rain" })).toMatchObject({ known: 1, unknown: 3 });
});

test("an unfinished checkpoint resumes with its own text version", async () => {
  const documents = [{ lang: "en", text: "river flood https://example.org/maps" }];
  const checkpoint = createTempPath("checkpoint");
  const options = { topics: 2, iterations: 5, checkpoint };
  const { summary } = await train(documents, { ...options, textVersion: 1 });
  const container = unpackContainer(readFileSync(checkpoint));
  container.sections.state.sweeps = 4;
  container.sections.state.samples = 1;
  writeFileSync(checkpoint, packContainer(container));
  const notices = [];
  const resumed = await train(documents, { ...options, onNotice: (notice) => notices.push(notice) });
  expect(notices).toContain("Resuming after sweep 4.");
  expect(resumed.summary.languages).toEqual(summary.languages);
  // That run has finished, so the next one gets the default.
  expect((await train(documents, options)).summary.languages.en.tokens).toBe(2);
});

test("the sentences of a language model are segmented with the selected version", async () => {
  const documents = [{ lang: "ca", text: "la intel·ligència" }];
  const countTokens = async (options) =>
    (await (await buildLanguageModel(documents, options)).score(documents, options)).tokens;
  expect([await countTokens({}), await countTokens({ textVersion: 1 })]).toEqual([3, 5]);
});
