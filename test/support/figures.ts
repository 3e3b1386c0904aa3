// Handwritten results for figures, and a strict parser of the SVG files that they give.
import { readFileSync } from "node:fs";
import { SaxesParser } from "saxes";
import { writeFigure } from "../../lib/index.js";
import { createTempPath } from "./files.ts";

/** Text that a naive writer would turn into markup, invalid XML, reversed text or an overflowing label. */
export const DIFFICULT_NAMES = [
  '</text><script>alert("&amp;")</script>',
  "NUL\0 ESC\x1b[31m line\nbreak \ud800 \uffff \u202eoverride",
  "وزارة الداخلية والهجرة 2024",
  "国際連合教育科学文化機関世界遺産委員会第四十六回会合報告書".repeat(2),
  `${"The Very Long Name of a Regional Newspaper, ".repeat(4)}North Edition`,
  `${"The Very Long Name of a Regional Newspaper, ".repeat(4)}South Edition`,
  "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
];

/** `groups` have `value` or `period`, and optionally `documents` and `share`. Every topic gets that share. */
export function createPrevalence(groups, { names = ["Economy"], ...fields } = {}) {
  return {
    ...(groups[0].value !== undefined && { by: "party" }),
    ...(groups[0].period !== undefined && { period: "month" }),
    groups: groups.map(({ share = 0.2, documents = 20, ...group }) => ({
      ...group,
      documents,
      topics: names.map((name, topic) => ({ topic, name, share, low: share / 2, high: 1.5 * share })),
    })),
    leftOut: { wordless: 0, blank: 0 },
    ...fields,
  };
}

/** Returns a result with a term for each of `levels`, and with `curves` of a smooth trend in `date`. */
export function createEffects(levels, { names = ["Economy"], curves = [] } = {}) {
  const terms = [
    { term: "(Intercept)", covariate: "(Intercept)", kind: "intercept", comparison: "" },
    ...levels.map((level) => ({
      term: `party=${level}`,
      covariate: "party",
      kind: "categorical",
      comparison: "vs CDU",
    })),
    ...curves.slice(0, 1).map(() => ({ term: "s(date)=1", covariate: "s(date)", kind: "smooth", comparison: "" })),
  ];
  const headings = names.map((name, topic) => ({ topic, name }));
  const fit = (values, estimate) => values.map(() => estimate);
  return {
    terms,
    effects: headings.flatMap((heading) =>
      terms.map(({ term }) => ({ ...heading, term, estimate: 0.04, lower: -0.02, upper: 0.1 })),
    ),
    curves: curves.map(({ values, documents = fit(values, 10), group = [] }) => ({
      field: "date",
      group,
      values,
      documents,
      topics: headings.map((heading) => ({
        ...heading,
        estimates: fit(values, 0.2),
        lower: fit(values, 0.1),
        upper: fit(values, 0.3),
      })),
    })),
    documents: 300,
    clusters: 12,
    cluster: "day",
    leftOut: { wordless: 0, blank: 5 },
  };
}

/** Returns every element of `svg` with its name, attributes, text and parent. Throws unless it is well-formed XML. */
export function parseSvg(svg) {
  const elements = [];
  const stack = [];
  const parser = new SaxesParser({ xmlns: true });
  parser.on("opentag", ({ local, uri, attributes }) => {
    const values = Object.fromEntries(Object.values(attributes).map(({ name, value }) => [name, value]));
    elements.push({ name: local, uri, attributes: values, text: "", parent: stack.at(-1) });
    stack.push(elements.at(-1));
  });
  parser.on("text", (text) => {
    if (stack.length > 0) stack.at(-1).text += text;
  });
  parser.on("closetag", () => stack.pop());
  parser.write(svg).close();
  return {
    elements,
    texts: elements.filter(({ name }) => name === "text").map(({ text }) => text),
    caption: elements.find(({ name }) => name === "desc").text,
    /** Returns the shapes of the Observable Plot marks of one kind, such as `line`, `area` or `dot`. */
    getMarks: (kind) => elements.filter(({ parent }) => parent?.attributes["aria-label"] === kind),
  };
}

export async function drawFigure(result, options) {
  const path = createTempPath("figure.svg");
  await writeFigure(path, result, options);
  const svg = readFileSync(path, "utf8");
  return { path, svg, ...parseSvg(svg) };
}
