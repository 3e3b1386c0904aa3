// Zoom and pan on the map, by wheel, drag, touch, keyboard and buttons.
import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { createButton, createElement } from "./dom.js";
import type { MapPlot } from "./map-plot.js";
import { MAX_ZOOM, type MapView, type Store, WHOLE_MAP } from "./store.js";

const ZOOM_STEP = 2;
/** A key pans by this fraction of the visible width or height. */
const PAN_STEP = 0.25;
/** The change of log2(zoom) for each pixel of the wheel, and its maximum for one event. */
const WHEEL_RATE = 0.01;
const MAX_WHEEL_STEP = 0.5;
/** A pointer that moves further than this between press and release drags, and does not click. */
const CLICK_TOLERANCE_PX = 5;
const VIEW_DECIMALS = 5;
const PAN_DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Sets the map's view, limited so that the map fills the viewport. */
export function updateMapView(store: Store, changes: Partial<MapView>): void {
  const view = { ...store.state.mapView, ...changes };
  const clamp = (value: number, min: number, max: number) =>
    Number(Math.min(max, Math.max(min, value)).toFixed(VIEW_DECIMALS));
  const zoom = clamp(view.zoom, 1, MAX_ZOOM);
  const [x, y] = [view.x, view.y].map((center) => clamp(center, 0.5 / zoom, 1 - 0.5 / zoom));
  store.update({ mapView: { zoom, x, y } });
}

/** Zooms around the pinned document if it is in view, and otherwise around the center. */
function zoomBy(store: Store, mapPlot: MapPlot, factor: number): void {
  const view = store.state.mapView;
  const { pinnedPoint } = mapPlot;
  const anchor = pinnedPoint && mapPlot.isVisible(pinnedPoint) ? mapPlot.toFractions(pinnedPoint) : view;
  const zoom = Math.min(MAX_ZOOM, view.zoom * factor);
  const [x, y] = (["x", "y"] as const).map((axis) => anchor[axis] + ((view[axis] - anchor[axis]) * view.zoom) / zoom);
  updateMapView(store, { zoom, x, y });
}

export function renderZoomButtons(store: Store, mapPlot: MapPlot): HTMLElement {
  return createElement(
    "span",
    { class: "control button-group", role: "group", "aria-label": "Zoom" },
    createButton({ "aria-label": "Zoom in" }, () => zoomBy(store, mapPlot, ZOOM_STEP), "+"),
    createButton({ "aria-label": "Zoom out" }, () => zoomBy(store, mapPlot, 1 / ZOOM_STEP), "−"),
    createButton({ "aria-label": "Reset zoom" }, () => updateMapView(store, WHOLE_MAP), "Reset"),
  );
}

/** `+`, `-` and `0` zoom, and Shift with an arrow key pans. */
export function addZoomKeys(store: Store, viewport: HTMLElement, mapPlot: MapPlot): void {
  viewport.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { zoom, x, y } = store.state.mapView;
    if (event.key === "+" || event.key === "=") zoomBy(store, mapPlot, ZOOM_STEP);
    else if (event.key === "-") zoomBy(store, mapPlot, 1 / ZOOM_STEP);
    else if (event.key === "0") updateMapView(store, WHOLE_MAP);
    else if (event.shiftKey && event.key in PAN_DIRECTIONS) {
      const [dx, dy] = PAN_DIRECTIONS[event.key].map((direction) => (direction * PAN_STEP) / zoom);
      updateMapView(store, { x: x + dx, y: y + dy });
    } else return;
    event.preventDefault();
  });
}

/**
 * Adds the pointer gestures. Drawing takes longer than a frame, so a gesture transforms `layer`, and updates the view
 * when it ends. Returns the function to call after each drawing.
 */
export function addZoomGestures(store: Store, viewport: HTMLElement, layer: HTMLElement): () => void {
  let drawnTransform = zoomIdentity;
  // A plain wheel always scrolls the page, and so does one finger unless the map is zoomed. A trackpad's pinch is a
  // wheel event with `ctrlKey`.
  const isGesture = (event: WheelEvent & TouchEvent) => {
    if (event.type === "wheel") return event.ctrlKey || event.metaKey;
    return !event.button && (store.state.mapView.zoom > 1 || event.touches?.length > 1);
  };
  const transformLayer = ({ k, x, y }: ZoomTransform) => {
    const scale = k / drawnTransform.k;
    layer.style.transform = `translate(${x - scale * drawnTransform.x}px, ${y - scale * drawnTransform.y}px) scale(${scale})`;
  };
  const commitView = ({ k, x, y }: ZoomTransform) => {
    const { clientWidth: width, clientHeight: height } = viewport;
    layer.style.transform = "";
    updateMapView(store, { zoom: k, x: (0.5 - x / width) / k, y: (0.5 - y / height) / k });
  };
  type ZoomEvent = D3ZoomEvent<HTMLElement, unknown>;
  const behavior = zoom<HTMLElement, unknown>()
    .scaleExtent([1, MAX_ZOOM])
    .clickDistance(CLICK_TOLERANCE_PX)
    .touchable(true)
    .filter(isGesture)
    .wheelDelta(({ deltaY }) => -Math.sign(deltaY) * Math.min(MAX_WHEEL_STEP, WHEEL_RATE * Math.abs(deltaY)))
    .on("zoom", ({ transform, sourceEvent }: ZoomEvent) => sourceEvent && transformLayer(transform))
    .on("end", ({ transform, sourceEvent }: ZoomEvent) => sourceEvent && commitView(transform));
  const selection = select(viewport).call(behavior).on("dblclick.zoom", null);
  // At the limits of the zoom, d3 leaves the event to the browser, which would zoom the page.
  viewport.addEventListener("wheel", (event) => event.ctrlKey && event.preventDefault(), { passive: false });

  return () => {
    const { clientWidth: width, clientHeight: height } = viewport;
    const { zoom, x, y } = store.state.mapView;
    drawnTransform = zoomIdentity.translate((0.5 - zoom * x) * width, (0.5 - zoom * y) * height).scale(zoom);
    behavior.translateExtent([
      [0, 0],
      [width, height],
    ]);
    selection.call(behavior.transform, drawnTransform);
    viewport.classList.toggle("zoomed", zoom > 1);
  };
}
