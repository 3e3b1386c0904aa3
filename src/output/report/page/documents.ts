// A document with its translations, and the section of the selected topic's typical documents.
import type { ReportData, ReportDocument } from "../data.js";
import { formatPercent, getTextDirection, renderLanguageTag } from "./components.js";
import { createElement, createToggleButton, setChildren } from "./dom.js";
import type { Store } from "./store.js";

/** The number of documents in each language that are shown until the reader asks for more. */
const COLLAPSED_DOCUMENT_COUNT = 2;
/** The length of a collapsed excerpt in UTF-8 bytes, which gives a similar amount of content in every script. */
const PREVIEW_BYTES = 260;
/** An excerpt is collapsed only if the preview is less than this fraction of it. */
const MAX_PREVIEW_FRACTION = 0.8;

export function renderTypicalDocuments(store: Store): HTMLElement {
  const content = createElement("div");
  store.subscribe(["topic"], () => {
    const { byLanguage } = store.selectedTopic;
    const additionalFigures: HTMLElement[] = [];
    const cells = byLanguage.map(({ typicalDocuments }, languageIndex) => {
      const figures = typicalDocuments.map(([index, proportion]) =>
        renderDocument(store, store.report.documents[index], createElement("b", {}, formatPercent(proportion, 0))),
      );
      additionalFigures.push(...figures.slice(COLLAPSED_DOCUMENT_COUNT));
      const heading = createElement("h4", {}, renderLanguageTag(store, languageIndex));
      return figures.length > 0 && createElement("div", {}, heading, ...figures);
    });
    const toggle = createToggleButton({ class: "outlined more-documents" }, (isExpanded) => {
      for (const figure of additionalFigures) figure.hidden = !isExpanded;
      return isExpanded ? "Show fewer documents" : `Show ${additionalFigures.length} more`;
    });
    const subheading = createElement("small", {}, "with the topic's share of each");
    const heading = createElement("h3", {}, "Typical documents", subheading);
    setChildren(
      content,
      createElement("div", { class: "toolbar" }, heading, additionalFigures.length > 0 && toggle),
      createElement("div", { class: "typical-documents" }, ...cells),
      !cells.some(Boolean) && createElement("p", { class: "note" }, "No document has this topic."),
    );
  });
  return createElement("section", {}, content);
}

/** Renders a document's excerpt, a caption that starts with `captionPrefix`, and links that show its translations. */
export function renderDocument(store: Store, document: ReportDocument, captionPrefix: Node): HTMLElement {
  const figure = renderFigure(store, document, captionPrefix);
  const translations = findTranslations(store.report, document);
  if (translations.length === 0) return figure;

  const containers = translations.map(() => createElement("div", { class: "translation" }));
  const links = translations.map((translation, index) =>
    createToggleButton({ class: "link" }, (isExpanded) => {
      const { language } = translation;
      setChildren(
        containers[index],
        isExpanded && renderFigure(store, translation, renderLanguageTag(store, language)),
      );
      return store.report.languages[language].name;
    }),
  );
  figure.append(createElement("p", { class: "translation-links" }, "Also in", ...links), ...containers);
  return figure;
}

/** Returns the document's translations that the report holds, in the order of their languages. */
export function findTranslations({ documents }: ReportData, document: ReportDocument): ReportDocument[] {
  if (document.tuple === undefined) return [];
  return documents
    .filter(({ tuple, language }) => tuple === document.tuple && language !== document.language)
    .sort((a, b) => a.language - b.language);
}

function renderFigure(store: Store, document: ReportDocument, captionPrefix: Node): HTMLElement {
  const { id, caption, excerpt } = document;
  const captionParts = [id, ...(caption ? [caption] : [])].flatMap((part) => [" · ", createElement("bdi", {}, part)]);
  return createElement(
    "figure",
    { class: "document" },
    excerpt ? renderExcerpt(store, document.language, excerpt) : undefined,
    createElement("figcaption", {}, captionPrefix, ...captionParts),
  );
}

function renderExcerpt({ report }: Store, languageIndex: number, excerpt: string): HTMLElement {
  const language = report.languages[languageIndex];
  const text = new Text(excerpt);
  const quote = createElement("blockquote", { lang: language.code, dir: getTextDirection(language) }, text);
  const preview = createPreview(excerpt);
  if (preview.length < MAX_PREVIEW_FRACTION * excerpt.length) {
    const toggle = createToggleButton({ class: "link more-text", lang: "en" }, (isExpanded) => {
      text.data = `${isExpanded ? excerpt : preview} `;
      return isExpanded ? "less" : "more";
    });
    quote.append(toggle);
  }
  return quote;
}

/** Returns the start of `excerpt` with an ellipsis, ending at a space if there is one nearby. */
function createPreview(excerpt: string): string {
  const { read } = new TextEncoder().encodeInto(excerpt, new Uint8Array(PREVIEW_BYTES));
  return `${excerpt.slice(0, read).replace(/ \S{0,15}$/, "")}…`;
}
