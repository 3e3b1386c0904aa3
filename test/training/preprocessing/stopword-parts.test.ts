import { expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { MINIMAL_TRAINING } from "../../support/reading.ts";
import { listVocabulary } from "../../support/topics.ts";

test.each([
  ["ja", "山田太郎", "銀行"],
  ["zh", "欧阳小明", "银行"],
  ["th", "สมชายใจดี", "ธนาคาร"],
  ["fr", "d'Aramitz", "banque"],
  ["en", "Smith-Jones", "bank"],
])("in %s, the stop word %s is dropped although it is several tokens", async (lang, stopword, otherWord) => {
  const listWords = async (stopwords) => {
    const model = await train([{ lang, text: `${otherWord} ${stopword}` }], { ...MINIMAL_TRAINING, stopwords });
    return [...listVocabulary(model, lang)];
  };
  expect((await listWords(undefined)).length).toBeGreaterThan(1);
  expect(await listWords([stopword])).toEqual([otherWord]);
});
