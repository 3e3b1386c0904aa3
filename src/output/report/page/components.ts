// Formatting and small elements that several sections of the page use.
import { type ReportLanguage, type ReportTopic, selectRelevantWords } from "../data.js";
import { createElement } from "./dom.js";
import { DEFAULT_LAMBDA, type PageState, type Store } from "./store.js";

/** The number of `--color-language-*` properties in base.css. */
const LANGUAGE_COLOR_COUNT = 10;

export function formatPercent(fraction: number, fractionDigits = 1): string {
  return `${(100 * fraction).toFixed(fractionDigits)}%`;
}

export function formatWordProbability(probability: number): string {
  return formatPercent(probability, probability < 0.001 ? 2 : 1);
}

/** Formats a coherence, an exclusivity or an alignment. A dash means that there is no evidence. */
export function formatScore(score: number | undefined): string {
  return score?.toFixed(2).replace("-", "−") ?? "–";
}

export function getLanguageColor(languageIndex: number): string {
  return `var(--color-language-${languageIndex % LANGUAGE_COLOR_COUNT})`;
}

export function getTextDirection({ isRightToLeft }: ReportLanguage): "ltr" | "rtl" {
  return isRightToLeft ? "rtl" : "ltr";
}

/** Returns the topic's `count` most relevant words in the given language, or else in the first language that has any. */
export function getLabelWords({ byLanguage }: ReportTopic, languageIndex: number, count: number): string[] {
  const { words } = [byLanguage[languageIndex], ...byLanguage].find(({ words }) => words.length > 0) ?? byLanguage[0];
  return selectRelevantWords(words, DEFAULT_LAMBDA, count).map(([surfaceForm]) => surfaceForm);
}

/** Renders the topic's name, or its `wordCount` most relevant words if it has no name. */
export function renderTopicLabel({ report, state }: Store, topic: ReportTopic, wordCount: number): HTMLElement {
  if (topic.name) return createElement("bdi", { class: "topic-name" }, topic.name);
  const words = getLabelWords(topic, state.labelLanguage, wordCount);
  return renderText(report.languages[state.labelLanguage], words.join(", ") || "(no words)");
}

/** Renders `text` with its own direction, and with the fonts and line-breaking rules of `language`. */
export function renderText(language: ReportLanguage, text: string): HTMLElement {
  return createElement("bdi", { lang: language.code }, text);
}

export function renderLanguageTag({ report }: Store, languageIndex: number): HTMLElement {
  const swatch = createElement("i", { class: "swatch", style: `background: ${getLanguageColor(languageIndex)}` });
  return createElement("span", { class: "language-tag" }, swatch, report.languages[languageIndex].name);
}

/** Renders a `<select>` that shows and sets `store.state[key]`. `options` maps each value to its label. */
export function renderStateSelect<Key extends keyof PageState>(
  store: Store,
  key: Key,
  label: string,
  options: Map<PageState[Key], string>,
): HTMLElement {
  const values = [...options.keys()];
  const optionElements = options.values().map((option) => createElement("option", {}, option));
  const select = createElement("select", { "aria-label": label }, ...optionElements);
  select.addEventListener("change", () => store.update({ [key]: values[select.selectedIndex] }));
  store.subscribe([key], () => {
    select.selectedIndex = Math.max(0, values.indexOf(store.state[key]));
  });
  return createElement("label", { class: "control" }, label, select);
}

/** Renders a warning badge if the topic is weakly aligned or belongs to one language. */
export function renderAlignmentBadge({ mark }: ReportTopic): HTMLElement | undefined {
  return mark && createElement("span", { class: "badge" }, mark === "weak" ? "weak" : "one language");
}
