// Measures the perplexity of target documents before and after adapting to their source documents.
import type { NgramModel } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { resolveOptions } from "../../core/options.js";
import { createDuplicateIdError, type DocumentEntry, type Documents } from "../../input/corpus/document.js";
import type { ModelData } from "../../model/data.js";
import { readBatchesForModel } from "../documents.js";
import { type Adaptation, adaptToDocument } from "./adapt.js";
import type { AdaptSettings } from "./adapter.js";
import { inferSourceLanguage, resolveLanguageOption, resolveTargetLanguage } from "./languages.js";
import { EVALUATE_OPTIONS, type EvaluateAdaptationOptions } from "./options.js";
import { type Perplexity, PerplexityAccumulator } from "./perplexity.js";
import { scoreEntries } from "./score.js";
import { getTokenization } from "./tokenization.js";

/** The effect of adaptation, pooled over pairs of a story and its translation. */
export interface AdaptationResult extends Pick<Adaptation, "weights" | "matched"> {
  /** The perplexity of the translations under the unadapted model. */
  background: Perplexity;
  /** Their perplexity when the model is adapted to the story of each. */
  adapted: Perplexity;
  /** The number of pairs. */
  stories: number;
  /** The number of stories that left the language model unchanged. */
  unchanged: number;
  /** The number of documents in the two languages that were skipped, because no counterpart has their id. */
  unpaired: number;
}

interface DocumentPair {
  source: DocumentEntry;
  target: DocumentEntry;
}

export async function evaluateAdaptation(
  ngrams: NgramModel,
  model: ModelData,
  documents: Documents,
  options: EvaluateAdaptationOptions,
): Promise<AdaptationResult> {
  const userSettings = resolveOptions(EVALUATE_OPTIONS, options);
  const to = resolveTargetLanguage(model, userSettings.to);
  const from = resolveLanguageOption("from", userSettings.from) ?? inferSourceLanguage(model, to);
  const { textVersion = getTokenization(ngrams).textVersion } = userSettings;
  const settings = { ...userSettings, from, to, textVersion };
  const { pairs, unpairedCount } = await readDocumentPairs(model, documents, settings);

  const background = new PerplexityAccumulator();
  const adapted = new PerplexityAccumulator();
  const adaptations: Adaptation[] = [];
  for (const { source, target } of pairs) {
    const result = await adaptToDocument(ngrams, model, source.document, settings);
    background.addScores(await scoreEntries(ngrams, [target], settings));
    adapted.addScores(await scoreEntries(result.ngrams, [target], settings));
    adaptations.push(result.adaptation);
    settings.onProgress?.({ phase: "score", done: adaptations.length, total: pairs.length });
  }
  // These two fields are the same for every pair.
  const { weights, matched } = adaptations[0];
  return {
    background: background.computePerplexity(),
    adapted: adapted.computePerplexity(),
    stories: pairs.length,
    unchanged: adaptations.filter(({ changed }) => !changed).length,
    unpaired: unpairedCount,
    weights,
    matched,
  };
}

/** Pairs the `from` and `to` documents by id, in the order of the `to` documents. Throws if there is no pair. */
async function readDocumentPairs(
  model: ModelData,
  documents: Documents,
  { from, to, signal }: AdaptSettings,
): Promise<{ pairs: DocumentPair[]; unpairedCount: number }> {
  // If `from` equals `to`, this has one entry, and each document is paired with itself.
  const entriesByLang = new Map([from, to].map((lang) => [lang, new Map<string, DocumentEntry>()]));
  let documentCount = 0;
  for await (const entries of readBatchesForModel(model, documents, { signal }, true)) {
    for (const entry of entries) {
      const { id, lang } = entry.document;
      const entryById = entriesByLang.get(lang);
      if (!entryById) continue;
      documentCount++;
      if (id === undefined) continue;
      if (entryById.has(id)) throw createDuplicateIdError(entry, "Give each story its own id.");
      entryById.set(id, entry);
    }
  }

  const pairs = [...(entriesByLang.get(to) ?? [])].flatMap(([id, target]) => {
    const source = entriesByLang.get(from)?.get(id);
    return source ? [{ source, target }] : [];
  });
  if (pairs.length === 0) {
    const hint = "Give each story and its translation the same id.";
    throw new CrosstopicError("NO_BRIDGE", `No "${from}" document shares its id with any "${to}" document. ${hint}`);
  }
  return { pairs, unpairedCount: documentCount - entriesByLang.size * pairs.length };
}
