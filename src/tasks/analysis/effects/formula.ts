// Parses the options `covariates` and `reference`. A field's own name takes precedence over the syntax, so a column
// may be called `dc:creator` or `Age (years)`.
import { createOptionError } from "../../../core/errors.js";
import { formatOption, formatValue } from "../../../core/format.js";
import { checkLimit } from "../../../core/limits.js";
import { type FieldRecord, findFieldName, resolveFieldName } from "../observations.js";

export interface CovariateSpec {
  field: string;
  /** Absent if the field's values decide. */
  coding?: "factor" | "smooth";
  /** The number of terms of a smooth trend, if the user chose it. */
  termCount?: number;
}

export interface Formula {
  specs: CovariateSpec[];
  /** The intercept, the main effects and the interactions, each as ascending indices of `specs`. */
  blocks: number[][];
}

/** Neither pattern matches inside parentheses. */
const TERM_SEPARATOR = /[,+](?![^()]*\))/;
const INTERACTION_SEPARATOR = /[*:](?![^()]*\))/;
const FACTOR_CALL = /^(?:factor|c)\((.+)\)$/i;
const SMOOTH_CALL = /^s\((.+?)(?:,\s*(?:df\s*=\s*)?(\d+))?\s*\)$/i;

/** An interaction implies its main effects and lower-order interactions, so `a:b` is the same as `a*b`. */
export function parseFormula(records: FieldRecord[], covariates: readonly string[]): Formula {
  const isField = (name: string) => findFieldName(records, name) !== undefined;
  const split = (text: string, separator: RegExp) =>
    !separator.test(text) || isField(text) ? [text] : text.split(separator).map((part) => part.trim());
  const specs: CovariateSpec[] = [];
  const indexByKey = new Map<string, number>();
  const addSpec = (text: string) => {
    if (text === "") {
      throw createOptionError(
        `The option ${formatOption("covariates")} has an empty name: ${formatValue(covariates)}.`,
      );
    }
    const { field, ...call } = text.endsWith(")") && !isField(text) ? parseCall(text) : { field: text };
    const spec = { field: resolveFieldName(records, field.trim()), ...call };
    return indexByKey.getOrInsertComputed(JSON.stringify(spec), () => specs.push(spec) - 1);
  };

  const blockByKey = new Map<string, number[]>();
  for (const term of covariates.flatMap((text) => split(text.trim(), TERM_SEPARATOR))) {
    const indices = [...new Set(split(term, INTERACTION_SEPARATOR).map(addSpec))].sort((a, b) => a - b);
    checkLimit("regressionTerms", 2 ** indices.length, formatValue(term));
    for (const block of listSubsets(indices)) blockByKey.getOrInsert(block.join(), block);
  }
  return { specs, blocks: [...blockByKey.values()].sort((a, b) => a.length - b.length) };
}

function parseCall(text: string): CovariateSpec {
  const [, factorField] = FACTOR_CALL.exec(text) ?? [];
  if (factorField) return { field: factorField, coding: "factor" };
  const [, smoothField, termCount] = SMOOTH_CALL.exec(text) ?? [];
  if (!smoothField) return { field: text };
  return { field: smoothField, coding: "smooth", termCount: termCount ? Number(termCount) : undefined };
}

function listSubsets(items: number[]): number[][] {
  const subsets: number[][] = [[]];
  for (const item of items) subsets.push(...subsets.map((subset) => [...subset, item]));
  return subsets;
}

/** Returns the field name and the level in each of `references`. */
export function parseReferences(references: readonly string[]): [name: string, level: string][] {
  return references.map((text) => {
    const [, name, level] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (name) return [name.trim(), level.trim().normalize()];
    const option = formatOption("reference");
    throw createOptionError(
      `The option ${option} must be a field and a level, like party=SPD, not ${formatValue(text)}.`,
    );
  });
}
