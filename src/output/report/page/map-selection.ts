// The selection of a document on the map. The pointer previews a document, and a click, a tap or a key pins one.
import type { MapPlot, MapPoint } from "./map-plot.js";
import { updateMapView } from "./map-zoom.js";
import type { Store } from "./store.js";

/** The pointer selects the nearest document within this distance. */
const HIT_RADIUS_PX = 24;

/** A click pins the nearest document. A click on no document, or Escape, removes the pin. */
export function addPointerSelection(
  store: Store,
  viewport: HTMLElement,
  mapPlot: MapPlot,
  onPreview: (point: MapPoint) => void,
): void {
  const findNearestPoint = ({ clientX, clientY }: MouseEvent): MapPoint | undefined => {
    const { left, top } = viewport.getBoundingClientRect();
    const distances = mapPlot.points.map((point) => {
      const { x, y } = mapPlot.toPixels(point);
      return mapPlot.isVisible(point) ? Math.hypot(left + x - clientX, top + y - clientY) : Infinity;
    });
    const minDistance = Math.min(...distances);
    return minDistance <= HIT_RADIUS_PX ? mapPlot.points[distances.indexOf(minDistance)] : undefined;
  };
  viewport.addEventListener("pointermove", (event) => {
    if (store.state.pinnedDocument !== undefined || event.buttons !== 0) return;
    const point = findNearestPoint(event);
    if (point) onPreview(point);
  });
  viewport.addEventListener("click", (event) => store.update({ pinnedDocument: findNearestPoint(event)?.index }));
  document.addEventListener("keydown", ({ key, target }) => {
    const clearsSearch = target instanceof HTMLInputElement && target.type === "search";
    if (key === "Escape" && !clearsSearch) store.update({ pinnedDocument: undefined });
  });
}

/** Left and right step through documents, and up and down through topics. The view follows the pinned document. */
export function addKeyboardSelection(store: Store, viewport: HTMLElement, mapPlot: MapPlot): void {
  const points = [...mapPlot.points].sort((a, b) => a.topic - b.topic || a.x - b.x);
  viewport.addEventListener("keydown", (event) => {
    if (event.shiftKey || event.altKey || event.metaKey) return;
    const currentIndex = points.findIndex(({ index }) => index === store.state.pinnedDocument);
    const currentTopic = points[currentIndex]?.topic ?? -1;
    const nextIndex = {
      ArrowRight: currentIndex + 1,
      ArrowLeft: currentIndex - 1,
      ArrowDown: points.findIndex(({ topic }) => topic > currentTopic),
      ArrowUp: points.findLastIndex(({ topic }) => topic < currentTopic),
    }[event.key];
    if (nextIndex === undefined) return;
    event.preventDefault();
    const point = points[nextIndex] ?? points[Math.max(0, currentIndex)];
    if (!mapPlot.isVisible(point)) updateMapView(store, mapPlot.toFractions(point));
    store.update({ pinnedDocument: point.index });
  });
}
