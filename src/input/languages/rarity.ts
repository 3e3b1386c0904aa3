// Decides which languages of a corpus have too few documents to model.

/** A language is rare if it is below both limits. A user's tags are trusted more than the detector. */
const TAGGED_LIMITS = { documentCount: 20, fraction: 0.02 };
const IDENTIFIED_LIMITS = { documentCount: 100, fraction: 0.05 };
/** In a large corpus, the detector's errors alone can add up to this fraction of the documents. */
const MAX_ERROR_FRACTION = 0.005;

/** Returns whether a language with `documentCount` of a corpus's `totalCount` documents is too rare to model. */
export function isRareLanguage(documentCount: number, totalCount: number, isIdentified = false): boolean {
  const limits = isIdentified ? IDENTIFIED_LIMITS : TAGGED_LIMITS;
  const fraction = documentCount / totalCount;
  return (
    (documentCount < limits.documentCount && fraction < limits.fraction) ||
    (isIdentified && fraction < MAX_ERROR_FRACTION)
  );
}
