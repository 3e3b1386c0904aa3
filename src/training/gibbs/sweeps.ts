// The training loop. Between sweeps it updates the priors, takes samples, saves checkpoints and reports progress.
import type { AnySampler, WarmStart } from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import type { Settings } from "../options.js";
import type { Checkpoint } from "./checkpoint.js";

/** How long an engine runs before it returns control. The reference engine blocks the event loop for this time. */
const TIME_SLICE_MS = { native: 50, reference: 10 };
/** The sweep after which the priors are first updated. Fitted to the random initial state, they would be too flat. */
const FIRST_PRIOR_UPDATE = 50;
const SWEEPS_PER_PRIOR_UPDATE = 10;
/** A warm start needs little burn-in, so it averages states from this many thirds of the run instead of one. */
const WARM_SAMPLED_THIRDS = 2;
const NEVER = Number.POSITIVE_INFINITY;

interface SweepOptions {
  /** The number of sweeps that the sampler has completed, which is positive after resuming from a checkpoint. */
  completedSweeps: number;
  tokensPerSweep: number;
  checkpoint?: Checkpoint;
  warmStart?: WarmStart;
}

/** Runs `sampler` until `settings.iterations` sweeps are complete. */
export async function runSweeps(
  sampler: AnySampler,
  { completedSweeps, tokensPerSweep, checkpoint, warmStart }: SweepOptions,
  settings: Settings,
): Promise<void> {
  const { iterations, engine, signal, onProgress } = settings;
  // Priors that were fitted without the documents of the carried counts would suit only the others.
  const learnPriors = settings.learnPriors && !warmStart?.carriedCounts.some(({ values }) => values.length > 0);
  const firstPriorUpdate = warmStart ? warmStart.anchorSweepCount + 1 : FIRST_PRIOR_UPDATE;
  const sampledSweeps = listSampledSweeps(settings, warmStart ? WARM_SAMPLED_THIRDS : 1);
  const startTime = performance.now();
  let sweepCount = completedSweeps;
  let tokenCount = 0;
  onProgress?.({ phase: "train", done: sweepCount, total: iterations });
  while (sweepCount < iterations) {
    throwIfAborted(signal);
    const nextPriorUpdate = learnPriors ? findNextPriorUpdate(sweepCount, firstPriorUpdate) : NEVER;
    const nextSample = sampledSweeps.find((sweep) => sweep > sweepCount) ?? iterations;
    // The state of the last sweep marks the run as finished, so the trainer saves it after its remaining steps.
    const nextSave = checkpoint?.isDue && sweepCount + 1 < iterations ? sweepCount + 1 : NEVER;
    const progress = await sampler.advance(Math.min(nextPriorUpdate, nextSample, nextSave), TIME_SLICE_MS[engine]);
    sweepCount = progress.sweepCount;
    if (sweepCount === nextPriorUpdate) await sampler.learnPriors();
    if (sweepCount === nextSample) await sampler.takeSample();
    if (sweepCount === nextSave) await checkpoint?.save(sampler);

    tokenCount += progress.tokenCount;
    const tokensPerSecond = Math.max(1, tokenCount / ((performance.now() - startTime) / 1000));
    const secondsLeft = ((iterations - completedSweeps) * tokensPerSweep - tokenCount) / tokensPerSecond;
    onProgress?.({ phase: "train", done: sweepCount, total: iterations, tokensPerSecond, secondsLeft });
  }
  throwIfAborted(signal);
}

/** Returns the sweeps after which to take a sample: evenly spaced over the last `thirds` of the run, and ending with the last. */
function listSampledSweeps({ iterations, samples }: Settings, thirds: number): number[] {
  const interval = Math.max(1, Math.floor((thirds * iterations) / 3 / samples));
  const sweeps = Array.from({ length: samples }, (_, index) => iterations - index * interval);
  return sweeps.filter((sweep) => sweep > ((3 - thirds) * iterations) / 3).reverse();
}

function findNextPriorUpdate(sweepCount: number, firstUpdate: number): number {
  return Math.max(firstUpdate, SWEEPS_PER_PRIOR_UPDATE * Math.ceil((sweepCount + 1) / SWEEPS_PER_PRIOR_UPDATE));
}
