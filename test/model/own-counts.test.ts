// What a model shows of a language comes from that language's own tokens. Transferred counts affect only inference.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { trainNewsModels } from "../../bench/own-counts.js";
import { dropTransferredCounts, sumTransferredCounts } from "../../bench/support/counts.js";
import { TopicModel } from "../../lib/api/model.js";
import { loadModel, train } from "../../lib/index.js";
import { selectTopicWords } from "../../lib/output/report/words.js";
import { generateCorpus, sum } from "../support/corpora.ts";
import { createTempPath } from "../support/files.ts";
import { packContainer, unpackContainer } from "../support/stored.ts";

const THEMES = [0, 1, 2, 3];
/** English has four times as many documents as German. Each theme has a German word, such as `rare0`, that occurs once. */
const DOCUMENTS = generateCorpus()
  .filter(({ lang, id }) => lang === "en" || Number(id.slice(1)) < 30)
  .map((document) => {
    const theme = Number(document.id.slice(1));
    const hasRareWord = document.lang === "de" && THEMES.includes(theme);
    return hasRareWord ? { ...document, tokens: [...document.tokens, `rare${theme}`] } : document;
  });
/** The rare word translates its theme's most frequent English word. */
const PAIRS = THEMES.flatMap((theme) =>
  Array.from({ length: 30 }, (_, rank) => [`en${theme}_${rank}`, rank === 0 ? `rare${theme}` : `de${theme}_${rank}`]),
);
const OPTIONS = {
  method: "doclink+voclink",
  links: "id",
  dictionary: { languages: ["en", "de"], pairs: PAIRS },
  learnLexicon: false,
  topics: 4,
  iterations: 60,
};

const listTokens = (language) => DOCUMENTS.flatMap(({ lang, tokens }) => (lang === language ? tokens : []));
const listTopWords = (model, lang, top) => model.topics({ top }).flatMap(({ words }) => words[lang]);
const isRare = ({ word }) => word.startsWith("rare");

async function saveToContainer(model) {
  const path = createTempPath("model.ctm");
  await model.save(path);
  return unpackContainer(readFileSync(path));
}

function writeContainer(container) {
  const path = createTempPath("container");
  writeFileSync(path, packContainer(container));
  return path;
}

describe.each(["native", "reference"])("with the %s engine", (engine) => {
  const seedWords = [{ name: "Seeded", lang: "de", words: ["rare1", "de1_1"] }];

  test.each([1, 2, 3])(
    "a word's counts sum to its frequency, and give probabilities and shares (seed %i)",
    async (seed) => {
      const model = await train(DOCUMENTS, { ...OPTIONS, engine, seed, topics: 2 + seed, seedWords });
      const topics = model.topics({ top: 1000 });
      const sumCounts = (entries) => sum(entries.map(({ count }) => count));
      for (const lang of model.languages) {
        const entries = topics.flatMap(({ words }) => words[lang]);
        const tokensByWord = Map.groupBy(listTokens(lang), (token) => token);
        for (const [word, { length }] of tokensByWord) {
          expect(sumCounts(entries.filter((entry) => entry.word === word)), word).toBeCloseTo(length, 3);
        }
        const { beta } = model.summary.options;
        for (const { words } of topics) {
          const denominator = sumCounts(words[lang]) + tokensByWord.size * beta;
          for (const { count, probability } of words[lang])
            expect(probability).toBeCloseTo((count + beta) / denominator, 5);
        }
      }
      const tokenCount = listTokens("en").length + listTokens("de").length;
      for (const { share, words } of topics) {
        expect(share).toBeCloseTo(sumCounts(Object.values(words).flat()) / tokenCount, 5);
      }
    },
  );

  test("the rare translation of a frequent word is not a top word", async () => {
    const model = await train(DOCUMENTS, { ...OPTIONS, engine });
    expect(listTopWords(model, "de", 5).filter(isRare)).toEqual([]);
    expect(listTopWords(sumTransferredCounts(model), "de", 5).filter(isRare)).toHaveLength(THEMES.length);
  });

  test("each translation receives the tokens of its source word", async () => {
    const model = await train(DOCUMENTS, { ...OPTIONS, engine });
    const entries = listTopWords(sumTransferredCounts(model), "de", 1000);
    for (const theme of THEMES) {
      const total = sum(entries.filter(({ word }) => word === `rare${theme}`).map(({ count }) => count));
      expect(total).toBeCloseTo(1 + listTokens("en").filter((token) => token === `en${theme}_0`).length, 3);
    }
  });

  test("inference uses the transferred counts, also after saving and loading", async () => {
    const model = await train(DOCUMENTS, { ...OPTIONS, engine });
    const loaded = await loadModel(writeContainer(await saveToContainer(model)));
    const inferRareWords = (variant) => variant.infer({ lang: "de", tokens: ["rare0", "rare1"] }, { engine });
    const expected = await inferRareWords(sumTransferredCounts(model));
    expect(await inferRareWords(loaded)).toEqual(expected);
    expect(await inferRareWords(dropTransferredCounts(model))).not.toEqual(expected);
    expect(loaded.topics()).toEqual(model.topics());
  });
});

test("only a VOCLINK model stores transferred counts, and an incomplete matrix is rejected", async () => {
  const doclink = await saveToContainer(await train(DOCUMENTS, { ...OPTIONS, method: "doclink" }));
  expect(Object.keys(doclink.sections).filter((name) => name.includes("transferred"))).toEqual([]);
  const voclink = await saveToContainer(await train(DOCUMENTS, OPTIONS));
  delete voclink.sections["de/transferred/offsets"];
  await expect(loadModel(writeContainer(voclink))).rejects.toThrow('section "de/transferred/offsets" is missing');
});

test("relevance in a report does not promote a rare word", async () => {
  const data = TopicModel.getData(await train(DOCUMENTS, OPTIONS));
  const german = data.languages.find(({ rules }) => rules.lang === "de");
  const frequencies = Map.groupBy(listTokens("de"), (token) => token);
  for (const words of selectTopicWords(data, german)) {
    expect(words.length).toBeGreaterThanOrEqual(12);
    expect(words.slice(12).filter(([word]) => frequencies.get(word).length <= 5)).toEqual([]);
  }
});

test("at most 2% of the top-ten words of native news are rare in their language", { tags: "corpora" }, async () => {
  const options = JSON.stringify({ iterations: 100 });
  const { models, isRare } = await trainNewsModels(process.env.CROSSTOPIC_DATA, { tuning: true, seeds: 1, options });
  const computeRareFraction = (model, lang) => {
    const entries = listTopWords(model, lang, 10);
    return entries.filter(({ word }) => isRare(lang, word)).length / entries.length;
  };
  for (const lang of models[0].languages) expect(computeRareFraction(models[0], lang)).toBeLessThanOrEqual(0.02);
  expect(computeRareFraction(sumTransferredCounts(models[0]), "am")).toBeGreaterThan(0.02);
});
