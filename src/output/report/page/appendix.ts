// The end of the page: a table of all topics that appears only in print, and the run record.
import type { ReportData, ReportLanguage, ReportTopic } from "../data.js";
import {
  formatPercent,
  formatScore,
  getLabelWords,
  getTextDirection,
  renderAlignmentBadge,
  renderText,
} from "./components.js";
import { createElement, setChildren } from "./dom.js";
import type { Store } from "./store.js";

const PRINTED_WORD_COUNT = 6;
/** More columns of whole words do not fit a page at a legible size, so further languages get another table. */
const MAX_PRINTED_LANGUAGES = 6;

export function renderPrintTable({ report: { languages }, rankedTopics }: Store): HTMLElement {
  const languagesPerTable = Math.ceil(languages.length / Math.ceil(languages.length / MAX_PRINTED_LANGUAGES));
  const languageGroups = Map.groupBy(languages.entries(), ([index]) => Math.floor(index / languagesPerTable));
  const section = createElement("section", { class: "print-table" });
  addEventListener("beforeprint", () => {
    const tables = [...languageGroups.values()].map((group) => {
      const headers = group.map(([, { name }]) => createElement("th", { scope: "col" }, name));
      const head = createElement("thead", {}, createElement("tr", {}, ...headers));
      return createElement("table", {}, head, ...rankedTopics.map((topic) => renderPrintRows(topic, group)));
    });
    setChildren(section, createElement("h2", {}, "Topics by share"), ...tables);
  });
  return section;
}

/** The topic's heading has its own row, which leaves the whole width of the page to the words. */
function renderPrintRows(topic: ReportTopic, languages: [index: number, language: ReportLanguage][]): HTMLElement {
  const scores = (["coherence", "exclusivity", "alignment"] as const).flatMap((key) =>
    topic[key] === undefined ? [] : `${key} ${formatScore(topic[key])}`,
  );
  const heading = createElement(
    "th",
    { scope: "rowgroup", colspan: languages.length },
    `Topic ${topic.topic} `,
    createElement("bdi", {}, topic.name),
    createElement("small", {}, [`share ${formatPercent(topic.proportion)}`, ...scores].join(", "), " "),
    renderAlignmentBadge(topic),
  );
  const wordCells = languages.map(([languageIndex, language]) => {
    const hasWords = topic.byLanguage[languageIndex].words.length > 0;
    const words = hasWords ? getLabelWords(topic, languageIndex, PRINTED_WORD_COUNT) : [];
    return createElement("td", { dir: getTextDirection(language) }, renderText(language, words.join(", ")));
  });
  return createElement("tbody", {}, createElement("tr", {}, heading), createElement("tr", {}, ...wordCells));
}

export function renderRunRecord({ runRecord, notes }: ReportData): HTMLElement {
  const entries = runRecord.flatMap(([label, value]) => [
    createElement("dt", {}, label),
    createElement("dd", {}, value),
  ]);
  return createElement(
    "section",
    { class: "run-record card" },
    createElement("h2", {}, "Run record"),
    ...notes.map((note) => createElement("p", { class: "note" }, note)),
    createElement("dl", {}, ...entries),
  );
}
