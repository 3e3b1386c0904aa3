// Selects the Gibbs sampler of the native or the reference engine.
import { type AnySampler, getExecutionContext, loadBinding, type Snapshot } from "../../core/binding.js";
import type { Settings } from "../options.js";
import type { SamplerInput } from "./transfers/transfer.js";

/** Starts from `snapshot`, or else from random topics. The native engine copies the input before this call returns. */
export async function createSampler(
  { corpus, transfers }: SamplerInput,
  settings: Settings,
  snapshot?: Snapshot,
): Promise<AnySampler> {
  if (settings.engine === "native") {
    return loadBinding().createSampler(corpus, transfers, settings, snapshot, getExecutionContext(settings.threads));
  }
  const { ReferenceSampler } = await import("../../reference/sampler.js");
  return new ReferenceSampler(corpus, transfers, settings, snapshot);
}
