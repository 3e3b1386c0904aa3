// The page's observable state.
import type { ReportData, ReportTopic } from "../data.js";

/** The relevance weight at which readers identified topics best in Sievert and Shirley's (2014) study. */
export const DEFAULT_LAMBDA = 0.6;
export const COLOR_MODES = ["language", "topic"] as const;
const SORT_KEYS = ["share", "coherence", "exclusivity", "alignment"] as const;
export const MAX_ZOOM = 32;
export const WHOLE_MAP: MapView = { zoom: 1, x: 0.5, y: 0.5 };

export type ColorMode = (typeof COLOR_MODES)[number];
export type SortKey = (typeof SORT_KEYS)[number];

/** The visible part of the map. Its center `x`, `y` is in fractions of the whole map's width and height. */
export interface MapView {
  zoom: number;
  x: number;
  y: number;
}

export interface PageState {
  /** The number of the selected topic. */
  topic: number;
  /** The index of the language whose words label the topics. */
  labelLanguage: number;
  /** The relevance weight by which the selected topic's words are ranked. */
  lambda: number;
  /** The text of the search box. */
  query: string;
  /** The measure by which the topic list is sorted. */
  sortKey: SortKey;
  /** The field of the chart by group, or "" for the first. */
  field: string;
  /** The field whose groups each have a line in the time chart, or "" for none. */
  series: string;
  colorMode: ColorMode;
  mapView: MapView;
  /** The index in `ReportData.documents` of the document that is pinned on the map. */
  pinnedDocument: number | undefined;
}

/** Holds the report and the reader's selections, and notifies subscribers when a selection changes. */
export class Store {
  readonly report: ReportData;
  /** The topics in descending order of proportion. */
  readonly rankedTopics: ReportTopic[];
  readonly defaultState: Readonly<PageState>;
  readonly state: PageState;
  readonly #subscriptions: { keys: (keyof PageState)[]; listener: () => void }[] = [];

  constructor(report: ReportData) {
    this.report = report;
    this.rankedTopics = [...report.topics].sort((a, b) => b.proportion - a.proportion);
    this.defaultState = {
      topic: this.rankedTopics[0].topic,
      labelLanguage: 0,
      lambda: DEFAULT_LAMBDA,
      query: "",
      sortKey: "share",
      field: "",
      series: "",
      colorMode: report.languages.length > 1 ? "language" : "topic",
      mapView: WHOLE_MAP,
      pinnedDocument: undefined,
    };
    this.state = { ...this.defaultState };
  }

  get selectedTopic(): ReportTopic {
    return this.report.topics[this.state.topic];
  }

  update(changes: Partial<PageState>): void {
    const previous = { ...this.state };
    Object.assign(this.state, changes);
    const hasChanged = (key: keyof PageState) => JSON.stringify(previous[key]) !== JSON.stringify(this.state[key]);
    for (const { keys, listener } of this.#subscriptions) if (keys.some(hasChanged)) listener();
  }

  /** Calls `listener` immediately, and again after each change of one of `keys`. */
  subscribe(keys: (keyof PageState)[], listener: () => void): void {
    this.#subscriptions.push({ keys, listener });
    listener();
  }
}

/** Returns the measures that the report's topics have. */
export function listSortKeys({ topics }: ReportData): SortKey[] {
  return SORT_KEYS.filter((key) => key === "share" || topics.some((topic) => topic[key] !== undefined));
}
