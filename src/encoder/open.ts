// Opens the source of word vectors that the options name.
import { formatBytes, formatList } from "../core/format.js";
import { findModelForLanguages, findRecommendedModel, selectRecommendedModel } from "./catalog.js";
import { wrapEncoder } from "./custom-encoder.js";
import { HubModel } from "./hub/model.js";
import { LocalModel } from "./local-model.js";
import { type HubName, parseHubName } from "./model-name.js";
import { openPretrainedSource } from "./pretrained.js";
import type { SourceOptions, WordVectorSource } from "./source.js";
import { openVecFiles } from "./vec-files.js";

/** Opens the source that `options` name, for a corpus in `langs`. It downloads no weights before the first `embed`. */
export async function openWordVectorSource(langs: string[], options: SourceOptions): Promise<WordVectorSource> {
  const { encoder, wordVectors } = options;
  if (wordVectors) return openVecFiles(wordVectors, options);
  if (typeof encoder === "object") return wrapEncoder(encoder, options);
  if (typeof encoder !== "string") return openHubSource(selectHubModel(langs, options), options);
  const hubName = await parseHubName(encoder);
  if (hubName) return openHubSource(hubName, options);
  return openPretrainedSource(new LocalModel(encoder, options.signal), undefined, options);
}

async function openHubSource({ name, revision }: HubName, options: SourceOptions): Promise<WordVectorSource> {
  const model = await HubModel.open(name, revision, options);
  return openPretrainedSource(model, findRecommendedModel(name)?.languages, options);
}

function selectHubModel(langs: string[], { onNotice }: SourceOptions): HubName {
  const { name, downloadBytes } = selectRecommendedModel(langs);
  // A language that no model knows has its own message.
  if (findModelForLanguages(langs)) {
    onNotice?.(
      `Using the encoder ${name} (${formatBytes(downloadBytes)}): the smallest recommended model that knows ${formatList(langs)}.`,
    );
  }
  return { name, revision: "main" };
}
