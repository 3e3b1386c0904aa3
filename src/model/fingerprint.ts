// The fingerprint that ties a saved index or classifier to the model that created it.
import { CrosstopicError } from "../core/errors.js";
import { computeChecksum, toJsonSection } from "../io/container/container.js";
import type { ModelData } from "./data.js";

/** Saved files hold the result, so the hashed values and their order are part of those files' formats. */
export function computeFingerprint(model: ModelData): string {
  const { inputHashes, logLikelihoodPerToken } = model.summary;
  const { languages, tables } = model.getTerms();
  const sizes = [...languages.map(({ words }) => words.length), ...tables.map(({ pairs }) => pairs.values.length)];
  // With a symmetric prior, different edits give the same `alpha`.
  const [{ unedited }] = model.languages;
  const edits = unedited ? [unedited.topicMap] : [];
  return computeChecksum(toJsonSection([inputHashes, logLikelihoodPerToken, model.alpha, sizes, ...edits]));
}

/**
 * Throws unless `storedFingerprint` is that of `model`. For the message, `fileName` names the file that holds it, and
 * `hint` says how to create that file again.
 */
export function assertSameModel(model: ModelData, storedFingerprint: string, fileName: string, hint: string): void {
  if (storedFingerprint === computeFingerprint(model)) return;
  throw new CrosstopicError("OTHER_MODEL", `${fileName} was made with another model. Use that one, or ${hint}.`);
}
