// The log-gamma function and its derivatives, for positive arguments. Each applies its recurrence until `x` reaches
// `MIN_SERIES_ARGUMENT`, and then evaluates its asymptotic series in `s = 1/x^2`.

const MIN_SERIES_ARGUMENT = 10;
const NEWTON_STEP_COUNT = 5;

export function logGamma(x: number): number {
  if (x < MIN_SERIES_ARGUMENT) return logGamma(x + 1) - Math.log(x);
  const s = 1 / (x * x);
  const series = (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s / 1680))) / x;
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + series;
}

export function digamma(x: number): number {
  if (x < MIN_SERIES_ARGUMENT) return digamma(x + 1) - 1 / x;
  const s = 1 / (x * x);
  return Math.log(x) - 0.5 / x - s * (1 / 12 - s * (1 / 120 - s * (1 / 252 - s / 240)));
}

function trigamma(x: number): number {
  const s = 1 / (x * x);
  if (x < MIN_SERIES_ARGUMENT) return trigamma(x + 1) + s;
  return 1 / x + s / 2 + (s / x) * (1 / 6 - s * (1 / 30 - s / 42));
}

/** Solves `digamma(x) = y` by Newton's method, from Minka's initial value. */
export function inverseDigamma(y: number): number {
  let x = y >= -2.22 ? Math.exp(y) + 0.5 : -1 / (y - digamma(1));
  for (let step = 0; step < NEWTON_STEP_COUNT; step++) x -= (digamma(x) - y) / trigamma(x);
  return x;
}
