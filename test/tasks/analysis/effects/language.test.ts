import { describe, expect, test } from "vitest";
import { trainOneLanguageTopic } from "../../../support/one-language-topic.ts";
import { generateSpeeches } from "../../../support/speeches.ts";
import { trainThemeModel } from "../../../support/theme-model.ts";

const { model, topicByTheme } = await trainThemeModel();

/** In German, half of the tokens of theme 1 become words of theme 0, as if the model's German topic 0 covered more. */
const translate = ({ tokens, ...speech }) => ({
  ...speech,
  lang: "de",
  tokens: tokens.map((token, index) => token.replace(index % 2 ? "en1" : "en0", "en0").replace("en", "de")),
});
const addCountry = (speech) => ({ ...speech, country: speech.lang === "de" ? "DE" : "UK" });
const listConfounded = ({ terms }) =>
  Object.fromEntries(
    terms.filter((term) => term.confoundedWithLanguage).map((term) => [term.term, term.confoundedWithLanguage]),
  );

const english = generateSpeeches(300);
const translations = [...english, ...english.map(translate)].map(addCountry);

describe("a covariate that coincides with language", () => {
  test("is named, and a bias between translations is not significant", async () => {
    const result = await model.effects(translations, { covariates: "country,party" });
    expect(listConfounded(result)).toEqual({ "country=UK": "wholly" });
    expect(result).toMatchObject({ documents: 600, clusters: 300, languageBias: { linkedPairs: 300 } });
    const effects = result.effects.filter(({ term }) => term === "country=UK");
    expect(effects[topicByTheme[0]].estimate).toBeLessThan(-0.08);
    expect(Math.min(...effects.map(({ pValue }) => pValue))).toBeGreaterThan(0.05);
  });

  test("passes its flag to its interactions and curves", async () => {
    const result = await model.effects(translations, { covariates: "country*age" });
    expect(listConfounded(result)).toEqual({ "country=UK": "wholly", "country=UK:age": "wholly" });
    expect(result.curves.map((curve) => curve.confoundedWithLanguage)).toEqual(["wholly", "wholly"]);
  });

  test("has no interval in a marked topic, unless one language is selected", async () => {
    const { model, documents, markedTopic } = await trainOneLanguageTopic();
    const { effects } = await model.effects(documents, { covariates: "country,desk" });
    const withoutInterval = effects.filter(({ lower, pValue }) => lower === undefined || pValue === undefined);
    expect(withoutInterval).toMatchObject([{ topic: markedTopic, term: "country=UK", comparable: false }]);
    const result = await model.effects(documents, { covariates: "date", languages: ["en"] });
    expect(listConfounded(result)).toEqual({});
    expect(result.leftOut.otherLanguages).toBe(90);
  });
});

test.each([
  ["desk", { "desk=home": "partly" }],
  ["time", { time: "partly" }],
  ["desk,time,lang", { "lang=en": "wholly" }],
  ["age,isMinister", {}],
])("of %s, the confounded terms are %j", async (covariates, expected) => {
  const documents = english.map((speech, time) => {
    const isGerman = time % 5 === 0 ? time < 150 : time >= 150;
    return { ...(isGerman ? translate(speech) : speech), time, desk: time < 150 ? "home" : "foreign" };
  });
  expect(listConfounded(await model.effects(documents, { covariates }))).toEqual(expected);
});
