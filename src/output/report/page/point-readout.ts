// Shows the description of a chart's point when the reader points at it, taps it or focuses it.
import { createElement } from "./dom.js";

const HINT = "Point at or tap a point for its value, or focus one and use the arrow keys.";
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

/** Makes the described points of `chart` interactive, and returns the line that shows the active one. */
export function renderPointReadout(chart: SVGSVGElement): HTMLElement {
  const points = [...chart.querySelectorAll<SVGGraphicsElement>('[aria-label="dot"] > [aria-label]')];
  const readout = createElement("p", { class: "readout hint" }, HINT);
  // The chart is one tab stop, which is its active point.
  const activate = (active: SVGGraphicsElement) => {
    for (const point of points) {
      point.classList.toggle("active", point === active);
      point.setAttribute("tabindex", point === active ? "0" : "-1");
    }
    readout.classList.remove("hint");
    readout.textContent = active.getAttribute("aria-label");
  };
  for (const [index, point] of points.entries()) {
    point.classList.add("point");
    point.setAttribute("role", "img");
    point.setAttribute("tabindex", index === 0 ? "0" : "-1");
    point.addEventListener("focus", () => activate(point));
    point.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(KEY_STEPS, event.key) || event.altKey || event.metaKey) return;
      event.preventDefault();
      points[Math.max(0, Math.min(points.length - 1, index + KEY_STEPS[event.key]))].focus();
    });
  }
  for (const type of ["pointermove", "pointerdown"] as const) {
    chart.addEventListener(type, (event) => activate(findNearestPoint(points, event)));
  }
  return readout;
}

function findNearestPoint(points: SVGGraphicsElement[], { clientX, clientY }: PointerEvent): SVGGraphicsElement {
  const distances = points.map((point) => {
    const { x, y, width, height } = point.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  });
  return points[distances.indexOf(Math.min(...distances))];
}
