// Assembly of a model. Everything that it needs from the corpus is extracted before the topics are fitted, so that the
// corpus can be freed during training.
import type { Estimate, Language } from "../core/binding.js";
import { areInSameGroup } from "../core/math/groups.js";
import { cropMatrix, forEachEntry, getRowCount } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import { VERSION } from "../core/version.js";
import { computeChecksum, toJsonSection } from "../io/container/container.js";
import { type AlignmentEvidence, addAlignmentScores, createAlignmentSample } from "../model/alignment-scores.js";
import { computeCoherence, sampleForCoherence } from "../model/coherence.js";
import type { ModelData, TermLexicon } from "../model/data.js";
import { hashDocuments } from "../model/document-hashes.js";
import type { Method } from "../model/options.js";
import type { Summary } from "../model/summary.js";
import type { SurfaceFormLexicon } from "../model/surface-form-tables.js";
import { createLanguageTerms } from "../model/term-lexicon.js";
import { summarizeLanguage } from "./encoded-corpus.js";
import { usesSupervision, usesTransfer } from "./method.js";
import { addNeighborCounts } from "./neighbor-counts.js";
import { getRecordedOptions, type Settings } from "./options.js";
import type { TrainingPlan } from "./plan.js";
import { selectStoredTables } from "./stored-tables.js";
import { hasWordPairs, type LanguagePairSupervision } from "./supervision/language-pair.js";
import { buildTranslationTable } from "./supervision/word-pairs.js";
import { inheritTrainingRecord } from "./warm-start/init-language.js";

/** The iterations of fold-in, and the sweeps that Hao and Paul run over a held-out document. */
const INFERENCE_ITERATIONS = { "fold-in": 15, sampled: 200 };

/** Completes a model with the fitted topics. */
export type ModelBuilder = (estimate: Estimate) => Promise<ModelData>;

/** A training algorithm that has been set up for a corpus. */
export interface Trainer {
  /** Fits the topics, passes them to `buildModel`, and adds what is specific to the algorithm to the result. */
  fit(buildModel: ModelBuilder): Promise<ModelData>;
}

export function createModelBuilder(
  plan: TrainingPlan,
  corpus: Language[],
  lexicon: SurfaceFormLexicon[],
  settings: Settings,
): ModelBuilder {
  const terms = buildTermLexicon(plan);
  const summarize = createSummarizer(plan, corpus, settings);
  const languages = plan.languages.map(({ rules, words, surfaceForms, documents, documentHashes, init }) => ({
    rules,
    words,
    surfaceForms,
    ...inheritTrainingRecord(documentHashes ?? hashDocuments(words, documents).sort(), init),
  }));
  const alignmentSample = createAlignmentSample(
    corpus.map(({ documents }) => documents),
    collectAlignmentEvidence(plan),
    settings.topics,
  );
  const coherenceSamples = plan.languages.map(({ documents }) => sampleForCoherence(documents));
  const neighborPairs = usesTransfer(plan.method, "voclink") ? plan.languagePairs : [];
  const { inference: kind, seed } = settings;

  return ({ alpha, beta, counts, transferredCounts, logLikelihood }) => {
    const model: ModelData = {
      summary: summarize(logLikelihood),
      alpha,
      inference: { kind, iterations: INFERENCE_ITERATIONS[kind], seed },
      languages: languages.map((language, index) => ({
        ...language,
        beta: beta[index],
        counts: counts[index],
        coherence: computeCoherence(counts[index], alpha.length, coherenceSamples[index]),
        transferredCounts: addNeighborCounts(transferredCounts[index] ?? undefined, index, counts, neighborPairs),
      })),
      getTerms: () => terms,
      lexicon,
    };
    return addAlignmentScores(model, alignmentSample, settings);
  };
}

/** Measures and hashes the corpus, and returns a function from the final log likelihood to the summary. */
function createSummarizer(
  { languages, method, reason, aligned, unverified, warnings, encoder, languageCounts }: TrainingPlan,
  corpus: Language[],
  settings: Settings,
): (logLikelihood: number) => Summary {
  const languageSummaries = Object.fromEntries(
    languages.map((language) => [language.lang, summarizeLanguage(language)]),
  );
  const tokenCount = sum(Object.values(languageSummaries).map(({ tokens }) => tokens));
  const inputHashes = Object.fromEntries(
    languages.map(({ lang, words, documents }, index) => [
      lang,
      computeChecksum(toJsonSection(words), documents.offsets, documents.values, corpus[index].tuples),
    ]),
  );
  return (logLikelihood) => ({
    method,
    reason,
    topics: settings.topics,
    iterations: settings.iterations,
    logLikelihoodPerToken: logLikelihood / tokenCount,
    languages: languageSummaries,
    ...languageCounts,
    aligned,
    unverified,
    warnings: warnings.map(({ message, storedMessage }) => storedMessage ?? message),
    ...(encoder && { encoder }),
    options: getRecordedOptions(settings),
    inputHashes,
    version: VERSION,
  });
}

function buildTermLexicon({ languages, languagePairs }: TrainingPlan): TermLexicon {
  return {
    languages: languages.map(({ terms }) => createLanguageTerms({ ...terms, frequencies: terms.documentFrequencies })),
    ...selectStoredTables(languages, languagePairs),
  };
}

function collectAlignmentEvidence({ languages, languagePairs, method, aligned }: TrainingPlan): AlignmentEvidence[] {
  return languagePairs
    .filter(({ first, second }) => areInSameGroup(aligned, languages[first].lang, languages[second].lang))
    .map((pair) => {
      const { first, second, idLinks, trainingLinks } = pair;
      const [source, target] = [languages[first], languages[second]];
      const links = trainingLinks ?? listSuppliedLinks(pair, method);
      const documentCount = Math.max(getRowCount(source.documents), getRowCount(target.documents));
      const linkedFraction = idLinks.length / 2 / documentCount;
      const isParallel = pair.validations.ids?.verdict === "trusted" && linkedFraction > 0.5;

      const table = hasWordPairs(pair) ? buildTranslationTable(pair, source, target) : undefined;
      // Identical words cannot test an alignment that rests on them alone.
      const translations =
        pair.relatedness && !pair.dictionary && !pair.embedding && !pair.inducedLexicon && links.length === 0
          ? pair.relatedness.cognatePairs
          : table && cropMatrix(table, source.words.length, target.words.length);
      return { first, second, links, isParallel, translations };
    });
}

/** Id links are evidence only if the method used them. Under other methods, the ids may just be row numbers. */
function listSuppliedLinks({ idLinks, documentLinks }: LanguagePairSupervision, method: Method): ArrayLike<number> {
  const usedIdLinks = usesSupervision(method, "ids") ? idLinks : [];
  if (!documentLinks) return usedIdLinks;
  const links = Array.from(usedIdLinks);
  forEachEntry(documentLinks, (row, column) => links.push(row, column));
  return links;
}
