// The report's HTML file. User text appears in it only as JSON or escaped, and its Content Security Policy allows one
// script and no network request.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { DISPLAYED_WORD_COUNT, type ReportData, selectRelevantWords } from "./data.js";

export async function renderHtml(report: ReportData): Promise<string> {
  const script = await readFile(new URL("./page.js", import.meta.url), "utf8");
  const style = await readFile(new URL("./page.css", import.meta.url), "utf8");
  const scriptHash = createHash("sha256").update(script).digest("base64");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(report.title)}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>${renderStaticFallback(report)}</noscript>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** Lists the topics for viewers that run no script, such as the attachment preview of a mail client. */
function renderStaticFallback({ title, topics }: ReportData): string {
  const items = topics.map(({ topic, name = "", byLanguage }) => {
    const paragraphs = byLanguage.map(({ words }) => {
      const topWords = selectRelevantWords(words, 1, DISPLAYED_WORD_COUNT / 2).map(([surfaceForm]) => surfaceForm);
      return `<p dir="auto">${escapeHtml(topWords.join(", "))}`;
    });
    return `<li value="${topic}"><b>${escapeHtml(name)}</b>${paragraphs.join("")}`;
  });
  const notice = "Open this file in a browser for its charts, map and search.";
  return `<h1>${escapeHtml(title)}</h1><p>${notice}<ol>${items.join("")}</ol>`;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
