import * as v from "valibot";
import { choice, type OptionTable, toggle, withDefault } from "../../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../../core/run-options.js";
import { NON_EMPTY_STRING } from "../../../core/schema.js";
import { CLUSTER_OPTION } from "../clusters.js";
import type { DateOptions } from "../dates.js";
import { LANGUAGES_OPTION } from "../observations.js";
import { DATE_OPTIONS } from "../prevalence.js";

/** The options of `Model.effects`. */
export interface EffectsOptions extends Pick<DateOptions, "dateOrder">, RunOptions {
  /**
   * The covariates, as an array or separated by commas. Each is a metadata field, `lang` or `labels`; `s(date)` or
   * `s(date, 6)`, a smooth trend; `factor(code)`, a number as a category; or `a*b`, both with their interaction.
   */
  covariates: string | readonly string[];
  /** A field whose equal values mark documents as dependent, such as a speaker or a day. Translations always are. */
  cluster?: string;
  /** The level that the others are compared with, as `party=SPD`, for any categorical covariates. Default: the first. */
  reference?: string | readonly string[];
  /**
   * The small-sample correction of the standard errors. Default `cr2`, which is valid with few clusters. `cr1` is that
   * of Stata and statsmodels.
   */
  correction?: "cr2" | "cr1";
  /**
   * Whether the standard errors include the uncertainty of each document's proportions, and have a floor for small
   * groups. Default `true`.
   */
  uncertainty?: boolean;
  /** The languages whose documents are used. Default: all. */
  languages?: readonly string[];
}

/** A flag's text is not split here, because a column name or a level may contain a comma. */
const STRINGS = {
  expected: "a string or a list of strings",
  schema: v.union([NON_EMPTY_STRING, v.pipe(v.array(NON_EMPTY_STRING), v.nonEmpty())]),
  parseFlag: (text: string) => [text],
};

export const EFFECTS_OPTIONS = {
  covariates: {
    ...STRINGS,
    help: "columns, like party,age; a*b adds an interaction, s(date) is a smooth trend, factor(code) a category",
    placeholder: "list",
  },
  cluster: CLUSTER_OPTION,
  reference: {
    ...STRINGS,
    help: "the level to compare the others with, like party=SPD; repeatable (default: the first)",
    placeholder: "column=level",
  },
  correction: withDefault("cr2", choice("the errors' correction; cr2 is valid with few clusters", ["cr2", "cr1"])),
  uncertainty: withDefault(true, toggle("include the uncertainty of each document's proportions in the errors")),
  dateOrder: DATE_OPTIONS.dateOrder,
  languages: LANGUAGES_OPTION,
  ...RUN_OPTIONS,
} satisfies OptionTable<EffectsOptions>;
