// Buttons that save a chart as a standalone SVG file, and its data as CSV.
import { type CsvCell, formatCsvLines } from "../../../io/output/csv.js";
import { composeFigure } from "../../charts/figure.js";
import { createButton, createElement } from "./dom.js";

/** A browser reads the file after the click has been handled. */
const URL_LIFETIME_MS = 60_000;

/** Each function is called when a button is pressed, so that the file has what the page shows then. */
export interface Download {
  /** Returns the name without an extension. */
  getFileName(): string;
  /** Returns a chart with `width` and `height` attributes. Its `fill` and `stroke` may be any CSS color. */
  getSvg(): SVGSVGElement;
  getTable(): { header: string[]; rows: CsvCell[][] };
  getTitle?(): string;
  getCaption?(): string[];
}

export function renderDownloadControl(download: Download): HTMLElement {
  const createFormatButton = (format: string, type: string, getParts: () => string[]) => {
    const save = () => saveFile(`${download.getFileName()}.${format}`, new Blob(getParts(), { type }));
    const label = format.toUpperCase();
    return createButton({ value: format, "aria-label": `Download as ${label}` }, save, label);
  };
  return createElement(
    "span",
    { class: "control download" },
    "Download",
    createFormatButton("svg", "image/svg+xml", () => [renderSvg(download)]),
    createFormatButton("csv", "text/csv", () => {
      const { header, rows } = download.getTable();
      return [...formatCsvLines(header, rows)];
    }),
  );
}

function renderSvg({ getSvg, getFileName, getTitle, getCaption }: Download): string {
  const chart = getSvg().cloneNode(true) as SVGSVGElement;
  const figure = composeFigure(document, {
    name: getFileName(),
    title: getTitle?.(),
    chart,
    caption: getCaption?.() ?? [],
  });
  resolveColors(figure);
  return `${new XMLSerializer().serializeToString(figure)}\n`;
}

/** Replaces each color that only a browser understands, such as a CSS variable, by its sRGB value in the light theme. */
function resolveColors(figure: SVGSVGElement): void {
  const probe = createElement("span", { hidden: "", style: "color-scheme: light" });
  document.body.append(probe);
  const canvas = createElement("canvas").getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const toHex = (color: string) => {
    probe.style.color = color;
    canvas.fillStyle = "white";
    canvas.fillRect(0, 0, 1, 1);
    canvas.fillStyle = getComputedStyle(probe).color;
    canvas.fillRect(0, 0, 1, 1);
    const channels = [...canvas.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
    return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  };
  const hexColors = new Map<string, string>();
  for (const name of ["fill", "stroke"]) {
    for (const element of figure.querySelectorAll(`[${name}*="("]`)) {
      const color = element.getAttribute(name) ?? "";
      hexColors.set(color, hexColors.get(color) ?? toHex(color));
      element.setAttribute(name, hexColors.get(color) ?? color);
    }
  }
  probe.remove();
}

function saveFile(fileName: string, content: Blob): void {
  const url = URL.createObjectURL(content);
  createElement("a", { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFETIME_MS);
}
