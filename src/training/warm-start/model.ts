// Completes a warm-started model with what it keeps of its init model.
import { getRowCount, remapIds } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import type { Alignment } from "../../model/alignment.js";
import { computeTopicTotals, type ModelData } from "../../model/data.js";
import { hasDocumentHashes } from "../../model/document-hashes.js";
import type { WarmStartSummary } from "../../model/summary.js";
import { applyTopicNames } from "../../model/topic-names.js";
import { mapWordIds } from "../../model/word-ids.js";
import type { TrainingLanguage } from "../encoded-corpus.js";
import { measureDrift } from "./drift.js";
import { dropRestoredTopics } from "./dropped-topics.js";
import { isMostlyAbsent, markKnownDocuments } from "./init-language.js";

export function completeWarmStart(fitted: ModelData, initModel: ModelData, languages: TrainingLanguage[]): ModelData {
  const model = dropRestoredTopics(fitted, initModel);
  const named = applyTopicNames(model, { ...(model.names ?? initModel.names) });
  const warmStart: WarmStartSummary = {
    documents: Object.fromEntries(languages.map((language) => [language.lang, countDocuments(language)])),
    topics: measureDrift(initModel, named),
  };
  const terms = model.getTerms();
  for (const [index, language] of languages.entries()) {
    if (!language.init || !isMostlyAbsent(language.init)) continue;
    const { anchors, words } = language.init.terms;
    terms.languages[index].anchors = remapIds(anchors, mapWordIds(words, terms.languages[index].words));
  }
  const alignment = languages.some(({ init }) => isMostlyAbsent(init))
    ? inheritAlignment(model, initModel)
    : model.alignment;
  const modelLanguages = model.languages.map((language, index) => {
    const { init } = languages[index];
    return isMostlyAbsent(init) ? { ...language, coherence: init?.data.coherence } : language;
  });
  // Without new word vectors, the run reuses the word pairs of the init model's.
  const encoder = model.summary.encoder ?? initModel.summary.encoder;
  const summary = { ...model.summary, ...(encoder && { encoder }), warmStart };
  return { ...named, languages: modelLanguages, alignment, summary };
}

function countDocuments({ documents, init }: TrainingLanguage): WarmStartSummary["documents"][string] {
  const known = init && hasDocumentHashes(init.data) ? sum(markKnownDocuments(init)) : 0;
  return { known, new: getRowCount(documents) - known, absent: init?.absent?.documentCount ?? 0 };
}

/** The absent documents cannot be scored again, so their languages keep their scores. Shares come from the counts. */
function inheritAlignment(model: ModelData, initModel: ModelData): Alignment | undefined {
  if (!model.alignment && !initModel.alignment) return undefined;
  const alignment: Alignment = { scores: {}, shares: {} };
  for (const [index, language] of model.languages.entries()) {
    const { lang } = language.rules;
    const initLang = initModel.languages[index]?.rules.lang;
    const scores = initModel.alignment?.scores[initLang] ?? model.alignment?.scores[lang];
    if (scores) alignment.scores[lang] = scores;
    const totals = computeTopicTotals(language, model.alpha.length);
    const tokenCount = sum(totals);
    alignment.shares[lang] = Array.from(totals, (total) => Number((total / tokenCount).toPrecision(3)));
  }
  return alignment;
}
