// Effects and their fitted curves as tidy tables.
import type { Effects } from "../../tasks/analysis/effects/result.js";
import { createTable } from "./tables.js";
import type { Table } from "./write-table.js";

const EFFECT_COLUMNS = [
  ...["topic", "name", "term", "comparison", "estimate", "standardError", "lower", "upper", "pValue", "adjustedPValue"],
  ...["degreesOfFreedom", "jointPValue", "adjustedJointPValue", "confoundedWithLanguage", "mark"],
];
const CURVE_COLUMNS = [
  ...["topic", "name", "field", "group", "value", "documents", "estimate", "lower", "upper"],
  ...["confoundedWithLanguage", "mark"],
];

/** Returns a record for each topic and term. */
export function listEffectRecords({ terms, effects }: Effects): Record<string, unknown>[] {
  return effects.map((effect, index) => ({ ...effect, comparison: terms[index % terms.length].comparison }));
}

/** Returns a record for each point of each topic's curves. */
export function listCurveRecords({ curves }: Effects): Record<string, unknown>[] {
  return curves.flatMap(({ field, group, values, documents, confoundedWithLanguage, topics }) =>
    topics.flatMap(({ estimates, lower, upper, ...heading }) =>
      values.map((value, point) => ({
        ...heading,
        field,
        group: group.map((level) => `${level.field}=${level.value}`).join(":") || undefined,
        value,
        documents: documents[point],
        estimate: estimates[point],
        lower: lower?.[point],
        upper: upper?.[point],
        confoundedWithLanguage,
      })),
    ),
  );
}

export function createEffectsTable(result: Effects): Table {
  return createTable(EFFECT_COLUMNS, listEffectRecords(result));
}

export function createCurvesTable(result: Effects): Table {
  return createTable(CURVE_COLUMNS, listCurveRecords(result));
}
