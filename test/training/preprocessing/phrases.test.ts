// Phrases through the public API. crates/text/tests/phrases.rs tests which ones are selected.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { check, evaluate, loadModel, readCorpus, train } from "../../../lib/index.js";
import { encodeCorpus } from "../../../lib/training/encoded-corpus.js";
import { resolveSeedWords } from "../../../lib/training/gibbs/seed-words.js";
import { resolveSettings } from "../../../lib/training/options.js";
import { createTempPath } from "../../support/files.ts";

const OPTIONS = { topics: 3, iterations: 30, threads: 1, checkLanguage: false };
const PHRASES = [
  ["interest rate", "tipo de interés"],
  ["human trafficking", "trata de personas"],
  ["national park", "parque nacional"],
];

/** Each pair has the phrase of its subject, among words of that subject that commas separate. */
function generatePairs(pairCount, seed) {
  const random = seedrandom(seed);
  return Array.from({ length: pairCount }, (_, index) => {
    const subject = index % PHRASES.length;
    const wordIds = Array.from({ length: 20 }, () => 100 * subject + Math.floor(60 * random()));
    return ["en", "es"].map((lang, column) => ({
      id: `${seed}${index}`,
      lang,
      text: [PHRASES[subject][column], ...wordIds.map((id) => `${lang}${id}`)].join(", "),
    }));
  });
}

const DOCUMENTS = generatePairs(60, "training").flat();
const ENGLISH = DOCUMENTS.filter(({ lang }) => lang === "en");
const model = await train(DOCUMENTS, OPTIONS);

function listTopWords(trained, lang) {
  return trained.topics({ top: 10 }).flatMap(({ words }) => words[lang].map(({ word }) => word));
}

describe("learned phrases", () => {
  test("are topic words by default, and check lists them", async () => {
    expect(listTopWords(model, "es")).toEqual(expect.arrayContaining(PHRASES.map(([, spanish]) => spanish)));
    const { languages } = await check(ENGLISH, OPTIONS);
    expect(languages.en.phrases).toEqual({ count: 3, examples: PHRASES.map(([english]) => english).sort() });
  });

  test("are off on request, with a preset, and for tokens", async () => {
    const tokenized = ENGLISH.map(({ lang, text }) => ({ lang, tokens: text.split(/\b\s*/) }));
    const countPhrases = async (documents, options) =>
      (await check(documents, { ...OPTIONS, ...options })).languages.en.phrases.count;
    expect(await countPhrases(ENGLISH, { phrases: false })).toBe(0);
    expect(await countPhrases(ENGLISH, { preset: "hao-paul", dropCommonest: 0 })).toBe(0);
    expect(await countPhrases(tokenized, {})).toBe(0);
    expect(await countPhrases(tokenized, { phrases: true })).toBe(3);
  });

  test("apply to new text after loading, in any inflection but not across punctuation", async () => {
    const path = createTempPath("phrases.ctm");
    await model.save(path);
    const loaded = await loadModel(path);
    const countKnown = async (text) => (await loaded.infer({ lang: "en", text })).known;
    expect(await countKnown("Interest Rates")).toBe(3);
    expect(await countKnown("interest. Rates")).toBe(2);
  });

  test("apply to the documents of an evaluation", async () => {
    const { reference } = await evaluate(model, { reference: DOCUMENTS });
    expect(reference.seenInTraining).toBe(DOCUMENTS.length);
  });

  test("are found by a query for one of their words, and rank first for the whole phrase", async () => {
    const texts = ["trafficking, human", "human trafficking", "national park"];
    const index = await model.index(texts.map((text) => ({ id: text, lang: "en", text })));
    const search = async (text) => (await index.search({ lang: "en", text })).matches.map(({ id }) => id);
    expect((await search("park"))[0]).toBe("national park");
    expect((await search("human trafficking"))[0]).toBe("human trafficking");
  });

  test("reveal neither the word order of a few documents nor a stop word", async () => {
    const notes = ENGLISH.slice(0, 6).map((document, index) => ({
      ...document,
      text: `${document.text}, ${index < 4 ? "secret diagnosis, " : ""}nurse zelda ward, night shift`,
    }));
    const path = createTempPath("private.ctm");
    await (await train([...notes, ...ENGLISH.slice(6)], { ...OPTIONS, stopwords: ["zelda"] })).save(path);
    const contents = readFileSync(path, "utf8");
    expect(contents).toContain("night shift");
    expect(contents).not.toMatch(/secret\sdiagnos|zelda|nurse?\sward/);
  });
});

test("a dictionary entry pairs the phrases", async () => {
  const dictionary = { languages: ["en", "es"], pairs: PHRASES };
  const options = { ...OPTIONS, dictionary, learnLexicon: false };
  const lookUp = async (phrases) => {
    const trained = await train(DOCUMENTS, { ...options, phrases });
    return (await trained.lexicon({ from: "en", to: "es", words: "interest rates" }))[0].translations;
  };
  expect(await lookUp(true)).toEqual([{ word: "tipo de interés", score: 1 }]);
  await expect(lookUp(false)).rejects.toThrow("matches nothing");
});

describe.each([true, false])("with phrases: %s, a seed phrase", (phrases) => {
  const documents = [...ENGLISH, { lang: "en", text: "Domestic workers; human error; workers; the right to park" }];

  async function resolveSeeds(words) {
    const settings = resolveSettings({ ...OPTIONS, phrases, seedWords: [{ name: "Seeded", words }] });
    const { languages, languageCounts } = await encodeCorpus(documents, settings);
    const { wordTopics, warnings } = await resolveSeedWords({ languages, languageCounts }, settings);
    const { offsets } = wordTopics[0];
    return { seeded: languages[0].surfaceForms.filter((_, id) => offsets[id + 1] > offsets[id]).sort(), warnings };
  }

  test("seeds only the phrase, however rare", async () => {
    const { seeded } = await resolveSeeds(["human trafficking", "domestic worker", "right to park", "interest ra*"]);
    expect(seeded).toEqual(["domestic workers", "human trafficking", "interest rate", "right to park"]);
  });

  test("that is absent is reported, although its words occur", async () => {
    const { seeded, warnings } = await resolveSeeds(["human rate", "trafficking"]);
    expect(seeded).toEqual(["trafficking"]);
    expect(warnings).toEqual([expect.stringContaining('"human rate"')]);
  });
});

test("a topic that is seeded by phrases grows beyond its seeds", { tags: "corpora" }, async () => {
  const corpus = await readCorpus(join(process.env.CROSSTOPIC_DATA, "parlspeech-immigration/en.jsonl.gz"));
  const seedWords = [{ name: "Trafficking", words: ["human trafficking", "domestic worker", "slavery"] }];
  const [topic] = (await train(corpus, { topics: 10, threads: 1, seedWords })).topics();
  expect(topic.share).toBeGreaterThan(0.05);
  expect(topic.words.en.map(({ word }) => word)).toEqual(expect.arrayContaining(["human trafficking", "victims"]));
});
