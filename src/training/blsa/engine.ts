// Variational EM in either engine.
import { getExecutionContext, type Language, loadBinding, type VariationalEm } from "../../core/binding.js";
import type { Settings } from "../options.js";
import { createInitialTree } from "./prior.js";

/** The methods that both engines have. */
export type AnyEm = Pick<VariationalEm, keyof VariationalEm>;

export async function createEm(corpus: Language[], settings: Settings): Promise<AnyEm> {
  const { engine, prior, topics, alpha, beta, threads } = settings;
  const tree = createInitialTree(prior, topics, alpha);
  if (engine === "native") return loadBinding().createVariationalEm(corpus, tree, beta, getExecutionContext(threads));
  const { ReferenceEm } = await import("../../reference/em.js");
  return new ReferenceEm(corpus, tree, beta);
}
