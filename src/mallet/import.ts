// Builds a model from the state of a MALLET run.
import * as v from "valibot";
import { createVocabulary, getExecutionContext, loadBinding, type RaggedArray } from "../core/binding.js";
import { rejectOnAbort } from "../core/cancellation.js";
import { CrosstopicError, checkPath, createInputError, createOptionError } from "../core/errors.js";
import { formatCount, formatOption } from "../core/format.js";
import { checkLimit, LIMITS } from "../core/limits.js";
import { findSpanningForest } from "../core/math/groups.js";
import { findNonEmptyRows, getRow, getRowLength, mergeRows, remapIds } from "../core/math/sparse.js";
import { findMax, sum } from "../core/math/statistics.js";
import { integer, list, number, type OptionTable, resolveOptions, text } from "../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../core/run-options.js";
import { VERSION } from "../core/version.js";
import { requireLanguageCode } from "../input/languages/codes.js";
import { computeChecksum, toJsonSection } from "../io/container/container.js";
import { checkOutputs } from "../io/output/write.js";
import { type AlignmentEvidence, addAlignmentScores, createAlignmentSample } from "../model/alignment-scores.js";
import { computeCoherence, sampleForCoherence } from "../model/coherence.js";
import type { LanguageData, ModelData } from "../model/data.js";
import { DIRICHLET_PRIOR } from "../model/manifest-schema.js";
import type { Summary } from "../model/summary.js";
import { createLanguageTerms } from "../model/term-lexicon.js";
import { createIdentityRules } from "../model/text-rules.js";
import { getMalletOutputPaths, MALLET_OUTPUT_OPTIONS, type MalletOutputs, writeMalletOutputs } from "./outputs.js";
import { readPriors } from "./priors.js";
import { readState } from "./read-state.js";
import { type MalletPriors, type MalletState, summarizeState } from "./state.js";

/** The options of `importMallet`. */
export interface MalletOptions extends MalletOutputs, RunOptions {
  /** The language codes, in the order of MALLET's `--language-inputs`. */
  languages: readonly string[];
  /** The path of the topic keys of the same run, from which its alpha and beta are read. */
  topicKeys?: string;
  /** The number of topics, K. Default: the number in the topic keys, or else the highest topic in the state plus 1. */
  topics?: number;
  /** The prior of each topic, which is MALLET's `--alpha` divided by K. Default: as in the topic keys, or else 50/K. */
  alpha?: number;
}

/** MALLET's defaults. Its `--alpha` is the sum over the topics. */
const DEFAULT_ALPHA_SUM = 50;
const DEFAULT_BETA = 0.01;

export const MALLET_OPTIONS = {
  languages: list("the languages in the order of MALLET's --language-inputs, like en,de"),
  topicKeys: text("MALLET's topic keys of the same run, for its alpha and beta", "file"),
  topics: integer(
    "number of topics, K (default: as in the topic keys, else the highest in the state)",
    1,
    LIMITS.topics.max,
  ),
  alpha: number(
    `prior of each topic in a document: MALLET's --alpha over K (default: ${DEFAULT_ALPHA_SUM}/K)`,
    1e-6,
    1e6,
  ),
  ...MALLET_OUTPUT_OPTIONS,
  ...RUN_OPTIONS,
} satisfies OptionTable<MalletOptions>;

/** One language of the state, in the word ids of the model. */
interface ImportedLanguage {
  data: LanguageData;
  documents: RaggedArray;
}

export async function importMalletState(path: string, options: MalletOptions): Promise<ModelData> {
  checkPath(path);
  const settings = resolveOptions(MALLET_OPTIONS, options);
  return rejectOnAbort(settings.signal, buildModel(path, settings));
}

async function buildModel(path: string, settings: MalletOptions): Promise<ModelData> {
  const { topicKeys } = settings;
  await checkOutputs(getMalletOutputPaths(settings), [path, topicKeys]);
  const topicKeyPriors = topicKeys ? await readPriors({ path: topicKeys, encoding: "utf-8" }) : {};
  const { state, priors: headerPriors } = await readState({ path, encoding: "utf-8" }, settings);
  const codes = resolveLanguageCodes(path, state, settings);
  const priors = resolvePriors(path, state, { ...topicKeyPriors, ...headerPriors }, settings);
  const topicCount = priors.alpha.length;

  const { wordTopicCounts, logLikelihood } = await summarizeState(state, priors, settings.threads);
  const languages = await Promise.all(
    codes.map((lang, index) =>
      importLanguage(
        lang,
        state.corpus[index].documents,
        {
          surfaceForms: state.surfaceForms[index],
          beta: priors.beta[index],
          counts: wordTopicCounts[index],
        },
        settings.threads,
      ),
    ),
  );
  await writeMalletOutputs(state, priors, settings);

  const documents = languages.map((language) => language.documents);
  const evidence = listTupleLinks(documents);
  const terms = languages.map(buildTerms);
  const model: ModelData = {
    getTerms: () => ({ languages: terms, tables: [] }),
    summary: buildSummary(state, languages, evidence, topicCount, logLikelihood),
    lexicon: [],
    alpha: priors.alpha,
    inference: { kind: "fold-in", iterations: 15, seed: 1 },
    languages: languages.map(({ data, documents }) => ({
      ...data,
      coherence: computeCoherence(data.counts, topicCount, sampleForCoherence(documents)),
    })),
  };
  return addAlignmentScores(model, createAlignmentSample(documents, evidence, topicCount), settings);
}

function resolveLanguageCodes(path: string, { corpus }: MalletState, { languages }: MalletOptions): string[] {
  const codes = [...new Set(languages?.map((name) => requireLanguageCode(name, formatOption("languages"))))];
  if (codes.length === corpus.length) return codes;
  const problem = `${path} has ${formatCount(corpus.length, "language")}, but ${formatOption("languages")} names ${codes.length}.`;
  const hint = `Name each once, in the order of MALLET's --language-inputs, like ${formatOption("languages", ["en", "de"])}`;
  throw createOptionError(`${problem} ${hint}`);
}

/** `options` take precedence over `filePriors`, which take precedence over MALLET's defaults. */
function resolvePriors(
  path: string,
  state: MalletState,
  filePriors: Partial<MalletPriors>,
  options: MalletOptions,
): MalletPriors {
  const maxTopic = findMax(state.assignments.map(findMax));
  const topicCount = options.topics ?? filePriors.alpha?.length ?? maxTopic + 1;
  const alphaLength = filePriors.alpha?.length ?? topicCount;
  checkLimit("topics", alphaLength, { path });
  if (alphaLength !== topicCount) {
    const problem = `the run has priors for ${formatCount(alphaLength, "topic")}, but ${formatOption("topics")} is ${topicCount}.`;
    throw createInputError({ path }, `${problem} Use the topic keys and the topic count of the same run.`);
  }
  if (maxTopic >= topicCount) {
    const problem = `the state has topic ${maxTopic}, expected less than ${topicCount}.`;
    throw createInputError({ path }, `${problem} Use the topic keys and the topic count of the same run.`);
  }

  const symmetricAlpha = new Array<number>(topicCount).fill(options.alpha ?? DEFAULT_ALPHA_SUM / topicCount);
  const alpha = options.alpha ? symmetricAlpha : (filePriors.alpha ?? symmetricAlpha);
  const beta = state.corpus.map((_, language) => filePriors.beta?.[language] ?? DEFAULT_BETA);
  const invalidPrior = [...alpha, ...beta].find((prior) => !v.is(DIRICHLET_PRIOR, prior));
  if (invalidPrior === undefined) return { alpha, beta };
  const problem = `a prior of this run is ${invalidPrior}, expected a number from 1e-12 to 1e12.`;
  throw createInputError({ path }, `${problem} Set ${formatOption("alpha")}, and omit ${formatOption("topicKeys")}.`);
}

/**
 * MALLET's words are unstemmed surface forms. They are normalized as new text will be, so that the two match. Words
 * that become equal are merged, and their counts are added.
 */
async function importLanguage(
  lang: string,
  documents: RaggedArray,
  { surfaceForms, beta, counts }: Pick<LanguageData, "surfaceForms" | "beta" | "counts">,
  threads?: number,
): Promise<ImportedLanguage> {
  const foldCase = surfaceForms.every((form) => form === form.toLowerCase());
  const rules = { ...createIdentityRules({ lang }), foldCase };
  const contents = surfaceForms.map((form) => (form ? [form] : []));
  const terms = await createVocabulary(rules).encodeTerms(contents, getExecutionContext(threads));
  const { words } = terms;
  if (words.length === 0) throw new CrosstopicError("NO_WORDS", `The state has no words in "${lang}".`);
  const newIds = Int32Array.from(surfaceForms, (_, wordId) => getRow(terms.documents, wordId)[0] ?? -1);
  return {
    data: { rules, words, surfaceForms: terms.surfaceForms, beta, counts: mergeRows(counts, newIds, words.length) },
    documents: remapIds(documents, newIds),
  };
}

/** The state has no other text, so the terms of a language are its words. */
function buildTerms({ data: { rules, words, surfaceForms }, documents }: ImportedLanguage) {
  const frequencies = loadBinding().countDocumentFrequencies(documents, words.length);
  return createLanguageTerms({ rules, words, surfaceForms, documents, frequencies });
}

/** Lists the links of each language pair. Document `d` of every language is in tuple `d`, and links need words. */
function listTupleLinks(documents: RaggedArray[]): AlignmentEvidence[] {
  return documents.flatMap((secondDocuments, second) =>
    documents.slice(0, second).map((firstDocuments, first) => {
      const tuples = [...findNonEmptyRows(firstDocuments)].filter((tuple) => getRowLength(secondDocuments, tuple) > 0);
      return { first, second, links: tuples.flatMap((tuple) => [tuple, tuple]) };
    }),
  );
}

function buildSummary(
  { corpus, surfaceForms }: MalletState,
  languages: ImportedLanguage[],
  evidence: AlignmentEvidence[],
  topicCount: number,
  logLikelihood: number,
): Summary {
  const codes = languages.map(({ data }) => data.rules.lang);
  const keyByLanguage = <Value>(values: Value[]) =>
    Object.fromEntries(codes.map((code, index) => [code, values[index]]));
  const sizes = corpus.map(({ documents }, index) => ({
    documents: findNonEmptyRows(documents).length,
    tokens: documents.values.length,
    vocabulary: languages[index].data.words.length,
  }));
  const inputHashes = corpus.map(({ documents, tuples }, index) =>
    computeChecksum(toJsonSection(surfaceForms[index]), documents.offsets, documents.values, tuples),
  );
  const linkedPairs = evidence.filter(({ links }) => links.length > 0);
  return {
    method: linkedPairs.length > 0 ? "doclink" : "lda",
    reason: "it was read from MALLET's state",
    topics: topicCount,
    iterations: 0,
    logLikelihoodPerToken: logLikelihood / sum(sizes.map(({ tokens }) => tokens)),
    languages: keyByLanguage(sizes),
    aligned: findSpanningForest(codes.length, linkedPairs).groups.map((group) => group.map((index) => codes[index])),
    options: { topics: topicCount },
    inputHashes: keyByLanguage(inputHashes),
    version: VERSION,
  };
}
