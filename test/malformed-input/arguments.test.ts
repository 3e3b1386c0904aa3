// Calls each public function with valid arguments, then with one argument or field replaced by each of `TEST_VALUES`.
// The function must accept exactly the values that `CALLS` lists, and throw a CrosstopicError for every other.
import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as crosstopic from "../../lib/index.js";
import { createTempPath } from "../support/files.ts";
import { getOutcome } from "../support/mutate.ts";
import { writeTempFile } from "../support/reading.ts";
import { RELEASES } from "../support/stored.ts";

const circular = {};
circular.self = circular;

const TEST_VALUES = {
  undefined: undefined,
  null: null,
  zero: 0,
  negative: -1,
  NaN: NaN,
  maxUint32: 2 ** 32 - 1,
  bigint: 10n,
  emptyString: "",
  nulCharacter: "\0",
  symbol: Symbol("s"),
  arrayOfNull: [null],
  nestedArray: [[]],
  emptyObject: {},
  circularObject: circular,
  function: () => {},
};

// The names of the test values that are valid for each kind of parameter.
const ANY = Object.keys(TEST_VALUES);
const SERIALIZABLE = ANY.filter((name) => !["NaN", "symbol", "circularObject", "function"].includes(name));
const NULLISH = ["undefined", "null"];
const STRINGS = ["emptyString", "nulCharacter"];
const NUMBERS = ["zero", "negative", "NaN", "maxUint32"];
const OPTIONS = ["undefined", "emptyObject"];
const TOP = [...NULLISH, "maxUint32"];
const TEXT = [...NULLISH, ...NUMBERS, ...STRINGS];
const ID = [...NULLISH, ...NUMBERS, "bigint", ...STRINGS];
/** A document without a language has it identified. */
const NO_LANGUAGE = [...NULLISH, "emptyString"];

const { path: getFixturePath, stories: corpus, answers } = RELEASES.at(-1);
const documents = corpus.slice(0, 4);
const model = await crosstopic.loadModel(getFixturePath("model"));
const classifier = await model.loadClassifier(getFixturePath("classifier"));
const languageModel = await crosstopic.loadLanguageModel(getFixturePath("en.arpa"));
const experimentDirectory = createTempPath("experiment");
cpSync(getFixturePath("experiment"), experimentDirectory, { recursive: true });

/** The index is loaded again for each call, because its methods modify it. */
const RECEIVER_FACTORIES = {
  crosstopic: () => crosstopic,
  model: () => model,
  index: () => model.loadIndex(getFixturePath("index")),
  classifier: () => classifier,
  languageModel: () => languageModel,
};

const DOCUMENT = { lang: "en", text: "rain", id: 1, labels: ["a"], desk: "weather" };
const MALLET_STATE = "#doc lang pos typeindex type topic\n0 0 0 0 rain 1\n";
const LINKS_CSV = "sourceLang,sourceId,targetLang,targetId\nen,1,de,1\n";

/** Returns the accepted values for the fields of a `DOCUMENT` that is the argument at `index`. */
function getDocumentRules(index) {
  const rules = { lang: NO_LANGUAGE, text: TEXT, id: ID, labels: ANY, desk: ANY };
  return Object.fromEntries(Object.entries(rules).map(([field, names]) => [`${index}.${field}`, names]));
}

/**
 * Each call is a method, its valid arguments, and the accepted values by parameter. A parameter is an argument's index,
 * or that index and a field. A parameter that is not listed must reject every test value.
 */
const CALLS = [
  [
    "crosstopic.train",
    [documents, { topics: 2, iterations: 1, method: "doclink" }],
    { 1: OPTIONS, "1.topics": NULLISH, "1.method": NULLISH },
  ],
  // An unknown encoding is rejected only when the corpus is iterated.
  [
    "crosstopic.readCorpus",
    [getFixturePath("stories.jsonl"), { encoding: "utf-8" }],
    { 1: OPTIONS, "1.encoding": [...NULLISH, "nulCharacter"] },
  ],
  ["crosstopic.readDictionary", [writeTempFile("en-de.tsv", "rain\tRegen"), {}], { 1: OPTIONS }],
  ["crosstopic.readStopwords", [writeTempFile("a.txt", "the"), {}], { 1: OPTIONS }],
  ["crosstopic.readSeedWords", [writeTempFile("a.txt", "Weather: rain"), {}], { 1: OPTIONS }],
  ["crosstopic.readTopicNames", [writeTempFile("a.csv", "topic,name\n0,Weather"), {}], { 1: OPTIONS }],
  ["crosstopic.readDocumentLinks", [writeTempFile("a.csv", LINKS_CSV), {}], { 1: OPTIONS }],
  ["crosstopic.readWordLists", [writeTempFile("a.json", '[{"en": ["rain"]}]'), {}], { 1: OPTIONS }],
  ["crosstopic.loadModel", [getFixturePath("model")], {}],
  [
    "crosstopic.importMallet",
    [writeTempFile("state", MALLET_STATE), { languages: ["en"], topics: 2 }],
    { "1.topics": NULLISH },
  ],
  [
    "crosstopic.evaluate",
    [model, { reference: documents, top: 3 }],
    { 1: OPTIONS, "1.reference": NULLISH, "1.top": NULLISH },
  ],
  ["crosstopic.compareTopics", [model, model, { top: 3 }], { 2: OPTIONS, "2.top": NULLISH }],
  [
    "crosstopic.writeFigure",
    [createTempPath("topics.svg"), model.topics({ top: 1 }), { model, topics: [0], title: "Topics", width: 400 }],
    {
      2: OPTIONS,
      "2.model": NULLISH,
      "2.topics": NULLISH,
      "2.title": [...NULLISH, "nulCharacter"],
      "2.width": NULLISH,
    },
  ],
  ["crosstopic.experiment", [answers.experiment.spec, { output: experimentDirectory, data: getFixturePath("") }], {}],
  ["crosstopic.buildLanguageModel", [["a b"], { order: 2 }], { 1: OPTIONS, "1.order": NULLISH }],
  ["crosstopic.loadLanguageModel", [getFixturePath("en.arpa"), { threads: 1 }], { 1: OPTIONS, "1.threads": NULLISH }],
  ["model.topics", [{ top: 3 }], { 0: OPTIONS, "0.top": TOP }],
  ["model.infer", [DOCUMENT, { threads: 1 }], { ...getDocumentRules(0), 1: OPTIONS, "1.threads": NULLISH }],
  ["model.index", [documents, {}], { 0: ["undefined"], 1: OPTIONS }],
  ["model.loadIndex", [getFixturePath("index")], {}],
  ["model.pair", [documents, { minConfidence: 0 }], { 1: OPTIONS, "1.minConfidence": [...NULLISH, "zero"] }],
  ["model.classifier", [corpus.slice(10, 14), { cost: 1 }], { 1: OPTIONS, "1.cost": NULLISH }],
  ["model.loadClassifier", [getFixturePath("classifier")], {}],
  [
    "model.lexicon",
    [{ from: "en", to: "de", top: 1, words: ["rain"] }],
    { "0.top": TOP, "0.words": [...NULLISH, ...STRINGS] },
  ],
  ["model.edit", [{ drop: [0] }], {}],
  ["model.documents", [documents, { topic: 0, top: 1 }], { "1.topic": ["zero"], "1.top": TOP }],
  ["model.named", [{ 0: "Name" }], { 0: ["emptyObject"], "0.0": STRINGS }],
  ["model.prevalence", [documents, { by: "labels" }], { 1: OPTIONS, "1.by": NULLISH }],
  ["model.effects", [corpus.slice(0, 8), { covariates: "lang", threads: 1 }], { "1.threads": NULLISH }],
  ["model.export", [createTempPath("words.csv"), { top: 1 }], { 1: OPTIONS, "1.top": TOP }],
  ["model.writeResults", [createTempPath("results.jsonl"), [], {}], { 2: OPTIONS }],
  ["model.save", [createTempPath("model")], {}],
  [
    "index.search",
    [DOCUMENT, { top: 1, where: { desk: "a" }, languages: ["en"] }],
    {
      0: STRINGS,
      ...getDocumentRules(0),
      1: OPTIONS,
      "1.top": TOP,
      "1.where": [...NULLISH, "emptyObject", "function"],
      "1.languages": NULLISH,
    },
  ],
  ["index.related", [documents[0].id, "en", { top: 1 }], { 2: OPTIONS, "2.top": TOP }],
  // An indexed document needs an id, and its metadata must be serialisable. Labels that are not scalars are metadata.
  [
    "index.add",
    [DOCUMENT, {}],
    {
      "0.lang": NO_LANGUAGE,
      "0.text": TEXT,
      "0.id": [...NUMBERS, "bigint", "nulCharacter"],
      "0.labels": ANY.filter((name) => SERIALIZABLE.includes(name) || name === "NaN"),
      "0.desk": SERIALIZABLE,
      1: OPTIONS,
    },
  ],
  // An id that the index lacks is not an error in these methods.
  ...["has", "get", "remove"].map((method) => [
    `index.${method}`,
    [documents[0].id, "en"],
    { 0: ["zero", "negative", "maxUint32", "bigint", ...STRINGS], 1: ["undefined"] },
  ]),
  ["index.ids", ["en"], { 0: ["undefined"] }],
  ["index.save", [createTempPath("index")], {}],
  ["classifier.classify", [DOCUMENT, {}], { ...getDocumentRules(0), 1: OPTIONS }],
  ["languageModel.score", [["rain"], { lang: "en" }], { 1: OPTIONS, "1.lang": NULLISH }],
  [
    "languageModel.adapt",
    [model, { ...DOCUMENT, lang: "de", text: "Regen" }, { to: "en", exponent: 1 }],
    { 1: STRINGS, ...getDocumentRules(1), "2.exponent": [...NULLISH, "zero"] },
  ],
  ["languageModel.evaluate", [model, documents, { from: "de", to: "en" }], { "2.from": NULLISH }],
  ["languageModel.save", [createTempPath("arpa"), {}], { 1: OPTIONS }],
];

/** Yields each parameter of `args`, with a function that returns a copy of `args` in which it has another value. */
function* listParameters(args) {
  for (const [index, argument] of args.entries()) {
    yield [`${index}`, (value) => args.with(index, value)];
    if (argument.constructor !== Object) continue;
    for (const field of Object.keys(argument)) {
      // 2^32 - 1 is a valid number of iterations, and would not finish.
      if (field !== "iterations")
        yield [`${index}.${field}`, (value) => args.with(index, { ...argument, [field]: value })];
    }
  }
}

describe.each(CALLS)("%s", (qualifiedName, validArgs, expectedValues) => {
  const [receiverName, method] = qualifiedName.split(".");
  const invoke = async (args) => (await RECEIVER_FACTORIES[receiverName]())[method](...args);

  test("accepts valid arguments", () => invoke(validArgs));

  test("accepts only the listed test values", async () => {
    const acceptedValues = {};
    for (const [parameter, replaceParameter] of listParameters(validArgs)) {
      for (const [name, value] of Object.entries(TEST_VALUES)) {
        const outcome = await getOutcome(() => invoke(replaceParameter(value)), `${name} as parameter ${parameter}`);
        if (outcome === "accepted") acceptedValues[parameter] = [...(acceptedValues[parameter] ?? []), name];
      }
    }
    expect(acceptedValues).toEqual(expectedValues);
  });
});
