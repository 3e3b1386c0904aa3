/** The mean and dispersion of a sample. */
export interface Spread {
  mean: number;
  /** The sample standard deviation. Absent for a sample of one value. */
  deviation?: number;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

/** Returns the maximum of non-negative `values`, or 0 if there are none. */
export function findMax(values: ArrayLike<number>): number {
  let max = 0;
  for (let index = 0; index < values.length; index++) max = Math.max(max, values[index]);
  return max;
}

/** Returns the arithmetic mean, or 0 if `values` is empty. */
export function mean(values: readonly number[]): number {
  return sum(values) / Math.max(1, values.length);
}

/** Returns the index of the first maximum. */
export function argmax(values: readonly number[] | Float32Array): number {
  let maxIndex = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[maxIndex]) maxIndex = index;
  return maxIndex;
}

export function computeMeanAndStdDev(values: readonly number[]): Spread {
  const sampleMean = mean(values);
  if (values.length < 2) return { mean: sampleMean };
  const sumOfSquares = sum(values.map((value) => (value - sampleMean) ** 2));
  return { mean: sampleMean, deviation: Math.sqrt(sumOfSquares / (values.length - 1)) };
}

/** Returns Pearson's correlation, or `undefined` if `xs` or `ys` is constant. */
export function computeCorrelation(xs: readonly number[], ys: readonly number[]): number | undefined {
  if ([xs, ys].some((values) => values.every((value) => value === values[0]))) return undefined;
  const [xMean, yMean] = [mean(xs), mean(ys)];
  let [xx, xy, yy] = [0, 0, 0];
  for (let index = 0; index < xs.length; index++) {
    const x = xs[index] - xMean;
    const y = ys[index] - yMean;
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  return xy / Math.sqrt(xx * yy);
}
