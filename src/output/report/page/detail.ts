// The selected topic: its words in every language, its alignment, its prevalence and its typical documents.
import type { LanguageMark } from "../../../model/alignment.js";
import { formatPercent, formatScore, renderAlignmentBadge, renderTopicLabel } from "./components.js";
import { renderTypicalDocuments } from "./documents.js";
import { createElement, setChildren } from "./dom.js";
import { renderPrevalence } from "./prevalence.js";
import type { Store } from "./store.js";
import { renderWords } from "./words.js";

const TITLE_WORD_COUNT = 4;
const COHERENCE_TOOLTIP =
  "How often the top words occur in the same documents (NPMI, from −1 to 1; 0 is chance). Junk topics tend to score low.";
const EXCLUSIVITY_TOOLTIP =
  "How far the top words belong to this topic alone, from 0 to 10. Compare it between topics.";
const ALIGNMENT_SOURCE_LABELS = { links: "linked documents", lexicon: "translated words" };

export function renderTopicDetail(store: Store): HTMLElement {
  return createElement(
    "article",
    { class: "topic-detail card", "aria-label": "The chosen topic" },
    renderHeader(store),
    renderWords(store),
    renderPrevalence(store),
    store.report.documents.length > 0 && renderTypicalDocuments(store),
  );
}

function renderHeader(store: Store): HTMLElement {
  const sourceLabels = store.report.languages.flatMap(({ alignmentSource }) =>
    alignmentSource ? ALIGNMENT_SOURCE_LABELS[alignmentSource] : [],
  );
  const sources = [...new Set(sourceLabels)].join(" and ");
  const tooltip = `The correlation of this topic's share over ${sources}. 0 is chance, and a score that is too low is marked.`;

  const header = createElement("header", { "aria-live": "polite" });
  store.subscribe(["topic", "labelLanguage"], () => {
    const topic = store.selectedTopic;
    setChildren(
      header,
      createElement(
        "div",
        { class: "topic-title" },
        createElement("p", { class: "topic-id" }, `Topic ${topic.topic}`, renderAlignmentBadge(topic)),
        createElement("h2", {}, renderTopicLabel(store, topic, TITLE_WORD_COUNT)),
      ),
      createElement(
        "div",
        { class: "statistics" },
        renderStatistic(formatPercent(topic.proportion), "share", "of all words"),
        topic.coherence !== undefined && renderDiagnostic(store, "coherence", COHERENCE_TOOLTIP),
        topic.exclusivity !== undefined && renderDiagnostic(store, "exclusivity", EXCLUSIVITY_TOOLTIP),
        topic.alignment !== undefined &&
          renderStatistic(formatScore(topic.alignment), "alignment", `by ${sources}`, tooltip),
      ),
      topic.mark && createElement("p", { class: "warning" }, formatAlignmentWarning(store)),
    );
  });
  return header;
}

/** A diagnostic has no absolute threshold, so it is shown with its rank among the topics. */
function renderDiagnostic(
  { report, selectedTopic }: Store,
  key: "coherence" | "exclusivity",
  tooltip: string,
): HTMLElement {
  const scores = report.topics.flatMap((topic) => topic[key] ?? []);
  const rank = 1 + scores.filter((score) => score > (selectedTopic[key] ?? 0)).length;
  return renderStatistic(formatScore(selectedTopic[key]), key, `rank ${rank} of ${scores.length}`, tooltip);
}

function renderStatistic(value: string, label: string, detail: string, tooltip?: string): HTMLElement {
  const lines = [createElement("b", {}, value), label, " ", createElement("span", {}, detail)];
  return createElement("div", { class: "statistic", title: tooltip }, ...lines);
}

function formatAlignmentWarning({ selectedTopic, report: { languages } }: Store): string {
  const { languageMarks = {}, byLanguage } = selectedTopic;
  const listNames = (mark: LanguageMark) =>
    languages.flatMap(({ code, name }) => (languageMarks[code] === mark ? name : [])).join(", ");
  const [absentNames, mismatchedNames] = [listNames("absent"), listNames("mismatched")];
  const proportions = byLanguage.map(
    ({ proportion = 0 }, index) => `${languages[index].name} ${formatPercent(proportion)}`,
  );
  const sentences = [
    absentNames && `This topic is nearly absent in ${absentNames} (${proportions.join(", ")}).`,
    mismatchedNames && `The documents of this topic may have a different theme in ${mismatchedNames}.`,
    "Do not use it to compare the languages.",
  ];
  return sentences.filter(Boolean).join(" ");
}
