// The flag that filters documents by their fields.
import type { Command } from "commander";
import { createOptionError } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import type { Range } from "../tasks/range.js";
import { appendFlagValue } from "./flags.js";

const RANGE_OPERATORS: Record<string, keyof Range> = { ">": "$gt", ">=": "$gte", "<": "$lt", "<=": "$lte" };
/** Captures the field, the operator and the value. */
const CONDITION = /^([^=<>]+)([<>]=?|=)(.*)$/s;

/** `subject` is the plural noun for what the command lists. */
export function addWhereFlag(command: Command, subject: string): Command {
  const help = `only ${subject} with this metadata, like desk=sport, labels=NAME or "date>=2025-03"; repeatable`;
  return command.option("--where <condition>", help, appendFlagValue);
}

/** Converts conditions to the `where` option. Several values for one field are alternatives, and bounds form a range. */
export function parseWhereFlags(conditions: string[]): Record<string, string[] | Range> {
  const conditionsByField = Map.groupBy(conditions.map(parseCondition), ({ field }) => field);
  const entries = Array.from(conditionsByField, ([field, group]) => {
    if (group.every(({ operator }) => operator === "=")) return [field, group.map(({ value }) => value)];
    const operators = new Set(group.map(({ operator }) => operator));
    if (operators.has("=") || operators.size < group.length) {
      const hint = "Give either values with =, or at most one bound with each of >, >=, < and <=.";
      throw createOptionError(`--where has conflicting conditions on ${formatValue(field)}. ${hint}`);
    }
    return [field, Object.fromEntries(group.map(({ operator, value }) => [RANGE_OPERATORS[operator], value.trim()]))];
  });
  return Object.fromEntries(entries);
}

function parseCondition(condition: string): { field: string; operator: string; value: string } {
  const [, field, operator, value] = CONDITION.exec(condition) ?? [];
  if (field && !field.endsWith("!")) return { field: field.trim(), operator, value };
  const expected = 'FIELD=VALUE, or a bound in quotes such as "views>3"';
  throw createOptionError(`--where takes ${expected}, not ${formatValue(condition)}.`);
}
