/** Samples an index with probability proportional to its weight. `random` returns a uniform number in [0, 1). */
export function sampleCategorical(weights: ArrayLike<number>, random: () => number): number {
  // The shared `sum` is megamorphic, so calling it here would slow the benchmarks' baseline unfairly.
  let total = 0;
  for (let index = 0; index < weights.length; index++) total += weights[index];
  let remainder = random() * total;
  let index = 0;
  while (index < weights.length - 1 && remainder >= weights[index]) remainder -= weights[index++];
  return index;
}
