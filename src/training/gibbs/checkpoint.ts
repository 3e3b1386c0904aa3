// Checkpoints: the sampler's state on disk, from which an interrupted run resumes and reaches the same result.
// Only a finished run saves the state of its last sweep, so that state marks a checkpoint that another run may replace.
import { statSync } from "node:fs";
import type { AnySampler, Snapshot } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import type { Option } from "../../core/options.js";
import { VERSION } from "../../core/version.js";
import { computeChecksum, toJsonSection } from "../../io/container/container.js";
import { getRecordedOptions, type Settings, TRAIN_OPTIONS } from "../options.js";
import {
  hideWordOrder,
  openCheckpoint,
  type RunIdentity,
  readSnapshot,
  readSweepCount,
  writeCheckpoint,
} from "./checkpoint-file.js";
import { toVersion1Run } from "./checkpoint-version-1.js";
import type { SamplerInput } from "./transfers/transfer.js";

const MIN_SAVE_INTERVAL_MS = 1000;
/** The interval after a save is at least this multiple of its duration, so saving takes at most 5% of a run. */
const MIN_INTERVAL_TO_SAVE_RATIO = 20;

export class Checkpoint {
  readonly #path: string;
  readonly #input: SamplerInput;
  readonly #settings: Settings;
  readonly #identity: RunIdentity;
  #nextSaveTime = performance.now() + MIN_SAVE_INTERVAL_MS;

  constructor(path: string, input: SamplerInput, settings: Settings) {
    this.#path = path;
    this.#input = input;
    this.#settings = settings;
    this.#identity = { version: VERSION, inputHash: hashInput(input), options: getRecordedOptions(settings) };
  }

  get isDue(): boolean {
    return performance.now() >= this.#nextSaveTime;
  }

  /** Saves the state of `sampler`, which must be between two sweeps. */
  async save(sampler: AnySampler): Promise<void> {
    const startTime = performance.now();
    const snapshot = await sampler.takeSnapshot();
    await writeCheckpoint(this.#path, this.#identity, hideWordOrder(snapshot, this.#input, this.#settings));
    const endTime = performance.now();
    this.#nextSaveTime = endTime + Math.max(MIN_SAVE_INTERVAL_MS, MIN_INTERVAL_TO_SAVE_RATIO * (endTime - startTime));
  }

  /**
   * Returns the saved state, or undefined if the path is missing, a device, or an empty file such as `mktemp` creates.
   * For a state that was saved with other options or input, returns undefined if that run finished, and otherwise
   * throws `OTHER_RUN`.
   */
  async load(): Promise<Snapshot | undefined> {
    if (!statSync(this.#path, { throwIfNoEntry: false })?.size) return undefined;
    const { container, identity } = await openCheckpoint(this.#path);
    const oldRun = container.version === 1 ? toVersion1Run(this.#input, this.#settings) : undefined;
    const inputHash = oldRun ? hashInput(oldRun.input) : this.#identity.inputHash;
    // Version 1 did not record the text version. The input hash covers its effect.
    if (oldRun) identity.options.textVersion = this.#settings.textVersion;
    const mismatch = describeMismatch(identity, { ...this.#identity, inputHash });
    if (!mismatch) {
      const snapshot = readSnapshot(container, oldRun?.input ?? this.#input, this.#settings);
      return oldRun?.convertSnapshot(snapshot) ?? snapshot;
    }
    if (readSweepCount(container) === identity.options.iterations) return undefined;
    const hint = `To start a new run, delete it or set ${formatOption("checkpoint")} to another path.`;
    throw new CrosstopicError("OTHER_RUN", `The checkpoint ${this.#path} is from a run with ${mismatch}. ${hint}`);
  }
}

/**
 * Returns `settings` with the text version of the unfinished run in `settings.checkpoint`, so that a run that an
 * earlier release started resumes on the same words.
 */
export async function inheritTextVersion(settings: Settings): Promise<Settings> {
  const { checkpoint: path, textVersion } = settings;
  if (!path || textVersion !== undefined || !statSync(path, { throwIfNoEntry: false })?.size) return settings;
  const { container, identity } = await openCheckpoint(path);
  const usesVersion1 = container.version === 1 || identity.options.textVersion === 1;
  const isFinished = readSweepCount(container) === identity.options.iterations;
  return usesVersion1 && !isFinished ? { ...settings, textVersion: 1 } : settings;
}

/** The hash is stored, so the order of the arrays is part of the file format. */
function hashInput({ corpus, transfers }: SamplerInput): string {
  const { softLinks, wordPairs, warmStart } = transfers;
  const initCounts = warmStart ? [...warmStart.anchorCounts, ...warmStart.carriedCounts] : [];
  const matrices = [...softLinks, ...wordPairs.map(({ pairs }) => pairs), ...initCounts];
  return computeChecksum(
    ...corpus.flatMap(({ documents, tuples }) => [documents.offsets, documents.values, tuples]),
    ...matrices.flatMap(({ offsets, columns, values }) => [offsets, columns, values]),
    ...(warmStart ? [toJsonSection([warmStart.alpha, warmStart.beta])] : []),
  );
}

/** Returns how the `stored` run differs from the `current` one, or undefined if it does not. */
function describeMismatch(stored: RunIdentity, current: RunIdentity): string | undefined {
  const changedNames = Object.entries<Option<unknown>>(TRAIN_OPTIONS).flatMap(([name, option]) => {
    // An option that an earlier release did not have counts as its default.
    const serializeValue = ({ options }: RunIdentity) => JSON.stringify(options[name] ?? option.default);
    return serializeValue(stored) === serializeValue(current) ? [] : formatOption(name);
  });
  if (changedNames.length > 0) return `other options (${changedNames.join(", ")})`;
  return stored.inputHash === current.inputHash ? undefined : "other input";
}
