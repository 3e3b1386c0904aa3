// The range and the ticks of axes. Observable Plot takes a tick count as a hint, which lets labels overlap.
import { utcInterval } from "@observablehq/plot";
import type { Period } from "../../tasks/analysis/dates.js";
import { DAY_MS } from "./periods.js";
import { LINE_HEIGHT, measureText, measureWidest } from "./text.js";

/** The options of a linear scale in Observable Plot. */
export interface Axis {
  domain: [min: number, max: number];
  ticks: number[];
  tickFormat(value: number): string;
}

/** Creates an axis that is `length` pixels long. */
export type AxisFactory = (length: number) => Axis;

export type TickFormatter = (value: number, step: number) => string;

const LABEL_GAP = 8;
const MAX_AXIS_EXTENSION = 0.5;
const MAX_DECIMAL_COUNT = 20;
const EPSILON = 1e-9;
const MAX_TICK_COUNT = 7;
const STEP_MANTISSAS = [1, 2, 5];

/** The steps of a time axis in ascending order, each with its least length in days. */
const TIME_STEPS = [
  ...[1, 2].map((count) => ({ interval: `${count} days`, days: count, unit: "day" })),
  { interval: "monday", days: 7, unit: "day" },
  { interval: "14 days", days: 14, unit: "day" },
  ...[1, 2, 3, 6].map((count) => ({ interval: `${count} months`, days: 29.5 * count, unit: "month" })),
  ...[1, 2, 5, 10, 20, 50, 100, 500, 2000].map((count) => ({
    interval: `${count} years`,
    days: 365 * count,
    unit: "year",
  })),
];
const MIN_STEP_DAYS: Record<Period, number> = { day: 1, week: 7, month: 28, quarter: 88, year: 365 };
const ISO_LENGTHS: Record<string, number> = { day: 10, month: 7, year: 4 };

/** Formats a tick with as many decimals as the distance between ticks, `step`, has. */
export function formatNumberTick(value: number, step: number): string {
  const decimalCount = Math.min(MAX_DECIMAL_COUNT, Math.max(0, -Math.floor(Math.log10(step) + EPSILON)));
  const digits = { minimumFractionDigits: decimalCount, maximumFractionDigits: decimalCount };
  return value.toLocaleString("en", { ...digits, useGrouping: "min2", signDisplay: "negative" }).replace("-", "−");
}

export function formatPercentagePointTick(proportion: number, step: number): string {
  return formatNumberTick(100 * proportion, 100 * step);
}

export function formatPercentTick(proportion: number, step: number): string {
  return `${formatPercentagePointTick(proportion, step)}%`;
}

/** Returns an axis that covers `values`, with round ticks: at least two, and as many more as have room. */
export function createLinearAxis(
  values: number[],
  length: number,
  orientation: "horizontal" | "vertical",
  formatTick: TickFormatter = formatNumberTick,
): Axis {
  const [min, dataMax] = getExtent(values);
  const max = dataMax > min ? dataMax : min + 1;
  for (let index = 0; ; index++) {
    const exponent = Math.floor(Math.log10(max - min)) - 1 + Math.floor(index / STEP_MANTISSAS.length);
    const step = STEP_MANTISSAS[index % STEP_MANTISSAS.length] * 10 ** exponent;
    // The axis ends at a tick if the data come within `MAX_AXIS_EXTENSION` steps of it.
    const first = Math.ceil(min / step - MAX_AXIS_EXTENSION);
    const stepCount = Math.max(1, Math.floor(max / step + MAX_AXIS_EXTENSION) - first);
    if (stepCount >= MAX_TICK_COUNT) continue;
    const ticks = Array.from({ length: stepCount + 1 }, (_, offset) => (first + offset) * step);
    const domain: Axis["domain"] = [Math.min(min, ticks[0]), Math.max(max, ticks[stepCount])];
    const tickFormat = (tick: number) => formatTick(tick, step);
    const labelSize = orientation === "vertical" ? LINE_HEIGHT : measureWidest(ticks.map(tickFormat));
    if (stepCount === 1 || (length * step) / (domain[1] - domain[0]) >= labelSize + LABEL_GAP) {
      return { domain, ticks, tickFormat };
    }
  }
}

/** Returns a horizontal axis that covers `times`, in milliseconds. Its ticks are no finer than `period`. */
export function createTimeAxis(times: number[], length: number, period: Period): Axis {
  const [min, max] = getExtent(times);
  const createFormat = (unit: string) => (time: number) => {
    const date = new Date(time);
    if (period === "quarter" && unit === "month") return `${date.getUTCFullYear()}-Q${date.getUTCMonth() / 3 + 1}`;
    return date.toISOString().slice(0, ISO_LENGTHS[unit]);
  };
  for (const { interval, days, unit } of TIME_STEPS.filter(({ days }) => days >= MIN_STEP_DAYS[period])) {
    const tickFormat = createFormat(unit);
    if ((length * days * DAY_MS) / (max - min) < measureText(tickFormat(0)) + LABEL_GAP) continue;
    const ticks = utcInterval(interval as "day").range(new Date(min), new Date(max + 1));
    if (ticks.length < 2) break;
    return { domain: [min, max], ticks: ticks.map(Number), tickFormat };
  }
  const tickFormat = createFormat({ day: "day", week: "day", month: "month", quarter: "month", year: "year" }[period]);
  return { domain: [min, max], ticks: [...new Set([min, max])], tickFormat };
}

/** Returns the margin that keeps the first and the last label of a horizontal `axis` inside its chart. */
export function getLabelOverhang({ ticks, tickFormat }: Axis): number {
  return Math.ceil(measureWidest(ticks.map(tickFormat)) / 2);
}

function getExtent(values: number[]): [min: number, max: number] {
  const finiteValues = values.filter(Number.isFinite);
  if (finiteValues.length === 0) return [0, 0];
  return [finiteValues.reduce((a, b) => Math.min(a, b)), finiteValues.reduce((a, b) => Math.max(a, b))];
}
