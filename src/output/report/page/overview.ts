// The sortable list of topics, and the search box that filters it.
import type { ReportTopic } from "../data.js";
import {
  formatPercent,
  formatScore,
  renderAlignmentBadge,
  renderStateSelect,
  renderText,
  renderTopicLabel,
} from "./components.js";
import { createButton, createElement, setChildren } from "./dom.js";
import { renderOverviewDownload } from "./exports.js";
import { type SearchHit, type SearchResult, TopicSearch } from "./search.js";
import { listSortKeys, type Store } from "./store.js";

const LABEL_WORD_COUNT = 4;

export function renderOverview(store: Store): HTMLElement {
  const { languages } = store.report;
  const isMultilingual = languages.length > 1;
  const placeholder = isMultilingual ? "Find words in any language, or a topic" : "Find words or a topic";
  const searchBox = createElement("input", { type: "search", placeholder, "aria-label": placeholder, dir: "auto" });
  const status = createElement("p", { class: "search-status", role: "status" });
  const list = createElement("ol", { class: "topic-list", "aria-label": "Topics" });

  // The first search builds the index, so that it does not delay the first paint.
  let topicSearch: TopicSearch | undefined;
  let topics: ReportTopic[] = [];
  store.subscribe(["query", "labelLanguage", "sortKey"], () => {
    const { query, sortKey } = store.state;
    if (searchBox.value !== query) searchBox.value = query;
    if (query.trim()) topicSearch ??= new TopicSearch(store.report);
    const result = query.trim() ? topicSearch?.search(query) : undefined;
    const matchingTopics = result && [...result.hitsByTopic.keys()].map((topic) => store.report.topics[topic]);
    topics = (matchingTopics ?? store.rankedTopics).slice();
    if (sortKey !== "share") topics.sort((a, b) => (a[sortKey] ?? Number.MAX_VALUE) - (b[sortKey] ?? Number.MAX_VALUE));
    setChildren(list, ...topics.map((topic) => renderTopicRow(store, topic, result?.hitsByTopic.get(topic.topic))));
    setChildren(status, result && formatSearchStatus(result, store.rankedTopics.length));
    markCurrentRow(list, store.state.topic);
    list.scrollTop = 0;
  });
  store.subscribe(["topic", "labelLanguage"], () => {
    markCurrentRow(list, store.state.topic);
    scrollToCurrentRow(list);
  });
  // The list has its height only after the topic's charts have been drawn.
  new ResizeObserver(() => store.state.query || scrollToCurrentRow(list)).observe(list);
  searchBox.addEventListener("input", () => store.update({ query: searchBox.value }));
  addKeyboardNavigation(searchBox, list);

  const languageNames = new Map(languages.map(({ name }, index) => [index, name]));
  const sortLabels = new Map(listSortKeys(store.report).map((key) => [key, key === "share" ? key : `lowest ${key}`]));
  const languageSelect = renderStateSelect(store, "labelLanguage", "Words in", languageNames);
  const sortSelect = renderStateSelect(store, "sortKey", "Sort", sortLabels);
  return createElement(
    "nav",
    { class: "overview", "aria-label": "Topics" },
    createElement("div", { class: "toolbar" }, createElement("h2", {}, "Topics"), isMultilingual && languageSelect),
    createElement(
      "div",
      { class: "toolbar" },
      sortSelect,
      renderOverviewDownload(store, () => topics),
    ),
    searchBox,
    status,
    list,
  );
}

function formatSearchStatus({ hitsByTopic, unknownTerms, isPartial }: SearchResult, topicCount: number): string {
  if (hitsByTopic.size === 0) return unknownTerms.length > 1 ? "No topic has those words" : "No topic has that word";
  const clauses = [
    `${hitsByTopic.size} of ${topicCount} topics`,
    isPartial && "none has all the words",
    unknownTerms.length > 0 && `ignored: ${unknownTerms.join(", ")}`,
  ];
  return clauses.filter(Boolean).join("; ");
}

function renderTopicRow(store: Store, topic: ReportTopic, hits: SearchHit[] = []): HTMLElement {
  const { sortKey } = store.state;
  const barLength = formatPercent(topic.proportion / store.rankedTopics[0].proportion);
  const value = sortKey === "share" ? formatPercent(topic.proportion) : formatScore(topic[sortKey]);
  const button = createButton(
    { value: topic.topic, style: `--bar-length: ${barLength}` },
    () => store.update({ topic: topic.topic }),
    createElement("span", { class: "topic-number" }, String(topic.topic)),
    createElement("span", { class: "topic-label" }, renderTopicLabel(store, topic, LABEL_WORD_COUNT)),
    renderAlignmentBadge(topic),
    createElement("span", { class: "value" }, value),
    ...hits.map(renderSearchHit),
  );
  return createElement("li", {}, button);
}

function renderSearchHit({ language, surfaceForm, percentage }: SearchHit): HTMLElement {
  const word = renderText(language, surfaceForm);
  return createElement("span", { class: "search-hit" }, `${percentage}% of the uses of `, word);
}

function getRowButtons(list: HTMLElement): HTMLButtonElement[] {
  return [...list.querySelectorAll("button")];
}

/** Marks the row of `topic` as current, and makes it the list's only tab stop (a roving tabindex). */
function markCurrentRow(list: HTMLElement, topic: number): void {
  const buttons = getRowButtons(list);
  const current = buttons.find(({ value }) => Number(value) === topic);
  for (const button of buttons) {
    button.setAttribute("aria-current", String(button === current));
    button.tabIndex = button === (current ?? buttons[0]) ? 0 : -1;
  }
}

/** Scrolls only `list`. `scrollIntoView` would also scroll the page. */
function scrollToCurrentRow(list: HTMLElement): void {
  const row = list.querySelector('[aria-current="true"]');
  if (!row) return;
  const listBounds = list.getBoundingClientRect();
  const rowBounds = row.getBoundingClientRect();
  list.scrollTop += Math.min(0, rowBounds.top - listBounds.top) + Math.max(0, rowBounds.bottom - listBounds.bottom);
}

function addKeyboardNavigation(searchBox: HTMLInputElement, list: HTMLElement): void {
  const selectRow = (index: number) => {
    const button: HTMLElement | undefined = getRowButtons(list)[index];
    button?.focus();
    button?.click();
  };
  searchBox.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    selectRow(0);
  });
  list.addEventListener("keydown", (event) => {
    const buttons = getRowButtons(list);
    const index = buttons.indexOf(event.target as HTMLButtonElement);
    const nextIndex = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (nextIndex === undefined) return;
    event.preventDefault();
    selectRow(nextIndex);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === searchBox) return;
    event.preventDefault();
    searchBox.select();
  });
}
