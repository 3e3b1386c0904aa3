import type { Row } from "./job.js";

/** The columns that identify a run within the grids of an experiment. */
export const AXES = [
  "grid",
  "corpus",
  "languages",
  "scenario",
  "method",
  "topics",
  "comparability",
  "coverage",
  "seed",
] as const;

export type Axis = (typeof AXES)[number];

/** A run's value on each axis. The value is `undefined` if the axis does not apply to the run. */
export type Coordinates = Record<Axis, Row[string]>;

export function pickAxes<Name extends Axis>(row: Row, axes: readonly Name[]): Pick<Coordinates, Name> {
  return Object.fromEntries(axes.map((axis) => [axis, row[axis]])) as Pick<Coordinates, Name>;
}

export function listAxesExcept(...excluded: Axis[]): Axis[] {
  return AXES.filter((axis) => !excluded.includes(axis));
}

/** Returns the axes on which `rows` differ. An unset value, such as DOCLINK's coverage, is not a difference. */
export function listVaryingAxes(rows: Row[]): Axis[] {
  return AXES.filter((axis) => new Set(rows.flatMap((row) => row[axis] ?? [])).size > 1);
}
