// The second stage of training: its supervision, its method, and the groups of languages that it will align.
import type { Warning } from "../core/warnings.js";
import { usesWordVectors } from "../encoder/options.js";
import type { InputTuples } from "../mallet/input-order.js";
import type { Method } from "../model/options.js";
import type { EncoderSummary, Summary } from "../model/summary.js";
import { type AlignedGroups, findAlignedGroups } from "./aligned-groups.js";
import {
  createEmbeddingError,
  createFalseSupervisionError,
  createUnalignedError,
  listAlignmentWarnings,
  listSupervisionFailures,
} from "./alignment-messages.js";
import type { EncodedCorpus, TrainingLanguage } from "./encoded-corpus.js";
import type { SupervisionKind } from "./gibbs/transfers/transfer.js";
import { writeInducedDictionary } from "./induced-dictionary.js";
import { estimateMinTrainingBytes, findMemoryErrors } from "./memory.js";
import { normalizeMethodName, usesSupervision } from "./method.js";
import { type MethodSelection, selectMethod } from "./method-selection.js";
import { listUnusedOptionWarnings, type Settings } from "./options.js";
import { collectSupervision, type Supervision } from "./supervision/collect.js";
import { addEmbeddingSupervision } from "./supervision/embedding.js";
import { type PlanSettings, planEmbedding } from "./supervision/embedding-plan.js";
import { addIdenticalWords } from "./supervision/identical-words.js";
import { selectLanguagePairs } from "./supervision/language-pair.js";
import { induceLexicons } from "./supervision/lexicon-induction.js";
import { validateInducedSupervision, validateSuppliedSupervision } from "./supervision/validation.js";
import { inheritSupervision } from "./warm-start/lexicon.js";
import { findWarmStartProblems, selectWarmStartMethod } from "./warm-start/plan.js";
import { removesMoreWords } from "./warm-start/preprocessing.js";

export interface TrainingPlan
  extends Supervision,
    MethodSelection,
    AlignedGroups,
    Pick<Summary, "encoder">,
    Pick<EncodedCorpus, "languageCounts"> {
  languages: TrainingLanguage[];
  /** Present if the run writes MALLET's files. */
  inputTuples?: InputTuples;
}

/** Errors that would stop training are returned in `problems`, not thrown, so that `check` can list them. */
export async function planTraining(corpus: EncodedCorpus, settings: PlanSettings): Promise<TrainingPlan> {
  const { languages } = corpus;
  const requestedMethod = normalizeMethodName(settings.method);
  const supervision = await collectSupervision(languages, settings, corpus.languageCounts);
  const { languagePairs, problems } = supervision;
  problems.push(...findMemoryErrors((candidate) => estimateMinTrainingBytes(languages, candidate), settings));
  const encoder = problems.length === 0 ? await completeSupervision(languages, supervision, settings) : undefined;

  const { method, reason } = settings.initModel
    ? selectWarmStartMethod(languages, languagePairs, settings)
    : selectMethod(requestedMethod, languages, languagePairs);
  const alignment = { languages, languagePairs, ...findAlignedGroups(languages, languagePairs, method) };
  const warnings = [
    ...corpus.warnings,
    ...supervision.warnings,
    ...(problems.length === 0 ? listAlignmentWarnings(alignment, settings) : []),
    ...(requestedMethod ? listUnusedSupervisionWarnings(requestedMethod, settings) : []),
    ...listUnusedOptionWarnings(method, settings),
  ];
  problems.push(...findWarmStartProblems({ ...alignment, method }, settings));
  if (alignment.aligned.length > 1 && !requestedMethod && listSupervisionFailures(languagePairs).length === 0) {
    const error = createEmbeddingError(alignment) ?? supervision.unalignedError;
    problems.push(error ?? createUnalignedError(alignment, corpus.source, settings));
  }
  if (settings.saveDictionary && encoder && problems.length === 0) {
    await writeInducedDictionary(settings.saveDictionary, languages, languagePairs);
  }
  return { ...alignment, problems, warnings, method, reason, encoder, languageCounts: corpus.languageCounts };
}

/**
 * Tests the supplied supervision, and adds what can be induced from it and from word vectors, whose summary it returns.
 * The failures that stop `auto` are added to `problems`.
 */
async function completeSupervision(
  languages: TrainingLanguage[],
  supervision: Supervision,
  settings: PlanSettings,
): Promise<EncoderSummary | undefined> {
  const { languagePairs, problems } = supervision;
  const method = normalizeMethodName(settings.method);
  const mayUse = (kind: SupervisionKind) => !method || usesSupervision(method, kind);
  const usage = { usesIdLinks: mayUse("ids"), usesDocumentLinks: mayUse("links") };
  const minesLinks = settings.learnLinks && mayUse("links");
  const validates = settings.verifyAlignment !== false && method !== "lda";

  await using embedding = mayUse("words") ? await planEmbedding(languages, supervision, settings) : undefined;
  if (problems.length > 0) return undefined;
  const pairs = selectLanguagePairs(languages.length, languagePairs, embedding?.pairs);

  // This comes first, because the test of links uses its word pairs.
  const summary = embedding && (await addEmbeddingSupervision(languages, embedding, mayUse("links"), settings));
  if (settings.alikeWords) await addIdenticalWords(languages, pairs, minesLinks, settings);
  if (validates) await validateSuppliedSupervision(languages, languagePairs, usage, settings);
  const failures = listSupervisionFailures(languagePairs).filter(
    ({ kind }) => kind !== "ids" || settings.links !== "id",
  );
  if (!method) problems.push(...failures.map(createFalseSupervisionError));
  if (problems.length > 0) return undefined;

  // A method that does not sample with a false dictionary still aligns the languages, and then search would use it.
  if (!mayUse("words")) {
    for (const pair of languagePairs) if (pair.validations.dictionary?.cause) pair.dictionary = undefined;
  }
  const { initModel } = settings;
  if (initModel) {
    await inheritSupervision(
      languages,
      languagePairs,
      initModel,
      removesMoreWords(languages, settings),
      settings.threads,
    );
  }
  if (settings.learnLexicon) await induceLexicons(languages, pairs, { ...usage, minesLinks }, settings);
  if (validates) await validateInducedSupervision(languages, pairs, settings);
  return summary;
}

function listUnusedSupervisionWarnings(method: Method, settings: Settings): Warning[] {
  const { dictionary, documentLinks } = settings;
  const warnings: Warning[] = [];
  if (dictionary && !usesSupervision(method, "words")) {
    warnings.push({ message: `${method} does not sample with the dictionary.` });
  }
  if (usesWordVectors(settings) && !usesSupervision(method, "words")) {
    warnings.push({ message: `${method} ignores word vectors, which need softlink or voclink.` });
  }
  if (documentLinks && !usesSupervision(method, "links")) {
    warnings.push({ message: `${method} ignores the document links, which need softlink.` });
  }
  return warnings;
}
