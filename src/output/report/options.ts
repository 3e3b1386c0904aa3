import * as v from "valibot";
import {
  callback,
  choice,
  list,
  type OptionTable,
  text,
  toggle,
  type WithDefaults,
  withDefault,
} from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { DOCUMENTS_OPTION } from "../../input/corpus/arguments.js";
import type { Documents } from "../../input/corpus/document.js";
import { CLUSTER_OPTION } from "../../tasks/analysis/clusters.js";
import { type DateOptions, PERIODS, type Period } from "../../tasks/analysis/dates.js";
import { DATE_OPTIONS } from "../../tasks/analysis/prevalence.js";

/** The options of `Model.report`. */
export interface ReportOptions extends DateOptions, RunOptions {
  /** The documents to analyze. Without them, the report has no typical documents, no prevalence and no map. */
  documents?: Documents;
  /** The heading of the page. Default: `Topic report`. */
  title?: string;
  /** The languages to show, in order. Default: all, with English first. */
  languages?: readonly string[];
  /**
   * The only fields to chart and to show beside documents: metadata fields, or `labels`. An empty list shows none.
   * Default: the date and every categorical field, except those that look like personal data or free text.
   */
  fields?: readonly string[];
  /** The period of the time charts. Default: chosen from the dates and the number of documents. */
  period?: Period;
  /** A field whose equal values mark documents as dependent, such as a speaker or a day. Intervals allow for it. */
  cluster?: string;
  /** Whether the report quotes the start of some documents. Default: `true`. */
  excerpts?: boolean;
  /** Called with each warning, as one line. */
  onNotice?: (line: string) => void;
}

export const REPORT_OPTIONS = {
  documents: DOCUMENTS_OPTION,
  title: text("the heading of the page", "text"),
  languages: list("the languages to show, in order, like en,de (default: all)"),
  fields: {
    ...list("the only metadata to show, like country,date, or lang for none (default: dates and categories)"),
    schema: v.array(v.string()),
    // A heading may contain spaces.
    parseFlag: (text: string) => text.split(",").map((name) => name.trim()),
  },
  period: choice("the period of the time charts (default: chosen from the dates)", PERIODS),
  ...DATE_OPTIONS,
  cluster: CLUSTER_OPTION,
  excerpts: withDefault(true, toggle("quote the start of some documents")),
  ...RUN_OPTIONS,
  onNotice: callback,
} satisfies OptionTable<ReportOptions>;

export type ReportSettings = WithDefaults<ReportOptions, typeof REPORT_OPTIONS>;

/** Returns the name of an option that the user set to request time charts, if there is one. */
export function findDateOption(settings: ReportSettings): string | undefined {
  return (["period", "dateColumn", "dateOrder"] as const).find((name) => settings[name]);
}
