// What the download controls of the topic list, the word lists and the map save. No file has a document's text.
import { formatTopicLabel, listMarkNotes } from "../../charts/topic-labels.js";
import { drawTopics } from "../../charts/topics.js";
import { DISPLAYED_WORD_COUNT, type DocumentMap, type ReportTopic, selectRelevantWords } from "../data.js";
import { renderDownloadControl } from "./download.js";
import type { MapPlot } from "./map-plot.js";
import { DEFAULT_LAMBDA, type Store } from "./store.js";
import { drawWordLists } from "./word-chart.js";

const OVERVIEW_WIDTH_PX = 720;
const OVERVIEW_WORD_COUNT = 7;
const MAP_WIDTH_PX = 1000;

/** `getTopics` returns the topics that the list shows, in its order. */
export function renderOverviewDownload({ report, state }: Store, getTopics: () => ReportTopic[]): HTMLElement {
  const listWords = ({ byLanguage }: ReportTopic) =>
    byLanguage.map(({ words }) =>
      selectRelevantWords(words, DEFAULT_LAMBDA, OVERVIEW_WORD_COUNT).map(([word]) => word),
    );
  const toChartRow = (topic: ReportTopic) => {
    const words = Object.fromEntries(listWords(topic).map((list, index) => [report.languages[index].code, list]));
    return { ...topic, share: topic.proportion, words };
  };
  const isFiltered = () => getTopics().length < report.topics.length;
  return renderDownloadControl({
    getFileName: () => (isFiltered() ? `topics-${getTopics().length}-of-${report.topics.length}` : "topics"),
    getSvg: () => drawTopics(getTopics().map(toChartRow), { document, width: OVERVIEW_WIDTH_PX }),
    getCaption: () => [
      ...(isFiltered() ? [`${getTopics().length} of the ${report.topics.length} topics, selected by a search.`] : []),
      ...(state.sortKey === "share" ? [] : [`Topics are in ascending order of ${state.sortKey}.`]),
      formatRelevanceNote(DEFAULT_LAMBDA),
      ...listMarkNotes(getTopics()),
    ],
    getTable: () => ({
      header: [
        "topic",
        "name",
        "share",
        "coherence",
        "exclusivity",
        "alignment",
        "mark",
        ...report.languages.map(({ code }) => `words_${code}`),
      ],
      rows: getTopics().map((row) => {
        const { topic, name, proportion, coherence, exclusivity, alignment, mark } = row;
        return [
          topic,
          name,
          proportion,
          coherence,
          exclusivity,
          alignment,
          mark,
          ...listWords(row).map((words) => words.join(", ")),
        ];
      }),
    }),
  });
}

export function renderWordsDownload(store: Store): HTMLElement {
  const { report, state } = store;
  const getLists = () =>
    store.selectedTopic.byLanguage.map(({ words }, index) => ({
      lang: report.languages[index].code,
      languageName: report.languages[index].name,
      words: selectRelevantWords(words, state.lambda, DISPLAYED_WORD_COUNT),
    }));
  return renderDownloadControl({
    getFileName: () => `topic-${state.topic}-words`,
    getSvg: () => drawWordLists(getLists()),
    getTitle: () => formatTopicLabel(store.selectedTopic),
    getCaption: () => [
      "Bars show each word's probability in the topic.",
      formatRelevanceNote(state.lambda),
      ...listMarkNotes([store.selectedTopic]),
    ],
    getTable: () => ({
      header: ["topic", "lang", "lambda", "rank", "word", "probability"],
      rows: getLists().flatMap(({ lang, words }) =>
        words.map(([word, probability], rank) => [state.topic, lang, state.lambda, rank + 1, word, probability]),
      ),
    }),
  });
}

/** The chart has the current view, and the table has every point. The name of each file says if they are a sample. */
export function renderMapDownload(
  { report }: Store,
  map: DocumentMap,
  mapPlot: MapPlot,
  getCaption: () => string[],
): HTMLElement {
  const { points, documentCount } = map;
  return renderDownloadControl({
    getFileName: () => (points.length < documentCount ? `map-sample-${points.length}-of-${documentCount}` : "map"),
    getSvg: () => mapPlot.drawFigure(MAP_WIDTH_PX),
    getCaption,
    getTable: () => ({
      header: ["id", "lang", "topic", "x", "y"],
      rows: mapPlot.points.map(({ id, language, topic, x, y }) => [id, report.languages[language].code, topic, x, y]),
    }),
  });
}

function formatRelevanceNote(lambda: number): string {
  return `Words are ranked by relevance (λ = ${lambda}).`;
}
