// Charts of the selected topic's prevalence over time and by a metadata field.
import { formatCount } from "../../../core/format.js";
import { type Breakdown, type BreakdownGroup, listBreakdownNotes, type ShareEstimate } from "../../charts/breakdown.js";
import { drawPrevalence } from "../../charts/prevalence.js";
import { PAPER_PALETTE, type Palette } from "../../charts/styles.js";
import { embedLabel } from "../../charts/text.js";
import { formatTopicLabel, listMarkNotes } from "../../charts/topic-labels.js";
import { formatPercent, getLabelWords, getLanguageColor, renderStateSelect } from "./components.js";
import { createElement, createResponsiveChart } from "./dom.js";
import { type Download, renderDownloadControl } from "./download.js";
import { renderPointReadout } from "./point-readout.js";
import type { Store } from "./store.js";

const DOWNLOAD_WIDTH_PX = 648;
const TITLE_WORD_COUNT = 4;
const FIELD_NOUNS = new Map([
  ["lang", "language"],
  ["labels", "label"],
]);
/** The columns of a download that follow those of the group, named as in the table of `prevalence`. */
const RESULT_COLUMNS = ["topic", "documents", "share", "low", "high"];
/** The colors for paper, adapted to the dark theme. The last of them is that of text. */
const PAGE_PALETTE: Palette = {
  series: [...PAPER_PALETTE.series.keys()].map(getLanguageColor).with(-1, "currentColor"),
  background: "var(--color-surface)",
  mutedText: "var(--color-text-muted)",
};

/** One of the breakdowns that a figure can show. `key` is its value in the page's state. */
interface Choice {
  key: string;
  label: string;
  breakdown: Breakdown;
}

export function renderPrevalence(store: Store): HTMLElement | undefined {
  const { timeline, seriesTimelines, breakdowns } = store.report;
  if (!timeline && breakdowns.length === 0) return undefined;
  const toChoices = (items: Breakdown[]) => items.map((breakdown) => toChoice(store, breakdown));
  const timelineChoices = timeline && [
    { key: "", label: "all documents", breakdown: timeline },
    ...toChoices(seriesTimelines),
  ];
  const charts = createElement(
    "div",
    { class: "charts" },
    timelineChoices && renderFigure(store, "series", `By ${timeline.period}, for`, timelineChoices),
    breakdowns.length > 0 && renderFigure(store, "field", "By", toChoices(breakdowns)),
  );
  return createElement("section", {}, createElement("h3", {}, "Prevalence"), charts);
}

/** Replaces language codes by names, if `breakdown` is by language. */
function toChoice({ report }: Store, breakdown: Breakdown): Choice {
  const key = breakdown.field;
  const field = FIELD_NOUNS.get(key) ?? key;
  const getLanguageName = (code?: string) => report.languages.find((language) => language.code === code)?.name ?? code;
  const groups = breakdown.groups.map((group) =>
    key === "lang" ? { ...group, name: getLanguageName(group.name) } : group,
  );
  return { key, label: breakdown.period ? `each ${field}` : field, breakdown: { ...breakdown, field, groups } };
}

function renderFigure(store: Store, stateKey: "series" | "field", label: string, choices: Choice[]): HTMLElement {
  const getBreakdown = () => (choices.find(({ key }) => key === store.state[stateKey]) ?? choices[0]).breakdown;
  const { container, redraw } = createResponsiveChart((width) => renderChart(getBreakdown(), store.state.topic, width));
  store.subscribe(["topic", stateKey], redraw);
  const control = renderStateSelect(store, stateKey, label, new Map(choices.map(({ key, label }) => [key, label])));
  const toolbar = createElement(
    "figcaption",
    { class: "toolbar" },
    control,
    renderDownloadControl(createDownload(store, getBreakdown)),
  );
  return createElement("figure", { class: stateKey === "series" ? "timeline" : "breakdown" }, toolbar, container);
}

/** Renders the chart, unless no group is comparable in `topic`, and its notes. */
function renderChart(breakdown: Breakdown, topic: number, width: number): Element {
  const view = { panels: [{ topic, title: "" }], describe: describePoint };
  const chart =
    breakdown.estimates[topic].some(Boolean) &&
    drawPrevalence({ document, width, palette: PAGE_PALETTE }, breakdown, view);
  if (chart) {
    chart.setAttribute("role", "group");
    chart.setAttribute("aria-label", `Share by ${listGroupings(breakdown).join(" and ")}`);
  }
  const warning = formatWarning(breakdown, topic);
  return createElement(
    "div",
    {},
    chart,
    chart && renderPointReadout(chart),
    warning && createElement("p", { class: "warning" }, warning),
    createElement("p", { class: "note" }, listNotes(breakdown, topic).join(" ")),
  );
}

function describePoint({ name, period, documentCount }: BreakdownGroup, [mean, low, high]: ShareEstimate): string {
  const format = (proportion: number) => formatPercent(proportion, mean < 0.01 ? 2 : 1);
  const interval = low === undefined || high === undefined ? "no interval" : `${format(low)} to ${format(high)}`;
  const key = [name && embedLabel(name), period].filter(Boolean).join(", ");
  return `${key}: ${format(mean)} (${interval}), ${formatCount(documentCount, "document")}`;
}

function formatWarning({ estimates }: Breakdown, topic: number): string | undefined {
  if (!estimates[topic].includes(null)) return undefined;
  const extent = estimates[topic].some(Boolean) ? "Some shares are" : "The shares are";
  return `${extent} not shown: the groups differ in language, and this topic is not aligned across those languages. To compare groups, make a report for one language, or retrain with linked documents or a larger dictionary.`;
}

function listNotes(breakdown: Breakdown, topic: number): string[] {
  const { languageNote, estimates } = breakdown;
  return [
    ...listBreakdownNotes(breakdown, [topic]),
    ...(languageNote && estimates[topic].some(Boolean) ? [languageNote] : []),
  ];
}

/** Returns the field that names the groups, if there is one, and the period. */
function listGroupings({ field, period, groups }: Breakdown): string[] {
  return [...(groups[0].name === undefined ? [] : [field]), ...(period ? [period] : [])];
}

function createDownload(store: Store, getBreakdown: () => Breakdown): Download {
  const { state } = store;
  return {
    getFileName: () => `topic-${state.topic}-by-${listGroupings(getBreakdown()).join("-")}`,
    getTitle: () =>
      formatTopicLabel(store.selectedTopic, getLabelWords(store.selectedTopic, state.labelLanguage, TITLE_WORD_COUNT)),
    getSvg: () =>
      drawPrevalence({ document, width: DOWNLOAD_WIDTH_PX }, getBreakdown(), {
        panels: [{ topic: state.topic, title: "" }],
      }),
    getCaption: () => [
      ...listNotes(getBreakdown(), state.topic),
      ...listMarkNotes([store.selectedTopic]),
      formatWarning(getBreakdown(), state.topic) ?? "",
    ],
    getTable() {
      const breakdown = getBreakdown();
      const rows = breakdown.groups.map(({ name, period, documentCount }, index) => {
        const [share, low, high] = breakdown.estimates[state.topic][index] ?? [];
        return [...[name, period].filter((key) => key !== undefined), state.topic, documentCount, share, low, high];
      });
      const groupColumns = listGroupings(breakdown).map((name, index) =>
        index === 0 && RESULT_COLUMNS.includes(name) ? `metadata_${name}` : name,
      );
      return { header: [...groupColumns, ...RESULT_COLUMNS], rows };
    },
  };
}
