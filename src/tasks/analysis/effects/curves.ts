// The points at which fitted curves are evaluated.
import { sortByNaturalOrder } from "../prevalence.js";
import { type Axis, computeColumnMeans, getBasisRow, selectQuantiles } from "./covariate.js";
import { type CovariateDesign, createDesignRow } from "./design.js";
import type { EffectCurve } from "./result.js";
import { formatDayNumber } from "./variables.js";

const POINT_COUNT = 33;

export interface CurvePlan {
  description: Pick<EffectCurve, "field" | "group" | "values" | "documents">;
  /** The indices of the covariates that vary along the curve, or between it and those of the other groups. */
  block: number[];
  /** The design's row for each point. */
  contrasts: number[][];
}

/** Plans a curve for each numeric covariate, or one for each level of each categorical covariate that it interacts with. */
export function planCurves(design: CovariateDesign): CurvePlan[] {
  const { covariates, blocks } = design;
  const means = covariates.map(computeColumnMeans);
  return covariates.flatMap(({ field, axis, valueIndices }, index) => {
    if (!axis) return [];
    const planCurve = (rows: number[], vectors: number[][], group: EffectCurve["group"], block: number[]) => {
      const { points, documents } = createGrid(axis, rows);
      const values = axis.isDate ? points.map(formatDayNumber) : points;
      const contrasts = points.map((point) => createDesignRow(design, vectors.with(index, axis.encode(point))));
      return { description: { field, group, values, documents }, block, contrasts };
    };
    const groupCurves = covariates.flatMap((partner, partnerIndex) => {
      const { levels } = partner;
      if (!levels || !blocks.some((block) => block.includes(index) && block.includes(partnerIndex))) return [];
      const rowsByLevel = Map.groupBy(valueIndices, (_, document) => levels[partner.valueIndices[document]]);
      return sortByNaturalOrder(rowsByLevel).map(([value, rows]) => {
        const vectors = means.with(partnerIndex, getBasisRow(partner, levels.indexOf(value)));
        return planCurve(rows, vectors, [{ field: partner.field, value }], [index, partnerIndex]);
      });
    });
    return groupCurves.length > 0 ? groupCurves : [planCurve([...valueIndices], means, [], [index])];
  });
}

/**
 * Returns quantiles of the distinct values in the `rows` of `axis`, and the number of rows nearest to each. Evenly
 * spaced points would leave the documents no resolution if one value were an outlier.
 */
function createGrid(axis: Axis, rows: number[]): { points: number[]; documents: number[] } {
  const values = new Float64Array(rows.map((row) => axis.values[row])).sort();
  const points = selectQuantiles(
    values.filter((value, index) => value !== values[index - 1]),
    POINT_COUNT,
  );
  const documents = points.map(() => 0);
  let nearest = 0;
  for (const value of values) {
    while (points[nearest + 1] - value < value - points[nearest]) nearest++;
    documents[nearest]++;
  }
  return { points, documents };
}
