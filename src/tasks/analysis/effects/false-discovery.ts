/** Returns Benjamini and Hochberg's adjustment of `pValues`. Undefined items are not tests, and stay undefined. */
export function adjustPValues(pValues: (number | undefined)[]): (number | undefined)[] {
  const tests = pValues.flatMap((pValue, index) => (pValue === undefined ? [] : { pValue, index }));
  const adjusted = [...pValues];
  let bound = 1;
  for (const [largerCount, { pValue, index }] of tests.sort((a, b) => b.pValue - a.pValue).entries()) {
    bound = Math.min(bound, (pValue * tests.length) / (tests.length - largerCount));
    adjusted[index] = bound;
  }
  return adjusted;
}
