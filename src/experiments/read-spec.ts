// Reads an experiment's spec, and validates all of it before any work starts. Messages name the keys of the spec.
import * as v from "valibot";
import { CrosstopicError, checkPath } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import { choice, integer, listOf, number, type Option, suggestName, text, toggle } from "../core/options.js";
import { isRecord, NON_EMPTY_STRING, uniqueArray } from "../core/schema.js";
import { COHERENCE_OPTIONS } from "../evaluation/metrics/coherence.js";
import { READ_OPTIONS } from "../input/corpus/options.js";
import { DICTIONARY_FORMAT_OPTIONS } from "../input/resources/dictionary/index.js";
import { readJsonFile } from "../io/readers/json.js";
import { MODEL_OPTIONS } from "../training/options.js";
import { SCENARIO_NAMES } from "./designs.js";
import type { CorpusSpec, DocumentSetSpec, ExperimentSpec, GridSpec } from "./spec.js";

type Constraint = Pick<Option<unknown>, "schema" | "expected">;
type Entries<Spec> = Record<keyof Spec, v.GenericSchema>;

/** Returns a schema that validates a value as a whole. The message of its issue is `expected`. */
function createValueSchema({ schema, expected }: Constraint): v.GenericSchema {
  return v.custom((value) => v.is(schema, value), expected);
}

function createOptionalSchema(constraint: Constraint): v.GenericSchema {
  return v.nullish(createValueSchema(constraint));
}

function createOptionalEntries<Name extends string>(table: Record<Name, Constraint>): Record<Name, v.GenericSchema> {
  const entries = Object.entries<Constraint>(table).map(([name, constraint]) => [
    name,
    createOptionalSchema(constraint),
  ]);
  return Object.fromEntries(entries);
}

/** Returns a schema for an object with no other keys than those of `entries`. */
function createObjectSchema(entries: Record<string, v.GenericSchema>): v.GenericSchema {
  const keys = Object.keys(entries);
  const formatKeyIssue = ({ expected, input }: v.StrictObjectIssue) => {
    if (expected !== "never") return `the key ${expected} is missing.`;
    const suggestion = suggestName(String(input), keys);
    const hint = suggestion ? `Did you mean "${suggestion}"?` : `The keys are: ${keys.join(", ")}.`;
    return `there is no key ${formatValue(input)}. ${hint}`;
  };
  return v.pipe(v.custom<Record<string, unknown>>(isRecord, "an object"), v.strictObject(entries, formatKeyIssue));
}

/** Returns a schema for a non-empty object of `item`s. Its keys become parts of file names and column headings. */
function createNamedItemsSchema(item: v.GenericSchema): v.GenericSchema {
  const hasValidKeys = (value: unknown) =>
    isRecord(value) && v.is(v.pipe(v.array(NAME), v.nonEmpty()), Object.keys(value));
  return v.pipe(
    v.custom<Record<string, unknown>>(hasValidKeys, "an object whose keys are names of letters, digits, - and _"),
    // `v.record` would skip an item named "constructor".
    v.transform((items) => new Map(Object.entries(items))),
    v.map(v.string(), item),
  );
}

const NAME = v.pipe(v.string(), v.regex(/^[\p{L}\p{N}_-]+$/u));
const DISTINCT_PAIR = v.pipe(uniqueArray(NON_EMPTY_STRING), v.length(2));
const STRING = text("", "");
const BOOLEAN = toggle("");
const FRACTIONS = listOf("", number("", 0, 1));
const TRAINING_OPTIONS = createOptionalSchema({ expected: "an object of train's options", schema: v.custom(isRecord) });

const DOCUMENT_SET_OBJECT = createObjectSchema({
  path: createValueSchema({
    expected: "a path or a list of paths",
    schema: v.union([NON_EMPTY_STRING, v.pipe(v.array(NON_EMPTY_STRING), v.nonEmpty())]),
  }),
  skip: createOptionalSchema(integer("", 0)),
  take: createOptionalSchema(integer("", 1)),
  linked: createOptionalSchema(BOOLEAN),
  labels: createOptionalSchema({
    expected: "an object that maps labels to new names",
    schema: v.custom((value) => isRecord(value) && v.is(v.array(NON_EMPTY_STRING), Object.values(value))),
  }),
  ...createOptionalEntries(READ_OPTIONS),
} satisfies Entries<DocumentSetSpec>);

const DOCUMENT_SET_PATH = createValueSchema({
  expected: 'a path, or an object with a "path"',
  schema: NON_EMPTY_STRING,
});
const DOCUMENT_SET = v.lazy((value) => (isRecord(value) ? DOCUMENT_SET_OBJECT : DOCUMENT_SET_PATH));

const CORPUS = createObjectSchema({
  pairs: createValueSchema(listOf("", { expected: 'two languages, like ["en", "de"]', schema: DISTINCT_PAIR })),
  training: DOCUMENT_SET,
  reference: v.nullish(DOCUMENT_SET),
  test: v.nullish(DOCUMENT_SET),
  monolingual: v.nullish(DOCUMENT_SET),
  dictionary: createOptionalSchema(STRING),
  dictionaryEncoding: createOptionalSchema(STRING),
  ...createOptionalEntries(DICTIONARY_FORMAT_OPTIONS),
  classification: v.nullish(
    createNamedItemsSchema(
      createObjectSchema({ train: DOCUMENT_SET, test: DOCUMENT_SET, multiLabel: createOptionalSchema(BOOLEAN) }),
    ),
  ),
} satisfies Entries<CorpusSpec>);

const GRID = createObjectSchema({
  corpora: createOptionalSchema(listOf("", STRING)),
  methods: createOptionalSchema(listOf("", MODEL_OPTIONS.method)),
  topics: createOptionalSchema(listOf("", MODEL_OPTIONS.topics)),
  seeds: createOptionalSchema(listOf("", MODEL_OPTIONS.seed)),
  comparability: createOptionalSchema(FRACTIONS),
  coverage: createOptionalSchema(FRACTIONS),
  scenarios: createOptionalSchema(listOf("", choice("", SCENARIO_NAMES))),
  compare: createOptionalSchema({ expected: "two of the grid's methods", schema: DISTINCT_PAIR }),
  options: TRAINING_OPTIONS,
} satisfies Entries<GridSpec>);

const SPEC = createObjectSchema({
  description: createOptionalSchema(STRING),
  corpora: createNamedItemsSchema(CORPUS),
  grids: createNamedItemsSchema(GRID),
  options: TRAINING_OPTIONS,
  ...createOptionalEntries(COHERENCE_OPTIONS),
} satisfies Entries<ExperimentSpec>);

/** `keyPath` is the position of the invalid value in the spec, such as `grids.links`. It is empty for the root. */
export function createSpecError(keyPath: string, message: string): CrosstopicError {
  return new CrosstopicError("BAD_OPTION", message, { location: keyPath || undefined });
}

/** Calls `work`, and prefixes the message of any `CrosstopicError` that it throws with `keyPath`. */
export async function withKeyPath<T>(keyPath: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CrosstopicError) || error.code === "ABORTED") throw error;
    throw new CrosstopicError(error.code, error.message, { location: keyPath, cause: error });
  }
}

/** `source` is a spec, or the path of a JSON file that contains one. */
export async function readSpec(source: ExperimentSpec | string): Promise<ExperimentSpec> {
  if (typeof source !== "string") return withKeyPath("The spec", () => validateSpec(source));
  checkPath(source);
  const value = await readJsonFile(source);
  return withKeyPath(source, () => validateSpec(value));
}

/** Returns `value` itself and not the schema's output, because job keys depend on the order of the user's keys. */
function validateSpec(value: unknown): ExperimentSpec {
  const { issues } = v.safeParse(SPEC, value);
  // A misspelled key also makes the intended key missing. The first issue explains both.
  if (issues) throw toSpecError(issues.find(({ expected }) => expected === "never") ?? issues[0]);
  const spec = value as ExperimentSpec;
  for (const [name, grid] of Object.entries(spec.grids)) checkGridConsistency(grid, spec, `grids.${name}`);
  return spec;
}

function toSpecError({ type, path, message, input }: v.BaseIssue<unknown>): CrosstopicError {
  const keys = path?.map(({ key }) => key) ?? [];
  const subject = keys.length > 0 ? formatValue(keys.pop()) : "it";
  const problem = type === "strict_object" ? message : `${subject} must be ${message}, not ${formatValue(input)}.`;
  return createSpecError(keys.join("."), problem);
}

function checkGridConsistency(grid: GridSpec, { corpora }: ExperimentSpec, keyPath: string): void {
  const unknownCorpus = grid.corpora?.find((name) => !Object.hasOwn(corpora, name));
  if (unknownCorpus) {
    const hint = `The spec has: ${Object.keys(corpora).join(", ")}.`;
    throw createSpecError(keyPath, `there is no corpus ${formatValue(unknownCorpus)}. ${hint}`);
  }
  if (grid.scenarios && (grid.methods || grid.comparability || grid.coverage)) {
    throw createSpecError(
      keyPath,
      '"scenarios" sets the method and the links. Put "methods", "comparability" and "coverage" in a separate grid.',
    );
  }
  if (grid.compare?.some((method) => !grid.methods?.includes(method))) {
    throw createSpecError(keyPath, `"compare" must be two of the grid's methods, not ${formatValue(grid.compare)}.`);
  }
}
