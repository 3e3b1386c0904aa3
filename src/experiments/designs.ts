// The papers' designs for withholding supervision: fewer links, a smaller dictionary, and the scenarios A to F.
import seedrandom from "seedrandom";
import type { Dictionary } from "../input/resources/dictionary/index.js";
import type { TrainOptions } from "../training/options.js";

/** One of Tam and Schultz's combinations of parallel and non-parallel training data. See docs/experiments.md. */
export type Scenario = "A" | "B" | "C" | "D" | "E" | "F";

interface ScenarioDesign {
  /** The fraction of the training pairs that keep their links. */
  linkedFraction: number;
  /** The source of the unlinked documents, if there are any. */
  unlinkedSource?: "remaining pairs" | "monolingual";
  options?: TrainOptions;
}

const SCENARIOS: Record<Scenario, ScenarioDesign> = {
  A: { linkedFraction: 0.1 },
  B: { linkedFraction: 0.1, unlinkedSource: "remaining pairs", options: { unlinked: "blind" } },
  C: { linkedFraction: 0.1, unlinkedSource: "remaining pairs" },
  D: { linkedFraction: 0.1, unlinkedSource: "monolingual", options: { unlinked: "blind" } },
  E: { linkedFraction: 0.1, unlinkedSource: "monolingual" },
  F: { linkedFraction: 1 },
};

export const SCENARIO_NAMES = Object.keys(SCENARIOS) as Scenario[];

export function needsMonolingual(scenario: Scenario | undefined): boolean {
  return scenario !== undefined && SCENARIOS[scenario].unlinkedSource === "monolingual";
}

export function getScenarioOptions(scenario: Scenario, sourceLang: string): TrainOptions {
  return { preset: "tam-schultz", source: sourceLang, ...SCENARIOS[scenario].options };
}

/** Returns the items of `training` that keep their links in `scenario`, and those that are used without links. */
export function splitByScenario<T>(scenario: Scenario, training: T[]): { linked: T[]; unlinked: T[] } {
  const { linkedFraction, unlinkedSource } = SCENARIOS[scenario];
  const linkedCount = Math.max(1, Math.round(linkedFraction * training.length));
  return {
    linked: training.slice(0, linkedCount),
    unlinked: unlinkedSource === "remaining pairs" ? training.slice(linkedCount) : [],
  };
}

/**
 * Takes two parallel lists, and returns two lists of half their length in which the fraction `comparability` are still
 * translations. The other items of `second` come from its unused half, so they have no translation in `first`.
 */
export function applyComparability<T>(first: T[], second: T[], comparability: number): [T[], T[]] {
  const size = Math.floor(first.length / 2);
  const linkedCount = Math.round(comparability * size);
  return [first.slice(0, size), [...second.slice(0, linkedCount), ...second.slice(size + linkedCount, 2 * size)]];
}

/** Samples the fraction `coverage` of the pairs. For one `seed`, a smaller sample is a subset of every larger one. */
export function applyCoverage(dictionary: Dictionary, coverage: number, seed: number): Dictionary {
  const random = seedrandom.alea(`coverage ${seed}`);
  const draws = dictionary.pairs.map(() => random());
  const threshold = Float64Array.from(draws).sort()[Math.round(coverage * draws.length)] ?? 1;
  return { ...dictionary, pairs: dictionary.pairs.filter((_, index) => draws[index] < threshold) };
}
