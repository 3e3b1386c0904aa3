import { readFileSync } from "node:fs";
import { join } from "node:path";
import seedrandom from "seedrandom";
import { beforeAll, describe, expect, test } from "vitest";
import { check, loadModel, readCorpus, train } from "../../../lib/index.js";
import { createTempDirectory, fromJsonLines, NEWS_FILES, runCli, toJsonLines } from "../../support/files.ts";
import { MINIMAL_TRAINING, readDocuments } from "../../support/reading.ts";

const [english, german, spanish, chinese] = NEWS_FILES.map((path) => fromJsonLines(readFileSync(path, "utf8")));
const ARABIC_TEXT = "أعلن البنك المركزي اليوم عن خفض أسعار الفائدة في البلاد";
const SWAHILI_TEXT =
  "Benki kuu ya nchi imepunguza riba kwa sababu bei za chakula na mafuta zimeshuka katika mwaka huu.";
const AYMARA_TEXTS = [
  "Jichhürunakanx markasan jaqinakapax wali llakitaw jikxatasipxi, kunatix jallux janiw purkiti yapunakaru.",
  "Yatiqañ utanakanx wawanakax aymar aru yatiqapxi, ukhamarak qillqañsa ullañsa yatichirinakampi yatiqapxaraki.",
  "Markasan jaqinakapax yapunakaru sarapxi, kunatix jichhürunakanx jallux purkiti ukhamarak wawanakax yatiqapxi.",
];

const removeLanguages = (documents) => documents.map(({ lang, ...document }) => document);
const listLanguages = (documents) => documents.map(({ lang }) => lang);
const toLines = (documents) => documents.map(({ text }) => text.replaceAll("\n", " ")).join("\n");

describe("in training", () => {
  test("a one-shot stream without tags gives the same model as the tagged documents", async () => {
    const documents = [...english, ...german, ...spanish, ...chinese];
    async function* streamDocuments() {
      for (const [index, document] of documents.entries()) {
        yield { ...document, lang: [undefined, "auto", "und", ""][index % 4] };
      }
    }
    const [tagged, untagged] = await Promise.all(
      [documents, streamDocuments()].map((input) => train(input, MINIMAL_TRAINING)),
    );
    expect(untagged.summary.inputHashes).toEqual(tagged.summary.inputHashes);
    expect(untagged.summary.identified).toMatchObject({ en: english.length, zh: chinese.length });
    expect(tagged.summary).not.toHaveProperty("identified");
  });

  test("finds a language that starts after the first window", async () => {
    const filler = Array(1 << 15).fill({ text: "" });
    const documents = removeLanguages([...english, ...filler, ...german]);
    const { identified } = await check(documents, MINIMAL_TRAINING);
    expect(identified).toEqual({ en: english.length, de: german.length });
  });

  test("sets rare and unidentifiable documents aside, and keeps their rows", async () => {
    const strayDocuments = [
      { id: "tagged", lang: "ar", text: ARABIC_TEXT },
      { id: "untagged", lang: "undetected", text: SWAHILI_TEXT },
      { id: "link", text: "https://example.org/the/news @the_user 12" },
    ];
    const documents = [...english, ...strayDocuments];
    const path = join(createTempDirectory(), "m.ctm");
    await (await train(documents, { topics: 2, iterations: 1 })).save(path);
    const model = await loadModel(path);
    expect(model.languages).toEqual(["en"]);
    expect(model.summary.setAside).toEqual({ ar: 1, sw: 1, und: 1 });
    expect(await model.infer(strayDocuments)).toMatchObject(["ar", "sw", "und"].map((lang) => ({ lang, known: 0 })));
  });

  test("supervision for a language that is set aside does not stop the run, and a preset keeps it", async () => {
    const documents = [...english, german[0]];
    const dictionary = { languages: ["en", "de"], pairs: [["bank", "Bank"]] };
    const documentLinks = [{ sourceLang: "en", sourceId: english[0].id, targetLang: "de", targetId: german[0].id }];
    expect(await check(documents, { dictionary, documentLinks })).toMatchObject({ setAside: { de: 1 }, problems: [] });
    expect(await check(documents, { ...MINIMAL_TRAINING, preset: "hao-paul", dropCommonest: 0 })).not.toHaveProperty(
      "setAside",
    );
  });

  test("seed words of a language that is set aside are left out", async () => {
    const seedWords = [
      { name: "Money", lang: "en", words: ["bank"] },
      { name: "Money", lang: "de", words: ["Bank"] },
      { name: "Weather", lang: "de", words: ["Sturm"] },
    ];
    const options = { topics: 2, iterations: 1, languages: ["en"] };
    const model = await train([...english, ...german], { ...options, seedWords });
    expect(model.topics().map(({ name }) => name)).toEqual(["Money", undefined]);
    expect(model.summary.warnings).toContainEqual(expect.stringMatching(/set aside: de\. .*"Weather"/));
    const unseeded = await train([...english, ...german], { ...options, seedWords: seedWords.slice(1) });
    expect(unseeded.topics().map(({ name }) => name)).toEqual([undefined, undefined]);
  });

  test("each untagged topic of a codebook may be in its own language", async () => {
    const seedWords = [
      { name: "Weather", words: ["storm", "rain"] },
      { name: "Health", words: ["Krankenhaus"] },
    ];
    expect((await check([...english, ...german], { seedWords })).problems).toEqual([]);
  });

  test("ready tokens keep a rare language, and a special code", async () => {
    const toTokens =
      (lang) =>
      ({ text }) => ({ lang, tokens: text.split(" ") });
    const documents = [...english.map(toTokens("mul")), toTokens("de")(german[0])];
    expect(Object.keys((await check(documents, MINIMAL_TRAINING)).languages)).toEqual(["mul", "de"]);
  });

  test("short Han titles are Japanese among documents with kana, and Chinese otherwise", async () => {
    const titles = ["般若心経", "愛染明王", "東大寺大仏殿", "平安時代"].map((text) => ({ text }));
    expect((await check([...titles, { text: "源氏物語のあらすじ" }], MINIMAL_TRAINING)).identified).toEqual({ ja: 5 });
    expect((await check(titles, MINIMAL_TRAINING)).identified).toEqual({ zh: 4 });
  });

  test("short texts of one language are identified together", async () => {
    const texts = [
      "The bank cuts rates",
      "Team wins the match",
      "Storm hits the coast",
      "Prices rise in March",
      "A vaccine for children",
    ];
    expect(
      (
        await check(
          texts.map((text) => ({ text })),
          MINIMAL_TRAINING,
        )
      ).identified,
    ).toEqual({ en: texts.length });
  });

  test("keeps every language of a small tagged corpus", async () => {
    const model = await train([...english.slice(0, 12), german[0]], MINIMAL_TRAINING);
    expect(model.languages).toEqual(["en", "de"]);
  });

  test("the option languages selects, even a rare language", async () => {
    const documents = removeLanguages([...english, ...spanish, german[0]]);
    const report = await check(documents, { ...MINIMAL_TRAINING, languages: ["English", "deu"] });
    expect(Object.keys(report.languages)).toEqual(["en", "de"]);
    expect(report.setAside).toEqual({ es: spanish.length });
    await expect(check(english, { languages: ["fr"] })).rejects.toThrow(/No document is in fr. The input has: en/);
  });

  test("a language that the detector lacks is unidentified, unless some of its documents are tagged", async () => {
    const documents = [...removeLanguages(english.slice(0, 9)), { text: AYMARA_TEXTS[2] }];
    expect((await check(documents, MINIMAL_TRAINING)).setAside).toEqual({ und: 1 });
    const tagged = AYMARA_TEXTS.slice(0, 2).map((text) => ({ lang: "ay", text }));
    expect((await check([...documents, ...tagged], MINIMAL_TRAINING)).identified).toEqual({ en: 9, ay: 1 });
  });

  test("untagged documents join a tagged language that the detector names otherwise", async () => {
    const tagged = chinese.slice(0, 20).map((document) => ({ ...document, lang: "zh-Hant" }));
    const { identified } = await check([...tagged, ...removeLanguages(chinese.slice(20, 40))], MINIMAL_TRAINING);
    expect(identified).toEqual({ "zh-Hant": 20 });
  });
});

describe("with a model", () => {
  let model;
  beforeAll(async () => {
    model = await train([...english, ...german], { topics: 4, iterations: 10 });
  });

  test("untagged documents get the results of tagged ones, on any thread count", async () => {
    const documents = [...english.slice(0, 5), ...german.slice(0, 5)];
    const expected = await model.infer(documents);
    for (const threads of [1, 2]) expect(await model.infer(removeLanguages(documents), { threads })).toEqual(expected);
  });

  test("search and classification keep the rows of other languages, and an index counts them", async () => {
    const documents = removeLanguages([spanish[0], german[1], { text: AYMARA_TEXTS[0] }]);
    const index = await model.index(removeLanguages([spanish[0], ...english]));
    expect([index.size, index.setAside]).toEqual([english.length, { es: 1 }]);
    const results = await index.search(documents, { top: 1 });
    expect(listLanguages(results)).toEqual(["es", "de", "und"]);
    expect(results.map(({ matches }) => matches[0]?.id)).toEqual([undefined, german[1].id, undefined]);

    const classifier = await model.classifier(removeLanguages([spanish[0], ...english.slice(0, 40)]));
    const expected = await (await model.classifier(english.slice(0, 40))).classify(german[1]);
    expect(await classifier.classify(documents)).toMatchObject([{ labels: [] }, expected, { labels: [] }]);
  });

  test("the fraction of documents in an unknown tagged language does not depend on their order", async () => {
    const createDocuments = (lang, count) => Array(count).fill({ lang, tokens: ["bank"] });
    expect(await model.infer([...createDocuments("fr", 450), ...createDocuments("en", 4200)])).toHaveLength(4650);
    await expect(model.infer([...createDocuments("en", 8), ...createDocuments("fr", 1)])).rejects.toThrow(/"fr"/);
  });

  test("a query of numbers gets a language of the model", async () => {
    expect(model.languages).toContain((await model.infer({ text: "2010" })).lang);
  });

  test("a query that mostly quotes a foreign title passes the language check", async () => {
    const text = "In Saudi-Arabien verbot das Committee for the Promotion of Virtue and the Prevention of Vice";
    expect((await model.infer({ lang: "de", text })).lang).toBe("de");
    const prose = "The committee for the promotion of virtue has banned the sale of roses in all of the shops";
    await expect(model.infer({ lang: "de", text: prose })).rejects.toMatchObject({ code: "WRONG_LANGUAGE" });
  });

  test("known names do not make a post in another language one of the model's", async () => {
    const names = "hospital bank film festival";
    const texts = [`Vou dar um ingresso pra essa bandeirinha do ${names}`, `${AYMARA_TEXTS[0]} ${names}`];
    for (const { lang, known } of await model.infer(texts.map((text) => ({ text })))) {
      expect(model.languages).not.toContain(lang);
      expect(known).toBe(0);
    }
    expect((await model.infer({ text: `Tickets are on sale for the ${names}` })).lang).toBe("en");
  });

  describe("on random excerpts", () => {
    const random = seedrandom("identification");
    const randomInteger = (limit) => Math.floor(random() * limit);
    const excerpts = Array.from({ length: 400 }, () => {
      const documents = [english, german, spanish, chinese][randomInteger(4)];
      const { lang, text } = documents[randomInteger(documents.length)];
      return { lang, text: text.slice(randomInteger(Math.max(1, text.length - 100))).slice(0, 100) };
    });
    const identify = async (documents, options = {}) =>
      listLanguages(await model.infer(removeLanguages(documents), options));

    test("97% get their language, and none that the model lacks gets one that it has", async () => {
      const langs = await identify(excerpts);
      const isInModel = (lang) => model.languages.includes(lang);
      const inModel = excerpts.flatMap(({ lang }, index) => (isInModel(lang) ? [lang === langs[index]] : []));
      expect(inModel.filter(Boolean).length / inModel.length).toBeGreaterThanOrEqual(0.97);
      expect(excerpts.filter(({ lang }, index) => !isInModel(lang) && isInModel(langs[index]))).toEqual([]);
    });

    test("the language depends neither on the other documents nor on the thread count", async () => {
      const expected = await identify(excerpts, { threads: 1 });
      const indices = excerpts.map(() => randomInteger(excerpts.length)).slice(0, 100);
      const actual = await identify(
        indices.map((index) => excerpts[index]),
        { threads: 2 },
      );
      expect(actual).toEqual(indices.map((index) => expected[index]));
    });

    test("URLs, mentions, markup and Unicode decomposition change no language", async () => {
      const noises = [
        (text) => `${text} https://example.org/the/news/of/the/day`,
        (text) => `@the_user @der_nutzer ${text}`,
        (text) => `<p class="the and of">${text}</p>`,
        (text) => text.normalize("NFD"),
      ];
      const noisy = excerpts.map(({ text }) => ({ text: noises[randomInteger(noises.length)](text) }));
      expect(await identify(noisy)).toEqual(await identify(excerpts));
    });

    test("random letters seldom get a language of the model", async () => {
      const createWord = () =>
        String.fromCharCode(...Array.from({ length: 4 + randomInteger(6) }, () => 97 + randomInteger(26)));
      const documents = excerpts.map(() => ({ text: Array.from({ length: 12 }, createWord).join(" ") }));
      const accepted = (await identify(documents)).filter((lang) => model.languages.includes(lang));
      expect(accepted.length / documents.length).toBeLessThan(0.01);
    });
  });

  test("pairing ignores a stray document in a third language of the model", async () => {
    const trilingualModel = await train([...english, ...german, ...spanish], { topics: 4, iterations: 10 });
    const pairs = await trilingualModel.pair(removeLanguages([spanish[0], ...english, ...german]));
    expect(new Set(pairs.map(({ sourceLang, targetLang }) => `${sourceLang}-${targetLang}`))).toEqual(
      new Set(["en-de"]),
    );
  });

  test("the command line identifies a query, and counts what it sets aside", async () => {
    const cwd = createTempDirectory({ "posts.jsonl": toJsonLines(removeLanguages([english[0], spanish[0]])) });
    await model.save(join(cwd, "m.ctm"));
    const query = runCli(["infer", "m.ctm", "--text", "Zentralbank Zinsen", "--json"], { cwd });
    expect(JSON.parse(query.stdout).lang).toBe("de");
    expect(runCli(["infer", "m.ctm", "posts.jsonl"], { cwd }).stderr).toMatch(/Set aside 1 document .*: es 1/);
  });
});

describe("file names", () => {
  test.each([
    "to_label.txt",
    "my-notes.txt",
    "it_tickets.txt",
    "no-dupes.txt",
    "sales_ca.txt",
    "news.de.txt",
    "eng_Latn.devtest",
  ])("English text in %s is English", async (name) => {
    expect(listLanguages(await readDocuments({ [name]: toLines(english.slice(0, 5)) }))).toEqual(Array(5).fill("en"));
  });

  test("a code that is also a word counts only beside another language's file", async () => {
    expect(listLanguages(await readDocuments({ "news_it.txt": "12" }))).toEqual(["und"]);
    expect(await readDocuments({ "news_it.txt": "12", "news_de.txt": "12" })).toMatchObject([
      { lang: "it", id: "1" },
      { lang: "de", id: "1" },
    ]);
  });

  test("a language with several scripts does not win against the text", async () => {
    const text = `${ARABIC_TEXT} بعد أن قال إن هذا هو الحل الذي كان على كل من في الحكومة أن يقبل به`;
    expect(listLanguages(await readDocuments({ "ky.txt": text }))).toEqual(["ar"]);
    expect(listLanguages(await readDocuments({ "ky.txt": toLines([chinese[0]]) }))).toEqual(["zh"]);
  });

  test("auto= overrides the name", async () => {
    const files = { "ay.txt": SWAHILI_TEXT };
    expect(listLanguages(await readDocuments(files, { inputs: ["auto=ay.txt"] }))).toEqual(["sw"]);
  });
});

test("identifies 97% of 100-character texts", { tags: "corpora" }, async () => {
  const documents = await Array.fromAsync(await readCorpus(join(process.env.CROSSTOPIC_DATA, "sib200/test")));
  const expected = documents.filter(({ lang, text }) => lang !== "ay" && text.length >= 100);
  const lines = toJsonLines(expected.map(({ text }) => ({ text: text.slice(0, 100) })));
  const actual = await readDocuments({ "texts.jsonl": lines });
  expect(actual.filter(({ lang }, index) => lang === expected[index].lang).length / expected.length).toBeGreaterThan(
    0.97,
  );
});
