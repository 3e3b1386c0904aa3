// The translations among a report's documents. Equal ids are not enough, because they may be row numbers.
import type { Observation } from "../../tasks/analysis/observations.js";
import { findLinkedPairs } from "../../tasks/analysis/translation-pairs.js";

/** Returns the tuples of two or more documents that have one id, and whose languages are linked by verified ids. */
export function groupTranslations(observations: Observation[]): Observation[][] {
  const languages = [...Map.groupBy(observations, ({ lang }) => lang).values()].map(removeRepeatedIds);
  // The connected components of languages, each a list of the documents of each language.
  let components: Observation[][][] = [];
  for (const targets of languages) {
    const isLinked = (component: Observation[][]) =>
      component.some((sources) => findLinkedPairs(sources, targets).length > 0);
    const linked = components.filter(isLinked);
    components = [...components.filter((component) => !linked.includes(component)), [...linked.flat(), targets]];
  }
  return components.flatMap((component) => groupById(component.flat()).filter(({ length }) => length > 1));
}

/** An id that several documents of one language have does not say which of them was translated. */
function removeRepeatedIds(observations: Observation[]): Observation[] {
  return groupById(observations).flatMap((group) => (group.length === 1 ? group : []));
}

function groupById(observations: Observation[]): Observation[][] {
  return [...Map.groupBy(observations, ({ id }) => id).values()];
}
