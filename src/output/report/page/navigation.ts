// Keeps the page's state and its URL in sync, and has the control that copies the URL.
import { createButton, createElement, setChildren } from "./dom.js";
import { formatFragment, parseFragment } from "./fragment.js";
import type { PageState, Store } from "./store.js";

/** The state of a history entry that the page has shown. The browser restores the scroll position of such an entry. */
const VISITED = "visited";
const CONFIRMATION_DURATION_MS = 2000;

/**
 * Applies the URL to `store`, now and after each navigation, and writes later changes to it. Each topic gets a history
 * entry. `notice` shows what the URL names and the report lacks. The page must have been rendered.
 */
export function bindStateToUrl(store: Store, notice: HTMLElement): void {
  let isApplyingUrl = true;
  let currentTopic = store.state.topic;
  const applyUrl = () => {
    const { state, showsMap, problems } = parseFragment(store, location.hash);
    isApplyingUrl = true;
    store.update(state);
    isApplyingUrl = false;
    currentTopic = state.topic;
    setChildren(notice, problems.join(" "));
    if (location.hash && history.state !== VISITED) {
      const target = problems.length > 0 ? notice : document.querySelector(showsMap ? ".map" : ".topic-detail");
      if (target) revealAfterCharts(target);
    }
    history.replaceState(VISITED, "");
  };

  store.subscribe(Object.keys(store.state) as (keyof PageState)[], () => {
    if (isApplyingUrl) return;
    history[store.state.topic === currentTopic ? "replaceState" : "pushState"](VISITED, "", formatFragment(store));
    currentTopic = store.state.topic;
    setChildren(notice);
  });
  addEventListener("popstate", applyUrl);
  applyUrl();
}

/** Scrolls to `element` unless it starts in the upper third of the window. Charts have their heights two frames later. */
function revealAfterCharts(element: Element): void {
  const reveal = () => {
    const { top } = element.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 3) element.scrollIntoView();
  };
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(reveal)));
}

/** Renders a button that copies a link to the current state. If the browser denies that, it shows the link. */
export function renderCopyLinkControl(store: Store, { showsMap = false } = {}): HTMLElement {
  const status = createElement("span", { role: "status" });
  const copyLink = async () => {
    const { href } = new URL(formatFragment(store, showsMap), location.href);
    try {
      await navigator.clipboard.writeText(href);
      setChildren(status, "Copied");
      setTimeout(() => setChildren(status), CONFIRMATION_DURATION_MS);
    } catch {
      const field = createElement("input", { readonly: "", value: href, "aria-label": "Link to copy" });
      field.addEventListener("blur", () => setTimeout(() => field.remove()));
      setChildren(status, field);
      field.focus();
      field.select();
    }
  };
  const button = createButton({ class: "outlined" }, copyLink, "Copy link");
  return createElement("span", { class: "control copy-link" }, status, button);
}
