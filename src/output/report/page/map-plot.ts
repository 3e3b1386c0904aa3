// The scatter plot of the document map.
import { dot, type Markish, text } from "@observablehq/plot";
import { drawPlot } from "../../charts/svg.js";
import { formatTopicLabel } from "../../charts/topic-labels.js";
import type { DocumentMap, ReportDocument, ReportTopic } from "../data.js";
import { getLabelWords, getLanguageColor } from "./components.js";
import { findDensestPoint, layOutLegend, type Point, placeLabels, shortenLabel } from "./map-labels.js";
import type { Store } from "./store.js";

/** The height grows from the base with the number of points. */
const BASE_HEIGHT_PX = 440;
const MAX_HEIGHT_PX = 720;
const MIN_ASPECT_RATIO = 0.6;
/** The margin around the points, as a fraction of the map's width and height. */
const MARGIN = 0.03;
const RADIUS_RANGE_PX = { min: 1.3, max: 4 };
/** A topic is labeled if its peak density is at least this fraction of the point count. Scattered topics are not. */
const MIN_LABEL_DENSITY = 0.0015;
/** A label has a second word if the map has this much width for each visible cluster. */
const WIDTH_PER_LONG_LABEL_PX = 30;
const LEGEND_MARGIN_PX = 12;

/** `index` is the document's index in `ReportData.documents`. */
export type MapPoint = Point & ReportDocument & { index: number };

export class MapPlot {
  readonly points: MapPoint[];
  readonly #store: Store;
  /** The topics to label, in descending order of density. */
  readonly #clusters: { topic: ReportTopic; center: Point }[];
  /** The range of `y`. The range of `x` is 1. */
  readonly #aspectRatio: number;
  #width = 0;

  constructor(store: Store, map: DocumentMap) {
    const points = map.points.map(([index, x, y]) => ({ ...store.report.documents[index], index, x, y }));
    this.points = points;
    this.#store = store;
    this.#aspectRatio = Math.max(...points.map(({ y }) => y)) || 1;
    this.#clusters = store.rankedTopics
      .flatMap((topic) => {
        const members = points.filter((point) => point.topic === topic.topic);
        return members.length > 0 ? { topic, ...findDensestPoint(members) } : [];
      })
      .filter(({ density }) => density >= MIN_LABEL_DENSITY * points.length)
      .sort((a, b) => b.density - a.density);
  }

  get pinnedPoint(): MapPoint | undefined {
    return this.points.find(({ index }) => index === this.#store.state.pinnedDocument);
  }

  /** Converts map coordinates to fractions of the whole map's width and height. */
  toFractions({ x, y }: Point): Point {
    return { x: MARGIN + x * (1 - 2 * MARGIN), y: MARGIN + (y / this.#aspectRatio) * (1 - 2 * MARGIN) };
  }

  /** Converts map coordinates to pixels of the current view. The default `width` is that of the last `draw`. */
  toPixels(point: Point, width = this.#width): Point {
    const { x, y } = this.#toViewFractions(point);
    return { x: x * width, y: y * this.#getHeight(width) };
  }

  isVisible(point: Point): boolean {
    const { x, y } = this.#toViewFractions(point);
    return x >= 0 && x <= 1 && y >= 0 && y <= 1;
  }

  draw(width: number): SVGSVGElement {
    this.#width = width;
    return drawMarks(this.#createMarks(width), width, this.#getHeight(width));
  }

  /** Draws the current view for use outside the page, with its own legend. */
  drawFigure(width: number): SVGSVGElement {
    const { report, state } = this.#store;
    const height = this.#getHeight(width);
    if (state.colorMode !== "language") return drawMarks(this.#createMarks(width), width, height);
    const names = report.languages.map(({ name }) => name);
    const legend = layOutLegend(names, width, { x: LEGEND_MARGIN_PX, y: height + LEGEND_MARGIN_PX });
    const legendMarks = [
      dot(legend, { x: "x", y: "y", r: RADIUS_RANGE_PX.max, fill: (_, index) => getLanguageColor(index) }),
      text(legend, { x: "x", y: "y", text: "text", textAnchor: "start", dx: 2 * RADIUS_RANGE_PX.max }),
    ];
    const legendBottom = legend[legend.length - 1].y + LEGEND_MARGIN_PX;
    return drawMarks([this.#createMarks(width), legendMarks], width, legendBottom);
  }

  #toViewFractions(point: Point): Point {
    const { x, y } = this.toFractions(point);
    const view = this.#store.state.mapView;
    return { x: 0.5 + (x - view.x) * view.zoom, y: 0.5 + (y - view.y) * view.zoom };
  }

  #getHeight(width: number): number {
    const proportionalHeight = Math.max(MIN_ASPECT_RATIO, this.#aspectRatio) * width;
    return Math.round(Math.min(MAX_HEIGHT_PX, BASE_HEIGHT_PX + this.points.length / 10, proportionalHeight));
  }

  #createMarks(width: number): Markish[] {
    const { colorMode, labelLanguage, mapView } = this.#store.state;
    const points = this.points.filter((point) => this.isVisible(point));
    const positions = points.map((point) => this.toPixels(point, width));
    const densityRadius = (width / 5.5) * Math.sqrt(mapView.zoom / this.points.length);
    const radius = Math.max(RADIUS_RANGE_PX.min, Math.min(RADIUS_RANGE_PX.max, densityRadius));
    const colors = points.map(({ language, topic }) =>
      colorMode === "language" ? getLanguageColor(language) : getTopicColor(topic),
    );
    const clusters = this.#clusters.filter(({ center }) => this.isVisible(center));
    const labelWordCount = width < 600 || clusters.length * WIDTH_PER_LONG_LABEL_PX > width ? 1 : 2;
    const labels = clusters.map(({ topic, center }) => {
      const name = topic.name ?? getLabelWords(topic, labelLanguage, labelWordCount).join(", ");
      return { ...this.toPixels(center, width), text: formatTopicLabel({ ...topic, name: shortenLabel(name) }) };
    });
    return [
      dot(positions, { x: "x", y: "y", r: radius, fill: colors, fillOpacity: 0.75 }),
      text(placeLabels(labels, width, this.#getHeight(width)), {
        x: "x",
        y: "y",
        text: "text",
        fontWeight: 600,
        fill: "var(--color-text)",
        stroke: "var(--color-surface)",
        strokeWidth: 5,
        strokeOpacity: 0.92,
      }),
    ];
  }
}

/** Draws `marks`, whose coordinates are pixels. */
function drawMarks(marks: Markish[], width: number, height: number): SVGSVGElement {
  return drawPlot(
    { document, width },
    {
      height,
      margin: 0,
      x: { type: "identity", axis: null },
      y: { type: "identity", axis: null },
      color: { type: "identity" },
      marks,
    },
  );
}

/** Consecutive topics have hues a golden angle apart, so that they remain distinct for any topic count. */
function getTopicColor(topic: number): string {
  const lightness = [0.62, 0.74, 0.54][topic % 3];
  const hue = Math.round((255 + topic * 137.5) % 360);
  return `oklch(${lightness} 0.14 ${hue})`;
}
