// Runs the native UMAP-style layout of documents (crates/retrieval/src/layout), with progress and cancellation.
import seedrandom from "seedrandom";
import { getExecutionContext, loadBinding } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import type { RunOptions } from "../../core/run-options.js";

const BASE_NEIGHBOR_COUNT = 15;
/** A document's translations take up some of its nearest neighbors, so each language adds to their number. */
const NEIGHBORS_PER_LANGUAGE = 3;
const MAX_COUNTED_LANGUAGES = 12;
const EPOCH_COUNT = 200;
/** Progress is reported after each native call. */
const EPOCHS_PER_CALL = 10;

/** Returns the `x` and `y` of each document in turn. `proportions` has the topic proportions of at least two. */
export async function computeLayout(
  proportions: Float32Array[],
  languageCount: number,
  { threads, signal, onProgress }: RunOptions,
): Promise<Float32Array> {
  const neighborCount = Math.min(
    BASE_NEIGHBOR_COUNT + NEIGHBORS_PER_LANGUAGE * Math.min(languageCount, MAX_COUNTED_LANGUAGES),
    proportions.length - 1,
  );
  const random = seedrandom.alea("map");
  const jitter = Float64Array.from({ length: 2 * proportions.length }, () => random());
  const epochSeeds = Uint32Array.from({ length: EPOCH_COUNT }, () => random.int32());

  const layout = await rejectOnAbort(
    signal,
    loadBinding().createDocumentLayout(proportions, neighborCount, jitter, getExecutionContext(threads)),
  );
  for (let start = 0; start < EPOCH_COUNT; start += EPOCHS_PER_CALL) {
    const end = Math.min(start + EPOCHS_PER_CALL, EPOCH_COUNT);
    await rejectOnAbort(signal, layout.runEpochs(start, EPOCH_COUNT, epochSeeds.subarray(start, end)));
    onProgress?.({ phase: "map", done: end, total: EPOCH_COUNT });
  }
  return layout.getPositions();
}
