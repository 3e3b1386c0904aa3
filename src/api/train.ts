import { rejectOnAbort, throwIfAborted } from "../core/cancellation.js";
import { resolveOptions } from "../core/options.js";
import type { Documents } from "../input/corpus/document.js";
import { checkOutputs } from "../io/output/write.js";
import {
  listTrainingInputs,
  listTrainingOutputs,
  resolveSettings,
  type Settings,
  TRAIN_OPTIONS,
  type TrainOptions,
} from "../training/options.js";
import { fitModel } from "../training/train.js";
import { resolveWarmStartSettings, WARM_START_OPTIONS } from "../training/warm-start/options.js";
import type { Model } from "./model.js";
import { loadModel, TopicModel } from "./model.js";

/** The option that only {@link train} has. */
export interface WarmStartOptions {
  /**
   * A model, or its path, to continue from. The result keeps its topic numbers and names, and `summary.warmStart` says
   * how far each topic moved. Its options are the defaults, and its documents need not be among the new ones.
   */
  initModel?: string | Model;
}

/**
 * Trains a multilingual topic model. By default it uses all the cross-language supervision that it is given: shared
 * ids, `dictionary` and `documentLinks`.
 *
 * @param documents The corpus, in any number of languages.
 * @param options The method, the number of topics, the supervision and the preprocessing.
 * @returns The trained model.
 * @example
 * const model = await train(await readCorpus(["en.jsonl", "de.jsonl"]), { topics: 20 });
 */
export async function train(documents: Documents, options: TrainOptions & WarmStartOptions = {}): Promise<Model> {
  resolveOptions({ ...TRAIN_OPTIONS, ...WARM_START_OPTIONS }, options);
  const { initModel, ...trainOptions } = options;
  const settings = initModel ? await loadWarmStartSettings(initModel, trainOptions) : resolveSettings(trainOptions);
  throwIfAborted(settings.signal);
  const data = await rejectOnAbort(settings.signal, fitModel(documents, settings, trainOptions));
  return new TopicModel(data, listTrainingInputs(documents, settings));
}

/** The new model may be saved over the file of `initModel`, but no other output of the run may replace it. */
async function loadWarmStartSettings(initModel: string | Model, options: TrainOptions): Promise<Settings> {
  throwIfAborted(options.signal);
  const data = TopicModel.getData(typeof initModel === "string" ? await loadModel(initModel) : initModel);
  await checkOutputs(listTrainingOutputs(options), [data]);
  return resolveWarmStartSettings(data, options);
}
