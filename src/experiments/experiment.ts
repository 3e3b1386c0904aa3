// An experiment: spec -> inputs and jobs in the output directory -> runs, locally or on workers -> tables and plots.
import { dirname, join, resolve } from "node:path";
import { rejectOnAbort, throwIfAborted } from "../core/cancellation.js";
import { checkPath, createOptionError } from "../core/errors.js";
import { formatOption, formatValue } from "../core/format.js";
import { groupByJsonKey } from "../core/math/groups.js";
import { callback, integer, listOf, type OptionTable, resolveOptions, text } from "../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../core/run-options.js";
import { validateReferenceLinks } from "../evaluation/metrics/coherence.js";
import { checkOutputs } from "../io/output/write.js";
import { AXES } from "./axes.js";
import { createRunCounter, mapConcurrently } from "./execution/local.js";
import { runOnWorkers } from "./execution/queue.js";
import { REDIS_OPTION, RedisServer } from "./execution/redis.js";
import { runJob } from "./execution/run-job.js";
import { type Cell, expandGrids } from "./grid.js";
import type { JobEndListener } from "./job.js";
import { readSpec } from "./read-spec.js";
import { type RunRecord, toResultRow } from "./results/tables.js";
import { RESULT_FILE_NAMES, writeResultFiles } from "./results/write-results.js";
import type { ExperimentSpec } from "./spec.js";
import { ExperimentDirectory } from "./storage/directory.js";
import { computeKey, GRID_FILE, JOB_FILE, OUTCOME_FILE } from "./storage/formats.js";
import { InputCache } from "./storage/input-cache.js";
import { loadAllDocuments } from "./storage/selection.js";

/** The options of `experiment`. */
export interface ExperimentOptions extends RunOptions {
  /** The directory for the results. Runs whose results it already contains are not repeated. */
  output: string;
  /** The base directory of the spec's paths. Default: that of the spec's file, or else the working directory. */
  data?: string;
  /** The names of the grids to run. Default: all. */
  grids?: readonly string[];
  /** Replaces the seeds of every grid by those from 1 to this number. */
  seeds?: number;
  /** The `redis://` or `rediss://` URL through which runs are sent to workers. Default: run in this process. */
  redis?: string;
  /** Called with a line of text for each warning and each failed run. */
  onNotice?: (line: string) => void;
}

/** The result of `experiment`. */
export interface ExperimentResult {
  /** The rows of `results.csv` for the grids that were run. The row of a failed run has an `error`. */
  rows: Record<string, string | number | undefined>[];
  /** The numbers of distinct runs that finished in this call, that were already in `output`, and that failed. */
  runs: { finished: number; reused: number; failed: number };
  /** The number of inputs that had to be tokenized. */
  tokenized: number;
  /** The paths of the tables, plots and summary that were written. */
  files: string[];
}

export const EXPERIMENT_OPTIONS = {
  // The command declares its own flag for this option.
  output: { ...text("", "directory"), help: undefined },
  data: text("the base directory of the spec's paths (default: the spec's directory)", "directory"),
  grids: listOf("run only these grids", text("", "name")),
  seeds: integer("use the seeds from 1 to this in every grid", 1, 1000),
  redis: REDIS_OPTION,
  ...RUN_OPTIONS,
  onNotice: callback,
} satisfies OptionTable<ExperimentOptions>;

/** `source` is a spec, or the path of a JSON file that contains one. */
export async function runExperiment(
  source: ExperimentSpec | string,
  options: ExperimentOptions,
): Promise<ExperimentResult> {
  const settings = resolveOptions(EXPERIMENT_OPTIONS, options);
  const { output, data, redis, threads, signal, onProgress, onNotice } = settings;
  if (!output) throw createOptionError(`The option ${formatOption("output")} must name a directory for the results.`);
  checkPath(output);
  if (data !== undefined) checkPath(data);
  throwIfAborted(signal);
  const fullSpec = await readSpec(source);
  const spec = selectGrids(fullSpec, settings);
  const server = redis === undefined ? undefined : new RedisServer(redis);
  // An unreachable server is reported before tokenization, which can be slow.
  await server?.checkConnection();

  const directory = new ExperimentDirectory(output);
  await directory.initialize();
  const dataDirectory = resolve(data ?? (typeof source === "string" ? dirname(source) : "."));
  const cache = new InputCache(directory, dataDirectory, { threads, signal, onProgress, onNotice });
  const cells = await rejectOnAbort(signal, expandGrids(spec, cache));
  const resultPaths = RESULT_FILE_NAMES.map((name) => join(directory.root, name));
  await checkOutputs(resultPaths, [source, ...cache.sourceFiles]);

  const warnings = await validateReferences(cells, directory, { threads, signal });
  for (const warning of new Set(warnings.values())) onNotice?.(warning);
  const { errors, runs } = await runMissingJobs(cells, directory, server, settings);
  for (const [name, gridCells] of Map.groupBy(cells, ({ coordinates }) => coordinates.grid)) {
    const statuses = gridCells.map(({ coordinates, key }) => ({
      coordinates,
      key,
      error: errors.get(key),
      warning: warnings.get(key),
    }));
    await directory.writeJson(GRID_FILE, computeKey(name), statuses);
  }

  // The result files also cover the grids that only an earlier call ran.
  const storedGrids = Object.entries(fullSpec.grids).filter(([name]) => directory.hasFile(GRID_FILE, computeKey(name)));
  const records = await Array.fromAsync(
    readRunRecords(
      directory,
      storedGrids.map(([name]) => name),
    ),
  );
  return {
    rows: records.filter(({ coordinates }) => Object.hasOwn(spec.grids, String(coordinates.grid))).map(toResultRow),
    runs,
    tokenized: cache.tokenizedCount,
    files: await writeResultFiles(directory.root, { ...fullSpec, grids: Object.fromEntries(storedGrids) }, records),
  };
}

/** Applies the options `grids` and `seeds` to `spec`. */
function selectGrids(spec: ExperimentSpec, { grids, seeds: seedCount }: ExperimentOptions): ExperimentSpec {
  const names = grids ?? Object.keys(spec.grids);
  const unknownName = names.find((name) => !Object.hasOwn(spec.grids, name));
  if (unknownName !== undefined) {
    const hint = `It has: ${Object.keys(spec.grids).join(", ")}.`;
    throw createOptionError(`The spec has no grid ${formatValue(unknownName)}. ${hint}`);
  }
  const overrides = seedCount && { seeds: Array.from({ length: seedCount }, (_, index) => index + 1) };
  return { ...spec, grids: Object.fromEntries(names.map((name) => [name, { ...spec.grids[name], ...overrides }])) };
}

/** Validates the links of each reference once. Resolves to a warning for each affected job, by key. */
async function validateReferences(
  cells: Cell[],
  directory: ExperimentDirectory,
  runOptions: RunOptions,
): Promise<Map<string, string>> {
  const warnings = new Map<string, string>();
  for (const group of groupByJsonKey(cells, ({ coordinates }) => [coordinates.corpus, coordinates.languages])) {
    const [{ coordinates, job }] = group;
    if (!job.reference || job.reference.linked === false) continue;
    // Validation needs the input order, which a selection does not keep.
    const [first, second] = await loadAllDocuments(directory, job.reference);
    const warning = await validateReferenceLinks([first, second], runOptions);
    if (warning) for (const { key } of group) warnings.set(key, `corpora.${coordinates.corpus}: ${warning}`);
  }
  return warnings;
}

/** Runs each job that has no outcome, which includes those that failed in an earlier call. */
async function runMissingJobs(
  cells: Cell[],
  directory: ExperimentDirectory,
  server: RedisServer | undefined,
  settings: ExperimentOptions,
): Promise<{ errors: Map<string, string>; runs: ExperimentResult["runs"] }> {
  const { threads, signal, onProgress, onNotice } = settings;
  const cellByKey = new Map(cells.map((cell) => [cell.key, cell]));
  const missingCells = [...cellByKey.values()].filter(({ key }) => !directory.hasFile(OUTCOME_FILE, key));
  for (const { key, job } of missingCells) await directory.writeJson(JOB_FILE, key, job);

  const keys = missingCells.map(({ key }) => key);
  const errors = new Map<string, string>();
  const countRun = createRunCounter(keys.length, onProgress);
  const onJobEnd: JobEndListener = (key, error) => {
    if (error !== undefined) {
      errors.set(key, error);
      onNotice?.(`Failed (${formatCell(cellByKey.get(key) as Cell)}): ${error}`);
    }
    countRun();
  };
  const runLocally = async (key: string) => {
    const error = await runJob(directory, key, { threads, signal }).catch((error: Error) => error.message);
    throwIfAborted(signal);
    onJobEnd(key, error ?? undefined);
  };
  if (server && keys.length > 0) await runOnWorkers(server, directory, keys, settings, onJobEnd);
  else await rejectOnAbort(signal, mapConcurrently(keys, settings, runLocally));

  const runs = { finished: keys.length - errors.size, reused: cellByKey.size - keys.length, failed: errors.size };
  return { errors, runs };
}

function formatCell({ coordinates }: Cell): string {
  return AXES.flatMap((axis) => (coordinates[axis] === undefined ? [] : `${axis} ${coordinates[axis]}`)).join(", ");
}

/** Yields the runs of the named grids, except those whose outcome file has been deleted. */
async function* readRunRecords(directory: ExperimentDirectory, gridNames: string[]): AsyncGenerator<RunRecord> {
  for (const name of gridNames) {
    for (const { key, ...status } of await directory.readJson(GRID_FILE, computeKey(name))) {
      if (status.error !== undefined) yield status;
      else if (directory.hasFile(OUTCOME_FILE, key)) {
        yield { ...status, outcome: await directory.readJson(OUTCOME_FILE, key) };
      }
    }
  }
}
