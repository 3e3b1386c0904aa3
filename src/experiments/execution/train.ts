import { rejectOnAbort } from "../../core/cancellation.js";
import type { Subset } from "../../evaluation/subset.js";
import type { ModelData } from "../../model/data.js";
import { resolveTextVersion } from "../../model/text-rules.js";
import { TokenizedDocuments } from "../../tasks/tokenized-documents.js";
import { resolveSettings, type TrainOptions } from "../../training/options.js";
import { PretokenizedCorpus } from "../../training/preprocessing/tokenize.js";
import { fitModel } from "../../training/train.js";

/** Resolves to the model that `train` would give for the text from which `subsets` were tokenized. */
export async function trainOnSubsets(subsets: Subset[], options: TrainOptions): Promise<ModelData> {
  const settings = resolveSettings(options);
  // The rules must have the version with which the text was segmented, which is 1 in an experiment of format 1.
  const { textVersion = 1 } = subsets[0].table;
  if (textVersion !== resolveTextVersion(settings)) settings.textVersion = textVersion;
  return rejectOnAbort(options.signal, fitModel(createPretokenizedCorpus(subsets), settings, options));
}

/** Returns the documents of `subsets`, which training preprocesses as it would their original text. */
export function createPretokenizedCorpus(subsets: Subset[]): PretokenizedCorpus {
  const documents = {
    *[Symbol.iterator]() {
      for (const subset of subsets) yield* new TokenizedDocuments(subset);
    },
  };
  const rawTextLangs = subsets.flatMap(({ lang, table }) => (table.pretokenized ? [] : lang));
  return new PretokenizedCorpus(documents, rawTextLangs);
}
