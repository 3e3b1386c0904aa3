import { expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import {
  EN_DE_DICTIONARY,
  EN_ES_DICTIONARY,
  EN_ZH_DICTIONARY,
  selectUnlinkedArticles,
} from "../../support/example-news.ts";

test.each([
  ["has its columns swapped. Give it as en:de=", ["en", "de"], { ...EN_DE_DICTIONARY, languages: ["de", "en"] }],
  ["its second column is es, not de", ["en", "de", "es"], { ...EN_ES_DICTIONARY, languages: ["en", "de"] }],
  ["seems to be in the wrong language", ["en", "de"], { ...EN_ES_DICTIONARY, languages: ["en", "de"] }],
  [
    "its zh column is Japanese",
    ["en", "zh"],
    {
      languages: ["en", "zh"],
      pairs: [
        ["bank", "銀行"],
        ["rain", "雨"],
        ["player", "プレーヤー"],
        ["team", "チーム"],
      ],
    },
  ],
  ["connects no two of the corpus's languages", ["en", "de"], EN_ZH_DICTIONARY],
  ["matches nothing", ["en", "de"], { languages: ["en", "de"], pairs: [["aardvark", "Erdferkel"]] }],
])('an unusable dictionary is rejected with "%s"', async (diagnosis, languages, dictionary) => {
  await expect(train(selectUnlinkedArticles(...languages), { dictionary })).rejects.toMatchObject({
    code: "BAD_DICTIONARY",
    message: expect.stringContaining(diagnosis),
  });
});
