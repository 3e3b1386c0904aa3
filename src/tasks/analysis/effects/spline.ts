// The cardinal basis of natural cubic splines: function j is 1 at knot j and 0 at the other knots. A coefficient is
// then the fitted value at a knot, which a reader can interpret.

/** Returns a function that evaluates every basis function at a value between the first and the last of `knots`. */
export function createSplineBasis(knots: number[]): (value: number) => number[] {
  const widths = knots.slice(1).map((knot, index) => knot - knots[index]);
  const curvatures = knots.map((_, peak) => computeCurvatures(widths, peak));
  return (value) => {
    const left = knots.findLastIndex((knot, index) => knot <= value && index < widths.length);
    const rightWeight = (value - knots[left]) / widths[left];
    const leftWeight = 1 - rightWeight;
    const [leftBend, rightBend] = [leftWeight, rightWeight].map(
      (w) => ((w * w * w - w) * widths[left] * widths[left]) / 6,
    );
    return curvatures.map((curvature, peak) => {
      const linear = peak === left ? leftWeight : peak === left + 1 ? rightWeight : 0;
      return linear + leftBend * curvature[left] + rightBend * curvature[left + 1];
    });
  };
}

/** Returns the second derivative at each knot of basis function `peak`. It is 0 at both ends (de Boor 1978, ch. 4). */
function computeCurvatures(widths: number[], peak: number): number[] {
  const slopes = widths.map((width, index) => (Number(index + 1 === peak) - Number(index === peak)) / width);
  const [ratios, curvatures] = [[0], [0]];
  for (let knot = 1; knot < widths.length; knot++) {
    const pivot = 2 * (widths[knot - 1] + widths[knot]) - widths[knot - 1] * ratios[knot - 1];
    ratios.push(widths[knot] / pivot);
    curvatures.push((6 * (slopes[knot] - slopes[knot - 1]) - widths[knot - 1] * curvatures[knot - 1]) / pivot);
  }
  curvatures.push(0);
  for (let knot = widths.length - 1; knot > 0; knot--) curvatures[knot] -= ratios[knot] * curvatures[knot + 1];
  return curvatures;
}
