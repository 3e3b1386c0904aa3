import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

/** An SVG of our speedup over one peer by the number of topics: a line for each corpus, a panel for each thread count. */
export function renderSpeedupChart(speedups) {
  const topics = [...new Set(speedups.map((result) => result.topics))];
  const channels = { x: "topics", y: "speedup", fx: "threads" };
  const chart = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: 820,
    height: 320,
    marginRight: 70,
    marginTop: 45,
    marginBottom: 40,
    style: { background: "white", color: "#222", fontSize: "12px" },
    x: { type: "log", label: "Topics", ticks: topics, tickFormat: String },
    y: {
      zero: true,
      nice: true,
      grid: true,
      label: `Times as fast as ${speedups[0].peer}`,
      tickFormat: (speedup) => `${speedup}x`,
    },
    fx: { label: null, padding: 0.2, tickFormat: (threads) => (threads === 1 ? "1 thread" : `${threads} threads`) },
    marks: [
      Plot.ruleY([1], { strokeDasharray: "4" }),
      Plot.line(speedups, { ...channels, stroke: "corpus", marker: "dot" }),
      Plot.text(
        speedups.filter(({ threads }) => threads === speedups.at(-1).threads),
        Plot.selectLast({ ...channels, z: "corpus", fill: "corpus", text: "corpus", textAnchor: "start", dx: 6 }),
      ),
    ],
  });
  chart.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${chart.outerHTML}\n`;
}
