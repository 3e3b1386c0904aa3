// The entry point of the report's page script. The build bundles it with Observable Plot, and `html.ts` inlines it.
import type { ReportData } from "../data.js";
import { renderPrintTable, renderRunRecord } from "./appendix.js";
import { renderTopicDetail } from "./detail.js";
import { createButton, createElement } from "./dom.js";
import { renderDocumentMap } from "./map.js";
import { bindStateToUrl, renderCopyLinkControl } from "./navigation.js";
import { renderOverview } from "./overview.js";
import { Store } from "./store.js";

function renderThemeToggle(): HTMLElement {
  const { dataset } = document.documentElement;
  const toggleTheme = () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
  };
  return createButton({ class: "outlined" }, toggleTheme, "Light / dark");
}

function renderPageHeader(store: Store): HTMLElement {
  const { title, subtitle } = store.report;
  return createElement(
    "header",
    { class: "page-header toolbar" },
    createElement("div", {}, createElement("h1", { dir: "auto" }, title), createElement("p", {}, subtitle)),
    createElement("div", { class: "control page-controls" }, renderCopyLinkControl(store), renderThemeToggle()),
  );
}

function renderWarnings({ warnings }: ReportData): HTMLElement {
  const items = warnings.map((warning) => createElement("li", {}, warning));
  return createElement("ul", { class: "run-warnings card", "aria-label": "Warnings" }, ...items);
}

const report: ReportData = JSON.parse(document.getElementById("report")?.textContent ?? "");
const store = new Store(report);
const linkNotice = createElement("p", { class: "link-notice card", role: "alert" });
document.body.prepend(
  renderPageHeader(store),
  createElement(
    "main",
    {},
    linkNotice,
    report.warnings.length > 0 && renderWarnings(report),
    createElement("div", { class: "explorer" }, renderOverview(store), renderTopicDetail(store)),
    report.map && renderDocumentMap(store, report.map),
    renderPrintTable(store),
    renderRunRecord(report),
  ),
);
bindStateToUrl(store, linkNotice);
