// Each option is declared once, in a table. The library validates its arguments against the table, and the CLI
// derives its flags from it.
import { closest, distance } from "fastest-levenshtein";
import * as v from "valibot";
import { createOptionError } from "./errors.js";
import { formatOption, formatValue } from "./format.js";
import { integerInRange, isRecord, NON_EMPTY_STRING, numberInRange, uniqueArray } from "./schema.js";

export interface Option<T> {
  /** The help text of the flag. Absent for an option that has no flag of its own. */
  help?: string;
  /** The name of the flag's value. Absent for a boolean flag. */
  placeholder?: string;
  /** True if the flag may be given without a value, which means `true`. */
  isValueOptional?: boolean;
  /** True for a boolean flag that is off by default, and so has no `--no-` form. */
  isOptIn?: boolean;
  choices?: readonly string[];
  default?: T;
  /** Describes the valid values, to follow "must be" in a message. */
  expected: string;
  schema: v.GenericSchema;
  /** Converts the flag's text to a value, which `schema` then validates. */
  parseFlag?(text: string): unknown;
}

export type OptionTable<Options> = { [Name in keyof Options]-?: Option<Options[Name]> };

/** `Options`, in which those that have a default in `Table` are required. */
export type WithDefaults<Options, Table> = Options & {
  [Name in keyof Options & keyof Table as Table[Name] extends { default: unknown } ? Name : never]-?: NonNullable<
    Options[Name]
  >;
};

/** Returns `text` itself if it is not a number, so that the error message can quote it. */
function parseNumber(text: string): number | string {
  return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
}

// The constructors of options are named after the type of their value, as those of valibot's schemas are.

export function number(help: string, min: number, max: number): Option<number> {
  const expected = `a number from ${min} to ${max}`;
  return { help, placeholder: "number", expected, schema: numberInRange(min, max), parseFlag: parseNumber };
}

export function integer(help: string, min: number, max = 2 ** 32 - 1): Option<number> {
  const expected = `a whole number from ${min} to ${max}`;
  return { help, placeholder: "n", expected, schema: integerInRange(min, max), parseFlag: parseNumber };
}

export function toggle(help: string): Option<boolean> {
  return { help, expected: "true or false", schema: v.boolean() };
}

export function optIn(help: string): Option<boolean> {
  return { ...toggle(help), isOptIn: true };
}

export function choice<const T extends string>(help: string, choices: readonly T[]): Option<T> {
  return { help, placeholder: "name", choices, expected: `one of: ${choices.join(", ")}`, schema: v.picklist(choices) };
}

export function text(help: string, placeholder: string): Option<string> {
  return { help, placeholder, expected: "a string", schema: NON_EMPTY_STRING };
}

/** A non-empty list of strings. On the command line, commas separate them. */
export function list(help: string): Option<readonly string[]> {
  return {
    help,
    placeholder: "list",
    expected: "a list of names",
    schema: v.pipe(v.array(v.string()), v.nonEmpty()),
    parseFlag: (text) => text.match(/[^\s,]+/g) ?? [],
  };
}

/** A non-empty list of distinct values of `item`. On the command line, commas separate them. */
export function listOf<T>(help: string, item: Option<T>): Option<readonly T[]> {
  return {
    help,
    placeholder: "list",
    expected: `a list with no repeats, each item ${item.expected}`,
    schema: v.pipe(uniqueArray(item.schema), v.nonEmpty()),
    parseFlag: (text) => text.split(",").map((part) => item.parseFlag?.(part) ?? part.trim()),
  };
}

export const callback = { expected: "a function", schema: v.function() };

export function withDefault<T>(value: NoInfer<T>, option: Option<T>): Option<T> & { default: T } {
  return { ...option, default: value };
}

/** Returns `text-columns` for `textColumns`. */
export function toFlagName(optionName: string): string {
  return optionName.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** Returns the one of `names` that `unknownName` is a misspelling of, if any. */
export function suggestName(unknownName: string, names: readonly string[]): string | undefined {
  const candidates = names.map((name) => name.toLowerCase());
  const query = unknownName.toLowerCase();
  const nearest = closest(query, candidates);
  const maxDistance = Math.min(3, Math.ceil(query.length / 2));
  if (nearest !== undefined && distance(query, nearest) <= maxDistance) return names[candidates.indexOf(nearest)];
  return names[candidates.findIndex((name) => name.length > 3 && query.includes(name))];
}

/** Validates `userOptions` against `table`, and fills in missing options from `preset`, then from the defaults. */
export function resolveOptions<Options extends object, Table extends OptionTable<Options>>(
  table: Table,
  userOptions: Options,
  preset: Partial<Options> = {},
): WithDefaults<Options, Table> {
  checkOptionNames(userOptions, Object.keys(table));
  const resolved: Record<string, unknown> = {};
  for (const [name, option] of Object.entries<Option<unknown>>(table)) {
    const value = userOptions[name as keyof Options] ?? preset[name as keyof Options] ?? option.default;
    if (value === undefined) continue;
    if (!v.is(option.schema, value)) {
      throw createOptionError(
        `The option ${formatOption(name)} must be ${option.expected}, not ${formatValue(value)}.`,
      );
    }
    resolved[name] = value;
  }
  return resolved as WithDefaults<Options, Table>;
}

function checkOptionNames(userOptions: unknown, names: readonly string[]): void {
  if (!isRecord(userOptions)) {
    throw createOptionError(`The options must be an object, not ${formatValue(userOptions)}.`);
  }
  if (Symbol.asyncIterator in userOptions || userOptions instanceof Promise) {
    throw createOptionError(`Expected an object of options, among: ${names.join(", ")}.`);
  }
  const unknownName = Object.keys(userOptions).find((name) => !names.includes(name));
  if (unknownName === undefined) return;
  const suggestion = suggestName(unknownName, names);
  const hint = suggestion ? `Did you mean "${suggestion}"?` : `The options are: ${names.join(", ")}.`;
  throw createOptionError(`There is no option ${formatValue(unknownName)}. ${hint}`);
}
