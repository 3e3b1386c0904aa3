// The state of a MALLET run, as plain data.
import { type AssignmentSummary, getExecutionContext, type Language, loadBinding } from "../core/binding.js";

/** The topic of every token. Each list has an element for each language. */
export interface MalletState {
  corpus: Language[];
  /** The text of each word, which MALLET calls a type. */
  surfaceForms: string[][];
  /** The topic of each token, in text order. */
  assignments: Uint16Array[];
}

export interface MalletPriors {
  /** The document prior of each topic. */
  alpha: number[];
  /** The word prior of each language. */
  beta: number[];
}

/** Counts the tokens of each tuple and of each word by topic, and computes the likelihood as the sampler does. */
export function summarizeState(
  { corpus, assignments }: MalletState,
  { alpha, beta }: MalletPriors,
  threads?: number,
): Promise<AssignmentSummary> {
  return loadBinding().summarizeAssignments(corpus, assignments, alpha, beta, getExecutionContext(threads));
}
