import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { check, loadModel, train } from "../../../lib/index.js";
import { createTempDirectory, fromJsonLines, NEWS_FILES, runCli, toJsonLines } from "../../support/files.ts";
import { extractWords, MINIMAL_TRAINING } from "../../support/reading.ts";

const [english, german, spanish, chinese] = NEWS_FILES.map((path) => fromJsonLines(readFileSync(path, "utf8")));

function relabelDocuments(documents, lang) {
  return documents.map((document) => ({ ...document, lang }));
}

function expectWrongLanguage(promise, pattern) {
  return expect(promise).rejects.toMatchObject({ code: "WRONG_LANGUAGE", message: expect.stringMatching(pattern) });
}

let model;
beforeAll(async () => {
  model = await train([...english, ...german, ...chinese], { topics: 4, iterations: 10 });
});

describe("in training", () => {
  test.each([
    ["German", "en", german, /"en" looks like German/],
    ["Chinese", "de", chinese, /"de" is in the Han script/],
    ["Spanish", "zh", spanish, /"zh" looks like Spanish/],
    ["Chinese", "ja", chinese, /"ja" is in the Han script/],
  ])("rejects %s text declared as %s", async (_, lang, documents, pattern) => {
    await expectWrongLanguage(train(relabelDocuments(documents, lang), MINIMAL_TRAINING), pattern);
  });

  test("rejects one file among several, unless the check is turned off", async () => {
    const mislabeled = relabelDocuments(german.slice(0, 9), "en");
    const cwd = createTempDirectory({ "a.jsonl": toJsonLines(english), "b.jsonl": toJsonLines(mislabeled) });
    const args = ["train", ".", "-o", "m.ctm", "--links", "none", "--iterations", "1"];
    expect(runCli(args, { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/b.jsonl: .* German.*--no-check-language/),
    });
    expect(runCli([...args, "--no-check-language"], { cwd }).status).toBe(0);
    // A model that was trained without the check never applies it.
    const uncheckedModel = await loadModel(join(cwd, "m.ctm"));
    expect((await uncheckedModel.infer({ ...chinese[0], lang: "en" })).known).toBe(0);
  });

  test("warns of a minority in another language, and of English under a language without a stop list", async () => {
    const collectNotices = async (documents) => {
      const notices = [];
      await train(documents, { ...MINIMAL_TRAINING, links: "none", onNotice: (notice) => notices.push(notice) });
      return notices.join("\n");
    };
    const mostlyEnglish = [...english.slice(0, 40), ...relabelDocuments(german.slice(0, 10), "en")];
    expect(await collectNotices(mostlyEnglish)).toMatch(/10 of 50 .* Document 41 \(de\)/);
    expect(await collectNotices(relabelDocuments(english, "ay"))).toMatch(/"ay" looks like English/);
    expect(await collectNotices([...english, ...german, ...spanish, ...chinese])).toBe("");
  });

  test("rejects English swapped with a language without a stop list", async () => {
    const aymaraText = "Jichhürunakanx markasan jaqinakapax wali llakitaw jikxatasipxi. ".repeat(5);
    const aymaraAsEnglish = Array(10).fill({ lang: "en", text: aymaraText });
    const { warnings } = await check(aymaraAsEnglish, MINIMAL_TRAINING);
    expect(warnings).toEqual([expect.stringMatching(/"en" has almost none/)]);
    const swapped = [...aymaraAsEnglish, ...relabelDocuments(english, "ay")];
    await expectWrongLanguage(train(swapped, MINIMAL_TRAINING), /looks like English/);
  });

  test.each(["sr", "sr-Latn"])("accepts Serbian in Latin script as %s", async (lang) => {
    const text = "Narodna banka Srbije je danas smanjila referentnu kamatnu stopu. ".repeat(9);
    expect(await extractWords(lang, text)).toContain("banka");
  });
});

describe("with a model", () => {
  test("inference, indexing, search and classification reject the wrong language", async () => {
    const index = await model.index(english);
    const classifier = await model.classifier(english.slice(0, 40));
    const query = { ...german[0], lang: "en" };
    const batch = relabelDocuments(spanish, "de");
    await expectWrongLanguage(model.infer(query), /looks like German/);
    await expectWrongLanguage(model.infer(batch), /looks like Spanish/);
    await expectWrongLanguage(model.index(batch), /looks like Spanish/);
    await expectWrongLanguage(index.search(query), /looks like German/);
    await expectWrongLanguage(classifier.classify(batch), /looks like Spanish/);
  });

  test("--no-check-language turns the check off for a query", async () => {
    const cwd = createTempDirectory();
    await model.save(join(cwd, "m.ctm"));
    const args = ["infer", "m.ctm", "--lang", "en", "--text", german[0].text];
    expect(runCli(args, { cwd }).status).toBe(2);
    expect(runCli([...args, "--no-check-language"], { cwd }).status).toBe(0);
  });

  test("the vocabulary identifies text that has no stop words", async () => {
    const keywords = model.topics({ top: 10 }).flatMap(({ words }) => words.de.map(({ word }) => word));
    await expectWrongLanguage(model.infer({ lang: "en", text: keywords.join(" ") }), /German/);
  });

  test("sets looksLike on a single outlier, and on a short query", async () => {
    const results = await model.infer([...english.slice(0, 9), { ...german[0], lang: "en" }]);
    expect(results.map(({ looksLike }) => looksLike)).toEqual([...Array(9), "de"]);
    expect((await model.infer({ lang: "de", text: "the central bank and interest rates" })).looksLike).toBe("en");
  });

  test.each([
    ["zh", "iPhone 15 Pro Max"],
    ["de", "Game of Thrones"],
    ["en", "de facto, a la carte"],
    ["en", "Kinkaku-ji (金閣寺)"],
    ["de", "2025 🙂"],
  ])("does not set looksLike on the %s query %s", async (lang, text) => {
    expect(await model.infer({ lang, text })).not.toHaveProperty("looksLike");
  });
});
