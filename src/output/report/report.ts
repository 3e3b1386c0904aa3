// The report pipeline: model and documents -> words, typical documents, prevalence and map -> one HTML file.
import { throwIfAborted, yieldToEventLoop } from "../../core/cancellation.js";
import { createOptionError } from "../../core/errors.js";
import { formatCount, formatList, formatOption } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import { resolveOptions } from "../../core/options.js";
import { getEnglishName, toLanguageCode } from "../../input/languages/codes.js";
import { checkOutput, writeAtomically } from "../../io/output/write.js";
import { assertAligned, getLanguageData, type LanguageData, type ModelData } from "../../model/data.js";
import { omitIrrelevantMarks } from "../../tasks/analysis/language-confounding.js";
import { collectObservations, type Observation } from "../../tasks/analysis/observations.js";
import { listTopics } from "../../tasks/analysis/topics.js";
import { formatExclusion, IN_DROPPED_TOPICS, listExclusionNotes, NO_KNOWN_WORD } from "../charts/breakdown.js";
import { type ReportData, type ReportLanguage, type ReportTopic, roundForDisplay } from "./data.js";
import { DocumentCollector } from "./documents.js";
import { createExcerpt } from "./excerpts.js";
import { selectFields } from "./fields.js";
import { renderHtml } from "./html.js";
import { buildDocumentMap } from "./map.js";
import { findDateOption, REPORT_OPTIONS, type ReportOptions, type ReportSettings } from "./options.js";
import { buildPrevalence } from "./prevalence.js";
import { buildRunRecord } from "./run-record.js";
import { groupTranslations } from "./translations.js";
import { buildSearchEntries, selectTopicWords } from "./words.js";

/** The total over all languages. At about 30 bytes each, search entries are the largest part of a large report. */
const SEARCHABLE_WORD_COUNT = 80_000;
const FREX_WORD_COUNT = 5;
const RIGHT_TO_LEFT_SCRIPT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;
/** A language's text direction is that of the majority of this many of its first words. */
const DIRECTION_SAMPLE_SIZE = 100;
/** A language code with an optional script subtag. Any other language identifier is shown as it is. */
const STANDARD_LANGUAGE_TAG = /^[a-z]{2,3}(-[a-z]{4})?$/i;

export async function writeReport(model: ModelData, path: string, options: ReportOptions): Promise<void> {
  const settings = resolveOptions(REPORT_OPTIONS, options);
  const documentOption =
    findDateOption(settings) ?? (settings.cluster && "cluster") ?? (settings.fields?.length ? "fields" : undefined);
  if (documentOption && !settings.documents) {
    throw createOptionError(`The option ${formatOption(documentOption)} requires documents. Give the input files too.`);
  }
  await checkOutput(path, [model, settings.documents]);
  const html = await renderHtml(await buildReportData(model, settings));
  throwIfAborted(settings.signal);
  await writeAtomically(path, [html]);
}

async function buildReportData(model: ModelData, settings: ReportSettings): Promise<ReportData> {
  const { signal } = settings;
  const selectedLanguages = selectLanguages(model, settings.languages);
  const languageCodes = selectedLanguages.map(({ rules }) => rules.lang);
  const {
    observations: allObservations,
    note: documentNote,
    exclusions,
  } = await readObservations(model, languageCodes, settings);
  const [omissionNote] = listExclusionNotes(exclusions);
  const { observations, requestedFields } = selectFields(allObservations, settings);
  const { notes: chartNotes, ...charts } = await buildPrevalence(
    model,
    { observations, allObservations, exclusions },
    settings,
  );

  const chartedFields = [charts.timeline, ...charts.breakdowns].flatMap((breakdown) => breakdown?.field ?? []);
  const captionFields = (requestedFields ?? chartedFields).filter((field) => field !== "lang");
  const collector = new DocumentCollector(languageCodes, captionFields, groupTranslations(observations));
  const { typicalDocuments, note: translationNote } = await collector.addTypicalDocuments(
    observations,
    model.alpha.length,
  );

  const diagnosedTopics = listTopics(
    { ...model, languages: selectedLanguages },
    { top: FREX_WORD_COUNT, diagnostics: true },
  );
  const topics = diagnosedTopics.map(({ words, diagnostics, share, ...heading }): ReportTopic => {
    return { ...omitIrrelevantMarks(heading, languageCodes), proportion: roundForDisplay(share), byLanguage: [] };
  });
  const languages: ReportLanguage[] = [];
  for (const [languageIndex, language] of selectedLanguages.entries()) {
    const code = language.rules.lang;
    const alignment = model.alignment?.scores[code];
    const topicWords = selectTopicWords(model, language);
    await yieldToEventLoop(signal);
    for (const { topic, byLanguage } of topics) {
      byLanguage.push({
        words: topicWords[topic],
        frexWords: diagnosedTopics[topic].diagnostics?.[code].frex.map(({ word }) => word) ?? [],
        alignment: alignment?.values[topic],
        proportion: model.alignment?.shares[code]?.[topic],
        typicalDocuments: typicalDocuments[languageIndex][topic],
      });
    }
    languages.push({
      code,
      name: getDisplayName(code),
      isRightToLeft: isRightToLeft(language),
      alignmentSource: alignment?.from,
      searchEntries: buildSearchEntries(language, topicWords, SEARCHABLE_WORD_COUNT / selectedLanguages.length),
    });
    await yieldToEventLoop(signal);
  }

  const map = await buildDocumentMap(observations, collector, settings);
  return {
    title: settings.title ?? "Topic report",
    subtitle: formatSubtitle(model, languages),
    warnings: listWarnings(model, languages),
    languages,
    topics,
    documents: collector.documents,
    map: map && { ...map, omissionNote },
    ...charts,
    notes: [documentNote, omissionNote, translationNote, ...chartNotes].filter((note) => note !== undefined),
    runRecord: buildRunRecord(model.summary),
  };
}

/** Returns the languages to show. They must be aligned, because adjacent columns imply that their topics match. */
function selectLanguages(model: ModelData, requestedNames?: readonly string[]): LanguageData[] {
  const resolveName = (name: string) => getLanguageData(model, toLanguageCode(name) ?? name, formatOption("languages"));
  const isEnglish = ({ rules }: LanguageData) => rules.lang === "en";
  const languages = requestedNames
    ? [...new Set(requestedNames.map(resolveName))]
    : model.languages.toSorted((a, b) => Number(isEnglish(b)) - Number(isEnglish(a)));
  assertAligned(
    model,
    languages.map((language) => model.languages.indexOf(language)),
    `Or report on one aligned group at a time, like ${formatOption("languages", model.summary.aligned[0])}`,
  );
  return languages;
}

/** Infers the topics of the documents, and returns those in `languageCodes` with notes on the used and omitted ones. */
async function readObservations(
  model: ModelData,
  languageCodes: string[],
  { documents, excerpts, threads, signal, onProgress }: ReportSettings,
): Promise<{ observations: Observation[]; note: string; exclusions: string[] }> {
  if (!documents) {
    const note = "This report was made without documents, so it has no typical ones, no prevalence and no map.";
    return { observations: [], note, exclusions: [] };
  }
  const options = { langs: languageCodes, threads, signal, onProgress };
  const collected = await collectObservations(model, documents, options, excerpts ? createExcerpt : undefined);
  const { observations } = collected;
  return {
    observations,
    note: `Prevalence, typical documents and the map come from ${formatCount(observations.length, "document")}.`,
    exclusions: [
      ...formatExclusion(collected.skippedCount, NO_KNOWN_WORD),
      ...formatExclusion(collected.droppedCount, IN_DROPPED_TOPICS),
      ...formatExclusion(collected.unselectedCount, "in other languages"),
    ],
  };
}

function formatSubtitle({ alpha, summary }: ModelData, languages: ReportLanguage[]): string {
  const documentCount = sum(languages.map(({ code }) => summary.languages[code].documents));
  const names = formatList(languages.map(({ name }) => name));
  return `${formatCount(alpha.length, "topic")} learned from ${formatCount(documentCount, "document")} in ${names}`;
}

function listWarnings({ summary: { unverified, warnings = [] } }: ModelData, languages: ReportLanguage[]): string[] {
  if (unverified || languages.length === 1) return warnings;
  return ["The alignment is unverified: this model was imported, or trained by a version that did not test it."];
}

function getDisplayName(code: string): string {
  return (STANDARD_LANGUAGE_TAG.test(code) && getEnglishName(code)) || code;
}

function isRightToLeft({ surfaceForms }: LanguageData): boolean {
  const sample = surfaceForms.slice(0, DIRECTION_SAMPLE_SIZE);
  return sample.filter((surfaceForm) => RIGHT_TO_LEFT_SCRIPT.test(surfaceForm)).length > sample.length / 2;
}
