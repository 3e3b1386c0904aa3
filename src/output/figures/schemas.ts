// The results that figures draw. A user may have filtered one or read it from JSON, so its shape is validated.
import * as v from "valibot";
import { PERIODS } from "../../tasks/analysis/dates.js";
import { getPeriodStart } from "../charts/periods.js";

const NUMBER = v.pipe(v.number(), v.finite());
const COUNT = v.pipe(v.number(), v.integer(), v.minValue(0));
const OPTIONAL_NUMBER = v.optional(NUMBER);
const OPTIONAL_STRING = v.optional(v.string());
const HEADING = { topic: COUNT, name: OPTIONAL_STRING, mark: v.optional(v.picklist(["weak", "one-language"])) };
const INPUT = {
  languages: v.optional(v.array(v.string())),
  cluster: OPTIONAL_STRING,
  leftOut: v.object({ wordless: COUNT, blank: COUNT }),
};
const PERIOD_NAME = v.pipe(
  v.string(),
  v.check((name) => !Number.isNaN(getPeriodStart(name))),
);
const SPREAD = v.object({ mean: NUMBER, deviation: OPTIONAL_NUMBER });

function nonEmptyArray<Item extends v.GenericSchema>(item: Item) {
  return v.pipe(v.array(item), v.nonEmpty());
}

export const TOPICS_SCHEMA = nonEmptyArray(
  v.object({ ...HEADING, share: NUMBER, words: v.record(v.string(), v.array(v.object({ word: v.string() }))) }),
);

export const PREVALENCE_SCHEMA = v.object({
  ...INPUT,
  by: OPTIONAL_STRING,
  fields: v.optional(v.array(v.string())),
  period: v.optional(v.picklist(PERIODS)),
  groups: nonEmptyArray(
    v.object({
      value: OPTIONAL_STRING,
      values: v.optional(v.array(v.string())),
      period: v.optional(PERIOD_NAME),
      documents: COUNT,
      topics: nonEmptyArray(
        v.object({ ...HEADING, share: OPTIONAL_NUMBER, low: OPTIONAL_NUMBER, high: OPTIONAL_NUMBER }),
      ),
    }),
  ),
});

export const EFFECTS_SCHEMA = v.object({
  ...INPUT,
  documents: COUNT,
  clusters: COUNT,
  terms: nonEmptyArray(v.object({ term: v.string(), covariate: v.string(), comparison: v.string() })),
  effects: nonEmptyArray(v.object({ ...HEADING, estimate: NUMBER, lower: OPTIONAL_NUMBER, upper: OPTIONAL_NUMBER })),
  curves: v.array(
    v.object({
      field: v.string(),
      group: v.array(v.object({ field: v.string(), value: v.string() })),
      values: nonEmptyArray(v.union([NUMBER, v.string()])),
      documents: v.array(COUNT),
      topics: v.array(v.object({ ...HEADING, estimates: v.array(NUMBER) })),
    }),
  ),
});

export const TOPICS_CHOICE_SCHEMA = v.object({
  recommended: COUNT,
  coherence: v.string(),
  reason: v.string(),
  documents: v.object({ training: COUNT, heldOut: COUNT }),
  candidates: nonEmptyArray(v.object({ topics: COUNT, coherence: SPREAD, perplexity: SPREAD, stability: NUMBER })),
});
