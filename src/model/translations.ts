// The translation table between any two languages of a model. crates/retrieval/src/translation composes them.
import { type CsrMatrix, getExecutionContext, loadBinding, type TranslationGraph } from "../core/binding.js";
import { memoize } from "../core/memoize.js";
import { endStep, mapSteps, runSteps } from "../core/steps.js";
import { loadTerms, type ModelData } from "./data.js";

/** Returns the native copy of the tables that `model` stores. */
export const loadTranslationGraph = memoize(async (model: ModelData): Promise<TranslationGraph> => {
  const { languages, tables, pivots = [] } = await loadTerms(model);
  const termCounts = languages.map(({ words }) => words.length);
  const graph = new (loadBinding().TranslationGraph)(termCounts, pivots);
  await runSteps(mapSteps(tables, ({ first, second, pairs }) => endStep(graph.insert(first, second, pairs))));
  return graph;
});

/** Returns a matrix with a row for each term of language `from` and a column for each term of language `to`. */
export async function loadTranslationTable(
  model: ModelData,
  [from, to]: [number, number],
  threads?: number,
): Promise<CsrMatrix> {
  return (await loadTranslationGraph(model)).buildTable(from, to, getExecutionContext(threads));
}
