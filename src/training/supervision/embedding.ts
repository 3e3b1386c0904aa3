// Supervision from word vectors. crates/encoder/src/induction.rs defines how it is induced.
import { locks } from "node:worker_threads";
import {
  type CsrMatrix,
  type EmbeddedLanguage,
  getExecutionContext,
  type InducedSupervision,
  loadBinding,
} from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import { sum } from "../../core/math/statistics.js";
import { runCancellableTask } from "../../core/native-task.js";
import { DEFAULT_ENCODER_WORDS } from "../../encoder/options.js";
import type { WordVectorSource } from "../../encoder/source.js";
import { computeChecksum } from "../../io/container/container.js";
import type { EncoderSummary } from "../../model/summary.js";
import type { Settings } from "../options.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import type { EmbeddingPlan } from "./embedding-plan.js";
import { validateEmbedding } from "./embedding-validation.js";
import type { LanguagePairSupervision } from "./language-pair.js";
import { computeCoverage } from "./word-pairs.js";

/** Sets `embedding` of each planned pair whose word pairs pass their test. */
export async function addEmbeddingSupervision(
  languages: PreparedLanguage[],
  plan: EmbeddingPlan,
  linksDocuments: boolean,
  settings: Settings,
): Promise<EncoderSummary> {
  const { source, pairs } = plan;
  const { encoder, threads, signal } = settings;
  const embed = () => embedLanguages(languages, plan, linksDocuments, settings);
  // Concurrent runs, as in an experiment, would each load a model and embed the words that the first will cache.
  const embedded = await (typeof encoder === "object" ? embed() : locks.request("crosstopic encoder", embed));

  for (const pair of pairs) {
    const [first, second] = [languages[pair.first], languages[pair.second]];
    const inputs = [pair.first, pair.second].map((index) => embedded.get(index) as EmbeddedLanguage);
    const induced = (await runCancellableTask(signal, (token) =>
      loadBinding().induceSupervision(inputs[0], inputs[1], token, getExecutionContext(threads)),
    )) as InducedSupervision;
    if (settings.verifyAlignment !== false) {
      pair.validations.embedding = await validateEmbedding(induced, first, second, source, settings);
    }
    if (pair.validations.embedding?.cause) continue;
    const { confidentMatches, chanceMargin, ...supervision } = induced;
    pair.embedding = { ...supervision, coverage: computeCoverage(induced.wordPairs, first, second).tokenFractions };
  }
  return summarizeEmbedding(source, pairs);
}

/** Embeds the words of each language of the planned pairs, and then closes the source, which frees its weights. */
async function embedLanguages(
  languages: PreparedLanguage[],
  plan: EmbeddingPlan,
  linksDocuments: boolean,
  { encoderWords = DEFAULT_ENCODER_WORDS, signal }: Settings,
): Promise<Map<number, EmbeddedLanguage>> {
  const embedded = new Map<number, EmbeddedLanguage>();
  for (const index of new Set(plan.pairs.flatMap(({ first, second }) => [first, second]))) {
    throwIfAborted(signal);
    const { lang, surfaceForms, documents, terms } = languages[index];
    embedded.set(index, {
      wordVectors: await plan.source.embed(surfaceForms.slice(0, encoderWords), lang),
      documents: linksDocuments ? documents : undefined,
      documentFrequencies: terms.documentFrequencies,
    });
  }
  await plan[Symbol.asyncDispose]();
  return embedded;
}

function summarizeEmbedding({ name, revision }: WordVectorSource, pairs: LanguagePairSupervision[]): EncoderSummary {
  const embeddings = pairs.flatMap(({ embedding }) => embedding ?? []);
  const matrices = embeddings.flatMap((embedding): CsrMatrix[] => [
    embedding.wordPairs,
    ...embedding.wordNeighbors,
    embedding.documentLinks,
  ]);
  return {
    name,
    revision,
    wordPairs: sum(embeddings.map(({ wordPairs }) => wordPairs.values.length)),
    supervisionHash: computeChecksum(...matrices.flatMap(({ offsets, columns }) => [offsets, columns])),
  };
}
