// The page's state as a URL fragment, such as `#topic-3&words=de&lambda=0.2`. Default values are omitted.
import { RELEVANCE_STEP_COUNT, type ReportData } from "../data.js";
import { COLOR_MODES, listSortKeys, MAX_ZOOM, type PageState, type Store } from "./store.js";

interface Parameter<Value> {
  name: string;
  format(value: Value, report: ReportData): string;
  /** Returns `undefined` if the report has no such value. */
  parse(text: string, report: ReportData): Value | undefined;
}

type ParameterKey = Exclude<keyof PageState, "topic">;

export interface ParsedFragment {
  state: PageState;
  /** Whether the link was copied from the map. */
  showsMap: boolean;
  /** A sentence for each part of the fragment that the report cannot show. */
  problems: string[];
}

const MAP_ANCHOR = "map";

const PARAMETERS: { [Key in ParameterKey]: Parameter<PageState[Key]> } = {
  labelLanguage: {
    name: "words",
    format: (index, { languages }) => languages[index].code,
    parse: (text, { languages }) => [...languages.keys()].find((index) => languages[index].code === text),
  },
  lambda: {
    name: "lambda",
    format: String,
    parse: (text) =>
      isInRange(+text, 0, 1) ? Math.round(+text * RELEVANCE_STEP_COUNT) / RELEVANCE_STEP_COUNT : undefined,
  },
  query: { name: "search", format: String, parse: String },
  sortKey: {
    name: "sort",
    format: String,
    parse: (text, report) => listSortKeys(report).find((key) => key === text),
  },
  field: { name: "by", format: String, parse: parseField },
  series: { name: "series", format: String, parse: parseField },
  colorMode: { name: "color", format: String, parse: (text) => COLOR_MODES.find((mode) => mode === text) },
  mapView: {
    name: "zoom",
    format: ({ zoom, x, y }) => [zoom, x, y].join("_"),
    parse(text) {
      const [zoom, x, y] = text.split("_").map(Number);
      return isInRange(zoom, 1, MAX_ZOOM) && isInRange(x, 0, 1) && isInRange(y, 0, 1) ? { zoom, x, y } : undefined;
    },
  },
  pinnedDocument: {
    name: "document",
    format: (index, report) => (index === undefined ? "" : formatDocumentKey(index, report)),
    parse: (text, report) => report.map?.points.find(([index]) => formatDocumentKey(index, report) === text)?.[0],
  },
};

const PARAMETER_ENTRIES = Object.entries(PARAMETERS) as [ParameterKey, Parameter<unknown>][];

export function formatFragment({ report, state, defaultState }: Store, showsMap = false): string {
  const parameters = new URLSearchParams();
  for (const [key, { name, format }] of PARAMETER_ENTRIES) {
    const text = format(state[key], report);
    if (text !== format(defaultState[key], report)) parameters.set(name, text);
  }
  return [`#topic-${state.topic}`, String(parameters), showsMap && MAP_ANCHOR].filter(Boolean).join("&");
}

export function parseFragment({ report, defaultState }: Store, fragment: string): ParsedFragment {
  const parameters = new URLSearchParams(fragment.slice(1));
  const state = { ...defaultState };
  const problems: string[] = [];

  const topicText = [...parameters.keys()].find((name) => name.startsWith("topic-"))?.slice("topic-".length);
  if (topicText !== undefined) {
    if (/^\d+$/.test(topicText) && Number(topicText) in report.topics) state.topic = Number(topicText);
    else
      problems.push(
        `This report has no topic ${topicText}. Its topics are numbered 0 to ${report.topics.length - 1}, and the largest is shown.`,
      );
  }
  for (const [key, { name, parse }] of PARAMETER_ENTRIES) {
    const text = parameters.get(name);
    if (text === null) continue;
    const value = parse(text, report);
    if (value === undefined)
      problems.push(`The link's "${name}=${text}" does not apply to this report, and is ignored.`);
    else Object.assign(state, { [key]: value });
  }
  return { state, showsMap: parameters.has(MAP_ANCHOR), problems };
}

/** Unlike an index, the key still names the document after the report is made again. A repeated id is numbered. */
function formatDocumentKey(index: number, { documents, languages }: ReportData): string {
  const { language, id, occurrence } = documents[index];
  return `${languages[language].code}${occurrence ? `.${occurrence}` : ""}-${id}`;
}

function parseField(text: string, { breakdowns }: ReportData): string | undefined {
  return breakdowns.find(({ field }) => field === text)?.field;
}

function isInRange(value: number, min: number, max: number): boolean {
  return value >= min && value <= max;
}
