// The placement of topic labels and of the legend on the document map.
import { BOLD_WIDTH_RATIO, measureText } from "../../charts/text.js";

export interface Point {
  x: number;
  y: number;
}

export interface Label extends Point {
  text: string;
}

const LINE_HEIGHT_PX = 19;
const LABEL_GAP_PX = 6;
const LEGEND_GAP_PX = 36;
const MAX_LABEL_LENGTH = 28;
/** The bandwidth of the triangular density kernel, as a fraction of the map's width. */
const KERNEL_BANDWIDTH = 0.04;
/** The density is evaluated at only this many points. They are in random order, so these are a random sample. */
const MAX_CANDIDATES = 60;

/** Returns the point with the highest kernel density. A centroid could fall in the gap between two clusters. */
export function findDensestPoint(points: Point[]): { center: Point; density: number } {
  const computeDensity = (center: Point) =>
    points.reduce(
      (sum, { x, y }) => sum + Math.max(0, 1 - Math.hypot(x - center.x, y - center.y) / KERNEL_BANDWIDTH),
      0,
    );
  const densities = points.slice(0, MAX_CANDIDATES).map(computeDensity);
  const density = Math.max(...densities);
  return { center: points[densities.indexOf(density)], density };
}

/**
 * Clamps each label to the map, and drops it if it would overlap an earlier one.
 * `labels` are in pixels, in descending order of priority.
 */
export function placeLabels(labels: Label[], mapWidth: number, mapHeight: number): Label[] {
  const placed: (Label & { halfWidth: number })[] = [];
  for (const { text, x: preferredX, y: preferredY } of labels) {
    const halfWidth = (BOLD_WIDTH_RATIO * measureText(text)) / 2;
    const x = Math.max(halfWidth, Math.min(mapWidth - halfWidth, preferredX));
    const y = Math.max(LINE_HEIGHT_PX / 2, Math.min(mapHeight - LINE_HEIGHT_PX / 2, preferredY));
    const overlaps = placed.some(
      (other) =>
        Math.abs(other.x - x) < other.halfWidth + halfWidth + LABEL_GAP_PX && Math.abs(other.y - y) < LINE_HEIGHT_PX,
    );
    if (!overlaps) placed.push({ text, x, y, halfWidth });
  }
  return placed;
}

/** Returns the words of `text` that start within `MAX_LABEL_LENGTH`, with an ellipsis if there are more. */
export function shortenLabel(text: string): string {
  const words = [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)];
  const firstOmitted = words.find(({ index, isWordLike }) => isWordLike && index >= MAX_LABEL_LENGTH);
  return firstOmitted ? `${text.slice(0, firstOmitted.index).trimEnd()}…` : text;
}

/** Returns the left end of each of `names`, in rows that start at `origin` and fit `mapWidth`. */
export function layOutLegend(names: string[], mapWidth: number, origin: Point): Label[] {
  let { x, y } = origin;
  return names.map((text) => {
    const width = measureText(text) + LEGEND_GAP_PX;
    if (x + width > mapWidth) [x, y] = [origin.x, y + LINE_HEIGHT_PX];
    x += width;
    return { text, x: x - width, y };
  });
}
