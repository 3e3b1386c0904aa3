// The selected topic's words, in a column for each language.
import { DISPLAYED_WORD_COUNT, RELEVANCE_STEP_COUNT, selectRelevantWords } from "../data.js";
import {
  formatPercent,
  formatScore,
  formatWordProbability,
  getLanguageColor,
  getTextDirection,
  renderLanguageTag,
  renderText,
} from "./components.js";
import { createElement, setChildren } from "./dom.js";
import { renderWordsDownload } from "./exports.js";
import type { Store } from "./store.js";

const FREX_TOOLTIP = "The words that are both frequent in this topic and exclusive to it";

export function renderWords(store: Store): HTMLElement {
  const { languages } = store.report;
  const style = `--language-count: ${languages.length}; --word-count: ${DISPLAYED_WORD_COUNT}`;
  const columns = createElement("div", { class: "word-columns", style });
  const scrollHint = createElement("p", { class: "note scroll-hint" }, "Scroll sideways for the other languages →");
  const updateScrollHint = () => {
    scrollHint.hidden = columns.scrollWidth <= columns.clientWidth;
  };
  store.subscribe(["topic", "lambda"], () => {
    setChildren(columns, ...languages.map((_, languageIndex) => renderWordColumn(store, languageIndex)));
    updateScrollHint();
  });
  new ResizeObserver(updateScrollHint).observe(columns);

  const heading = createElement("h3", {}, "Words", createElement("small", {}, "with their probability in the topic"));
  const controls = [renderRelevanceControl(store), renderWordsDownload(store)];
  return createElement(
    "section",
    {},
    createElement("div", { class: "toolbar" }, heading, ...controls),
    scrollHint,
    columns,
  );
}

function renderRelevanceControl(store: Store): HTMLElement {
  const step = 1 / RELEVANCE_STEP_COUNT;
  const slider = createElement("input", { type: "range", min: 0, max: 1, step, "aria-label": "Relevance" });
  slider.addEventListener("input", () => store.update({ lambda: slider.valueAsNumber }));
  const output = createElement("output");
  store.subscribe(["lambda"], () => {
    slider.valueAsNumber = store.state.lambda;
    setChildren(output, `λ = ${store.state.lambda.toFixed(1)}`);
  });
  const labeledSlider = createElement("span", { class: "control relevance-slider" }, "distinctive", slider, "frequent");
  return createElement("div", { class: "control relevance" }, labeledSlider, output);
}

function renderWordColumn(store: Store, languageIndex: number): HTMLElement {
  const { languages } = store.report;
  const language = languages[languageIndex];
  const dir = getTextDirection(language);
  const { words, frexWords, alignment } = store.selectedTopic.byLanguage[languageIndex];
  const displayedWords = selectRelevantWords(words, store.state.lambda, DISPLAYED_WORD_COUNT);
  const maxProbability = Math.max(...displayedWords.map(([, probability]) => probability));
  const items = displayedWords.map(([surfaceForm, probability]) =>
    createElement(
      "li",
      { style: `--bar-length: ${formatPercent(probability / maxProbability)}` },
      renderText(language, surfaceForm),
      createElement("span", { class: "value", dir: "ltr" }, formatWordProbability(probability)),
    ),
  );
  // With two languages, each language's alignment equals the topic's, which the header already shows.
  const alignmentLabel =
    alignment !== undefined &&
    languages.length > 2 &&
    createElement("span", { class: "value", title: "Alignment with the other languages" }, formatScore(alignment));
  const frexLabel = createElement("abbr", { title: FREX_TOOLTIP }, "FREX");
  return createElement(
    "div",
    { class: "word-column", style: `--bar-color: ${getLanguageColor(languageIndex)}` },
    createElement("h4", {}, renderLanguageTag(store, languageIndex), alignmentLabel),
    items.length > 0 ? createElement("ol", { dir }, ...items) : createElement("p", { class: "note" }, "No words"),
    frexWords.length > 0 &&
      createElement("p", { class: "frex-words", dir }, frexLabel, renderText(language, frexWords.join(", "))),
  );
}
