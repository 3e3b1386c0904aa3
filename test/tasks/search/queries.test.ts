// Queries as people type them: without a language or accents, with symbols, unfinished, and misspelt.
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { loadModel, train } from "../../../lib/index.js";
import { selectLinkedArticles } from "../../support/example-news.ts";
import { createTempPath } from "../../support/files.ts";
import { RELEASES } from "../../support/stored.ts";

const OPTIONS = { topics: 2, iterations: 5, threads: 1 };
const newsModel = await train(selectLinkedArticles("en", "de", "zh"), OPTIONS);
const oldModel = await loadModel(RELEASES[0].path("model"));

/** Indexes each of `texts`, with itself as its id. */
function indexTexts(model, lang, texts) {
  return model.index(texts.map((text) => ({ id: text, lang, text })));
}

async function searchIds(index, query, options = {}) {
  return (await index.search(query, options)).matches.map(({ id }) => id);
}

async function saveAndLoad(model, index) {
  const path = createTempPath("index");
  await index.save(path);
  return model.loadIndex(path);
}

describe("accents", async () => {
  const unaccented = [
    ["fr", "chateau", "château"],
    ["fr", "forets", "forêt"],
    ["fr", "deja vu", "déjà-vu"],
    ["fr", "bibliotheque", "bibliothèque"],
    ["fr", "coeur", "cœur"],
    ["pl", "krakow", "Kraków"],
    ["pl", "lodz", "Łódź"],
    ["de", "strasse", "Straße"],
    ["de", "muenchen", "München"],
    ["de", "Göthe", "Goethe"],
    ["el", "ακροπολη", "Ακρόπολη"],
    ["ru", "елка", "ёлка"],
    ["vi", "duong pho", "đường phố"],
    ["vi", "cho", "chợ"],
  ];
  const distinct = [
    ["hi", "कल", "कुल"],
    ["th", "ขาว", "ข้าว"],
    ["ja", "バス", "パス"],
    ["ru", "заика", "зайка"],
  ];
  const langs = new Set([...unaccented, ...distinct].map(([lang]) => lang));
  const documents = [...langs].flatMap((lang) => ["1", "2"].map((id) => ({ id, lang, text: "lorem ipsum" })));
  const model = await train(documents, { ...OPTIONS, checkLanguage: false, minDocuments: 1 });
  const exactOnly = { prefix: false, typos: false };

  test.each(unaccented)("in %s, %s finds %s", async (lang, text, expected) => {
    const index = await indexTexts(model, lang, [expected, "lorem"]);
    expect(await searchIds(index, { lang, text }, exactOnly)).toEqual([expected]);
  });

  test.each(distinct)("in %s, %s does not find %s", async (lang, text, other) => {
    const index = await indexTexts(model, lang, [text, other]);
    expect(await searchIds(index, { lang, text }, exactOnly)).toEqual([text]);
  });

  test("the form that was typed ranks first", async () => {
    const index = await indexTexts(model, "fr", ["forêt", "foret"]);
    expect(await searchIds(index, "foret")).toEqual(["foret", "forêt"]);
    expect(await searchIds(index, "forêt")).toEqual(["forêt", "foret"]);
  });
});

describe.each([
  ["2", newsModel],
  ["1", oldModel],
])("symbols with text version %s", (_, model) => {
  const names = ["C++", "C#", "F#", "C", "R", ".NET", "Node.js", "B2"];
  const texts = [...names.map((name) => `${name} compiler`), "compiler", "net compiler", "node compiler"];

  test("are distinct, also in a saved index", async () => {
    const index = await indexTexts(model, "en", [...texts, "vitamin A", "vitamin D"]);
    for (const candidate of [index, await saveAndLoad(model, index)]) {
      for (const text of [...texts, "vitamin A", "vitamin D"]) {
        expect((await searchIds(candidate, { lang: "en", text: text.toLowerCase() }))[0]).toBe(text);
      }
      for (const name of names.slice(0, 5)) expect(await searchIds(candidate, name)).toEqual([`${name} compiler`]);
    }
  });

  test("match across languages, until their document is removed", async () => {
    const index = await indexTexts(model, "de", ["Kurs in C++", "Kurs in C"]);
    expect(await searchIds(index, { lang: "en", text: "C++" })).toEqual(["Kurs in C++"]);
    await index.remove("Kurs in C++");
    expect(await index.search({ lang: "en", text: "C++" })).toMatchObject({ known: 0, matches: [] });
  });
});

describe("prefixes and typos", async () => {
  const index = await saveAndLoad(
    newsModel,
    await indexTexts(newsModel, "en", ["cathedral", "university", "universities", "theatre", "cot", "12345"]),
  );
  const searchEnglish = (text, options) => searchIds(index, { lang: "en", text }, options);

  test("the last word is completed, also beyond its stem", async () => {
    for (const text of ["ca", "cat", "cathed", "cathedra", "gothic cathed"]) {
      expect(await searchEnglish(text, { typos: false })).toEqual(["cathedral"]);
    }
    expect(await searchEnglish("universitie", { typos: false })).toContain("universities");
    expect(await searchEnglish("the")).toEqual(["theatre"]);
    for (const text of ["cathed ", "cathed gothic", "123"]) expect(await searchEnglish(text)).toEqual([]);
    expect(await searchEnglish("cathed", { prefix: false })).toEqual([]);
  });

  test("any one edit is corrected, except in short words and numbers", async () => {
    const random = seedrandom("typos");
    for (let trial = 0; trial < 40; trial++) {
      const letters = [..."cathedral"];
      const at = Math.floor(random() * (letters.length - 1));
      const [deleteCount, ...inserted] = [[1], [0, "x"], [1, "x"], [2, letters[at + 1], letters[at]]][trial % 4];
      expect(await searchEnglish(`${letters.toSpliced(at, deleteCount, ...inserted).join("")} `)).toEqual([
        "cathedral",
      ]);
    }
    expect(await searchEnglish("12345")).toEqual(["12345"]);
    for (const text of ["cxthedrxl", "cxt", "12346"]) expect(await searchEnglish(text)).toEqual([]);
    expect(await searchEnglish("cathedrl", { typos: false })).toEqual([]);
  });

  test("an exact match ranks before a completion", async () => {
    const names = await indexTexts(newsModel, "en", ["Quorvakia", "Quorvak", "Quorvak Zelda"]);
    expect(await searchIds(names, "quorvak")).toEqual(["Quorvak", "Quorvak Zelda", "Quorvakia"]);
  });

  test("a prefix that equals the stem of one word ranks the other completions alike", async () => {
    const words = await indexTexts(newsModel, "en", ["libre", "library"]);
    const scores = (await words.search({ lang: "en", text: "libr" })).matches.map(({ score }) => score);
    expect(scores).toHaveLength(2);
    expect(scores[0]).toBeCloseTo(scores[1], 1);
  });

  test("a prefix is no exact match of an equal stem in another language", async () => {
    const documents = Object.entries({ en: "Quorvakia", de: "Quorvaken" }).map(([lang, text]) => ({
      id: lang,
      lang,
      text,
    }));
    const { matches } = await (await newsModel.index(documents)).search({ lang: "en", text: "quorvak" });
    expect(matches[0].score).toBeCloseTo(matches[1].score, 1);
  });

  test("a word of the index is corrected only to a far more frequent one", async () => {
    const names = await indexTexts(newsModel, "en", ["Quovrak", "Quorvak"]);
    expect(await searchIds(names, "quovrak")).toEqual(["Quovrak"]);
    await names.add(Array.from({ length: 50 }, (_, id) => ({ id, lang: "en", text: "Quorvak" })));
    expect(await searchIds(names, "quovrak", { top: 2 })).toEqual(["Quovrak", "Quorvak"]);
  });

  test("a word of the model is completed or corrected, and then translated", async () => {
    const german = await indexTexts(newsModel, "de", ["Regierung", "Wasser"]);
    for (const text of ["governm", "govermnent"]) {
      expect(await searchIds(german, { lang: "en", text })).toEqual(["Regierung"]);
      expect(await searchIds(german, { lang: "en", text }, { prefix: false, typos: false })).toEqual([]);
    }
  });

  test("the words of a document are found as soon as it is added", async () => {
    const growing = await newsModel.index();
    for (const id of ["Abernathy", "Quorvak", "Yolanda", "Zebulon"]) {
      expect(await searchIds(growing, id.slice(0, -1))).toEqual([]);
      await growing.add({ id, lang: "en", text: id });
      expect(await searchIds(growing, id.slice(0, -1))).toEqual([id]);
    }
  });

  test("an index of format version 1 has them too", async () => {
    const [{ path, stories }] = RELEASES;
    const oldIndex = await oldModel.loadIndex(path("index"));
    const [word] = stories.flatMap(({ lang, text }) => (lang === "en" && text.match(/\b[a-z]{7,}\b/)) || []);
    const [expected] = await searchIds(oldIndex, { lang: "en", text: word });
    expect(expected).toBeDefined();
    for (const text of [word.slice(0, 4), `${word[0]}x${word.slice(1)}`]) {
      expect(await searchIds(oldIndex, { lang: "en", text })).toContain(expected);
    }
  });
});

describe("a query without a language", async () => {
  const index = await newsModel.index(selectLinkedArticles("en", "de", "zh"));

  test.each([
    ["en", "water"],
    ["de", "Wasser"],
    ["de", "Regierng"],
    ["de", "die Bank"],
    ["en", "the bank"],
    ["zh", "政府"],
  ])("is read in %s: %s", async (lang, text) => {
    const result = await index.search(text, { top: 1, languages: "en" });
    expect(result.lang).toBe(lang);
    expect(result.matches[0].id).toBe((await searchIds(index, { lang, text }, { languages: "en" }))[0]);
  });

  test("matches a word in each language that has it", async () => {
    const homographs = await newsModel.index(["en", "de"].map((lang) => ({ id: lang, lang, text: "Gift" })));
    expect((await searchIds(homographs, "gift")).toSorted()).toEqual(["de", "en"]);
  });

  const createCopies = (lang, text, length) => Array.from({ length }, (_, id) => ({ id: `${lang}${id}`, lang, text }));

  test("is an exact match in a less probable language too", async () => {
    const names = await newsModel.index([...createCopies("de", "Quorvak", 9), ...createCopies("en", "Quorvak", 1)]);
    expect(await names.search("quorvak", { minScore: 0.5 })).toMatchObject({ lang: "de", total: 10 });
  });

  test("is read in the language that has it most often with accents", async () => {
    const documents = Array.from({ length: 30 }, (_, id) => [
      { id, lang: "en", text: id === 0 ? "vineyard chateau" : `castle tower${id}` },
      { id, lang: "fr", text: id === 0 ? "vignoble domaine" : `château tour${id}` },
    ]).flat();
    const model = await train(documents, { ...OPTIONS, checkLanguage: false, minDocuments: 1 });
    const result = await (await model.index(documents)).search("chateau", { languages: "fr" });
    expect(result.lang).toBe("fr");
    expect(result.total).toBeGreaterThanOrEqual(29);
  });

  test("has the same result after removals as in a new index", async () => {
    const kept = [...createCopies("en", "Quorvak", 3), ...createCopies("de", "Quorvak", 2)];
    const removed = createCopies("en", "water", 30).slice(3);
    const updated = await newsModel.index([...kept, ...removed]);
    await updated.remove(removed.map(({ id }) => id));
    expect(await updated.search("quorvak")).toEqual(await (await newsModel.index(kept)).search("quorvak"));
  });

  test("does not match its stop words in another language", async () => {
    const quotation = await newsModel.index([...createCopies("zh", "政府", 200), { lang: "zh", text: "政府 the" }]);
    expect(await quotation.search("the ")).toMatchObject({ lang: "en", total: 0 });
  });

  test("does not affect the other queries of its batch", async () => {
    const queries = [{ text: "bank" }, { lang: "en", text: "bank" }, { lang: "de", text: "bank" }];
    const results = await index.search(queries);
    for (const [row, query] of queries.entries()) {
      expect(results[row].matches).toEqual((await index.search(query)).matches);
    }
  });

  test("has no match if no language knows its words", async () => {
    expect(await index.search("ყველაფერი")).toMatchObject({ known: 0, matches: [] });
  });
});
