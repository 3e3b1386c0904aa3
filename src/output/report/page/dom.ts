// DOM construction. A string child always becomes a text node, so user text is never parsed as markup.

/** `undefined` and `false` are skipped, which allows `condition && child`. */
type Child = Node | string | undefined | false;
type Attributes = Record<string, string | number | undefined>;

/** The printable width of A4 and Letter paper. A wider chart would be scaled down, and its text with it. */
const PRINT_WIDTH_PX = 690;

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  setChildren(element, ...children);
  return element;
}

export function setChildren(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== undefined && child !== false));
}

export function createButton(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const button = createElement("button", { type: "button", ...attributes }, ...children);
  button.addEventListener("click", onClick);
  return button;
}

/** Creates a button that expands and collapses content. `onToggle` is also called at once, and returns the label. */
export function createToggleButton(attributes: Attributes, onToggle: (isExpanded: boolean) => string): HTMLElement {
  const setExpanded = (isExpanded: boolean) => {
    button.setAttribute("aria-expanded", String(isExpanded));
    setChildren(button, onToggle(isExpanded));
  };
  const button = createButton(attributes, () => setExpanded(button.getAttribute("aria-expanded") !== "true"));
  setExpanded(false);
  return button;
}

/**
 * Creates a container that shows `draw(width)`, and draws again when its width changes or `redraw` is called.
 * `onDrawn` is called once the drawing is in the page.
 */
export function createResponsiveChart(
  draw: (width: number) => Element,
  onDrawn?: () => void,
): { container: HTMLElement; redraw(): void } {
  const container = createElement("div", { class: "chart" });
  let drawnWidth = 0;
  let maxWidth = Infinity;
  const getWidth = () => Math.min(container.clientWidth, maxWidth);
  const redraw = () => {
    drawnWidth = getWidth();
    if (drawnWidth === 0) return;
    setChildren(container, draw(drawnWidth));
    onDrawn?.();
  };
  const redrawIfResized = () => {
    if (getWidth() !== drawnWidth) redraw();
  };
  // Drawing changes the height, which is an error inside a ResizeObserver callback, so it waits for the next frame.
  new ResizeObserver(() => requestAnimationFrame(redrawIfResized)).observe(container);
  for (const [event, width] of Object.entries({ beforeprint: PRINT_WIDTH_PX, afterprint: Infinity })) {
    addEventListener(event, () => {
      maxWidth = width;
      redrawIfResized();
    });
  }
  return { container, redraw };
}
