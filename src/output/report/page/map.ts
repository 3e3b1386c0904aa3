// The document map's section: its controls, its caption, and the inspector that shows the selected document.
import { formatInteger } from "../../../core/format.js";
import { listMarkNotes } from "../../charts/topic-labels.js";
import type { DocumentMap, ReportData } from "../data.js";
import { renderLanguageTag, renderTopicLabel } from "./components.js";
import { findTranslations, renderDocument } from "./documents.js";
import { createButton, createElement, createResponsiveChart, setChildren } from "./dom.js";
import { renderMapDownload } from "./exports.js";
import { MapPlot, type MapPoint } from "./map-plot.js";
import { addKeyboardSelection, addPointerSelection } from "./map-selection.js";
import { addZoomGestures, addZoomKeys, renderZoomButtons } from "./map-zoom.js";
import { renderCopyLinkControl } from "./navigation.js";
import { COLOR_MODES, type Store } from "./store.js";

const LINK_WORD_COUNT = 3;
const KEYBOARD_HELP = "Map. The arrow keys step through its documents, + and - zoom, and Shift with an arrow key pans.";
const POINTER_HELP =
  "Click or tap a document to pin it, or step through them with the arrow keys. To zoom, pinch, or hold Ctrl or ⌘ and scroll. Then drag to pan.";

export function renderDocumentMap(store: Store, map: DocumentMap): HTMLElement {
  const mapPlot = new MapPlot(store, map);
  const sentences = listCaptionSentences(store.report, map);
  const caption = createElement("p", { class: "note map-caption" }, sentences.join(" "));
  const getFigureCaption = () => [...sentences, formatZoomStatus(store, mapPlot)].filter(Boolean);

  const languageTags = store.report.languages.map((_, index) => renderLanguageTag(store, index));
  const legend = createElement("p", { class: "legend" }, ...languageTags);
  store.subscribe(["colorMode"], () => {
    legend.style.visibility = store.state.colorMode === "language" ? "" : "hidden";
  });
  const toolbar = createElement(
    "div",
    { class: "toolbar" },
    createElement("h2", {}, "Map of documents"),
    store.report.languages.length > 1 && renderColorControl(store),
    renderZoomButtons(store, mapPlot),
    renderMapDownload(store, map, mapPlot, getFigureCaption),
    renderCopyLinkControl(store, { showsMap: true }),
  );
  return createElement("section", { class: "map card" }, toolbar, caption, legend, renderMapLayout(store, mapPlot));
}

/** Renders the plot beside the inspector, which shows the pinned document, or else the last one under the pointer. */
function renderMapLayout(store: Store, mapPlot: MapPlot): HTMLElement {
  const markers = createElement("div");
  const inspector = createElement("aside", { "aria-live": "polite" });
  let shownPoint: MapPoint | undefined;
  const drawMarkers = () => setChildren(markers, ...(shownPoint ? renderMarkers(store, mapPlot, shownPoint) : []));
  const showPoint = (point: MapPoint | undefined) => {
    shownPoint = point;
    setChildren(
      inspector,
      ...(point ? renderInspectorContent(store, point) : [createElement("p", { class: "note" }, POINTER_HELP)]),
    );
    drawMarkers();
  };

  const { container, redraw } = createResponsiveChart(
    (width) => mapPlot.draw(width),
    () => {
      resetGestures();
      drawMarkers();
    },
  );
  const layer = createElement("div", { class: "map-layer" }, container, markers);
  // It overlays the map, which a longer caption would move while the reader zooms.
  const zoomStatus = createElement("p", { class: "note zoom-status", role: "status" });
  store.subscribe(["mapView"], () => setChildren(zoomStatus, formatZoomStatus(store, mapPlot)));
  const attributes = { class: "map-viewport", tabindex: 0, role: "group", "aria-label": KEYBOARD_HELP };
  const viewport = createElement("div", attributes, layer, zoomStatus);
  const resetGestures = addZoomGestures(store, viewport, layer);
  addZoomKeys(store, viewport, mapPlot);
  addKeyboardSelection(store, viewport, mapPlot);
  addPointerSelection(store, viewport, mapPlot, (point) => point !== shownPoint && showPoint(point));
  store.subscribe(["labelLanguage", "colorMode", "mapView"], redraw);
  store.subscribe(["pinnedDocument", "labelLanguage"], () => showPoint(mapPlot.pinnedPoint));
  return createElement("div", { class: "map-layout" }, viewport, inspector);
}

/** Renders a ring around `point`, and a dashed one around each of its translations. */
function renderMarkers({ report, state }: Store, mapPlot: MapPlot, point: MapPoint): HTMLElement[] {
  const renderMarker = (className: string, target: MapPoint) => {
    const { x, y } = mapPlot.toPixels(target);
    return createElement("i", { class: `map-marker ${className}`, style: `translate: ${x}px ${y}px` });
  };
  const translations = new Set(findTranslations(report, point));
  return [
    ...mapPlot.points.flatMap((other) =>
      translations.has(report.documents[other.index]) ? renderMarker("translated", other) : [],
    ),
    renderMarker(point.index === state.pinnedDocument ? "pinned" : "previewed", point),
  ];
}

function renderInspectorContent(store: Store, point: MapPoint): HTMLElement[] {
  const unpin = () => {
    store.update({ pinnedDocument: undefined });
    document.querySelector<HTMLElement>(".map-viewport")?.focus({ preventScroll: true });
  };
  const unpinButton = createButton({ class: "link" }, unpin, "Unpin (Esc)");
  const pinStatus = point.index === store.state.pinnedDocument ? ["Pinned", unpinButton] : ["Click to pin"];
  const showTopic = () => {
    store.update({ topic: point.topic });
    document.querySelector(".topic-detail")?.scrollIntoView();
  };
  const topicLabel = renderTopicLabel(store, store.report.topics[point.topic], LINK_WORD_COUNT);
  return [
    createElement("p", { class: "control pin-status" }, ...pinStatus),
    renderDocument(store, point, renderLanguageTag(store, point.language)),
    createButton({ class: "link topic-link" }, showTopic, `Topic ${point.topic}: `, topicLabel),
  ];
}

function renderColorControl(store: Store): HTMLElement {
  const buttons = COLOR_MODES.map((mode) =>
    createButton({ value: mode }, () => store.update({ colorMode: mode }), mode),
  );
  store.subscribe(["colorMode"], () => {
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.value === store.state.colorMode));
  });
  return createElement(
    "div",
    { class: "control", role: "group", "aria-label": "Colour by" },
    "Colour by",
    createElement("span", { class: "button-group" }, ...buttons),
  );
}

/** States which documents the map shows and which it omits, and then how to read it. */
function listCaptionSentences(
  { languages, topics }: ReportData,
  { points, documentCount, omissionNote }: DocumentMap,
): string[] {
  const sentences = [
    points.length < documentCount
      ? `A random sample of ${formatInteger(points.length)} of the ${formatInteger(documentCount)} documents.`
      : `${formatInteger(documentCount)} documents.`,
    omissionNote,
    "Documents with similar topics lie close together; long distances mean little.",
    languages.length > 1 && "Where the topics line up, the languages mix.",
    ...listMarkNotes(topics),
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

function formatZoomStatus({ state: { mapView } }: Store, mapPlot: MapPlot): string {
  if (mapView.zoom === 1) return "";
  const visibleCount = mapPlot.points.filter((point) => mapPlot.isVisible(point)).length;
  const counts = [visibleCount, mapPlot.points.length].map(formatInteger).join(" of ");
  return `${counts} points in view at ${Number(mapView.zoom.toFixed(1))}× zoom.`;
}
