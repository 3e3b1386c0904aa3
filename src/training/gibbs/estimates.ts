// The running time of Gibbs sampling, as `check` estimates it.
import type { Settings } from "../options.js";
import { createSampler } from "./sampler.js";
import type { SamplerInput } from "./transfers/transfer.js";

/** The sampler runs twice for this long: once to warm up, and once to be measured. */
const TRIAL_DURATION_MS = 250;

/** Extrapolates from a short trial on this machine. Later sweeps are faster, so the result tends to be too high. */
export async function estimateGibbsSeconds(
  input: SamplerInput,
  tokensPerSweep: number,
  settings: Settings,
): Promise<number> {
  const startTime = performance.now();
  const sampler = await createSampler(input, settings);
  try {
    const warmUp = await sampler.advance(settings.iterations, TRIAL_DURATION_MS);
    const warmUpEndTime = performance.now();
    const trial = await sampler.advance(settings.iterations, TRIAL_DURATION_MS);
    const msPerToken = (performance.now() - warmUpEndTime) / Math.max(1, trial.tokenCount);
    const remainingTokenCount = settings.iterations * tokensPerSweep - warmUp.tokenCount;
    return (warmUpEndTime - startTime + msPerToken * remainingTokenCount) / 1000;
  } finally {
    sampler.dispose();
  }
}
