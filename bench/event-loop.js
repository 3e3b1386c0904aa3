// The longest time for which each call on a large index keeps the event loop from running a timer.
import { setTimeout } from "node:timers/promises";
import { loadModel } from "../lib/index.js";
import { preparePassages } from "./support/passages.js";
import { startTable } from "./support/table.js";
import { writeTempFile } from "./support/tokens.js";

function readClocks() {
  const { user, system } = process.threadCpuUsage();
  return { wallMs: performance.now(), cpuMs: (user + system) / 1000 };
}

/** Runs `work` beside a timer of 1 ms, and prints the longest interval between its ticks. */
async function probeCall(print, name, work) {
  await setTimeout(1);
  let lastTick = readClocks();
  const longest = { wallMs: 0, cpuMs: 0 };
  const timer = setInterval(() => {
    const tick = readClocks();
    for (const clock of Object.keys(tick)) longest[clock] = Math.max(longest[clock], tick[clock] - lastTick[clock]);
    lastTick = tick;
  }, 1);
  const start = performance.now();
  const result = await work();
  const duration = performance.now() - start;
  await setTimeout(2);
  clearInterval(timer);
  print(name, ...[duration, longest.wallMs, longest.cpuMs].map((milliseconds) => milliseconds.toFixed(1)));
  return result;
}

/** `DATA [DOCUMENTS]` */
export async function run([data, count = 100_000]) {
  const { model: trainedModel, passages } = await preparePassages(data, Number(count));
  const documents = passages.map((passage, views) => {
    return { ...passage, views, date: new Date(Date.UTC(2025, 0, 1, views)), title: passage.text.slice(0, 40) };
  });
  const [modelPath, indexPath] = [writeTempFile("", "model.ctm"), writeTempFile("", "index.cti")];
  await trainedModel.save(modelPath);

  console.log("Milliseconds. On a busy machine, only the CPU time of the main thread is meaningful.\n");
  const print = startTable({ call: 24, duration: 8, "longest block": 13, "its CPU time": 12 });
  const probe = (name, work) => probeCall(print, name, work);
  const query = { lang: "en", text: "golden pavilion templ" };
  const where = { views: { $gt: 1000 }, date: { $lt: "2030-01" } };

  const model = await probe("loadModel", () => loadModel(modelPath));
  await probe("first use", () => model.index(documents.slice(0, 1)));
  const index = await probe("index", () => model.index(documents));
  await probe("first query", () => index.search(query));
  await probe("query", () => index.search(query));
  await probe("first query in Japanese", () => index.search({ lang: "ja", text: "金閣寺の庭園" }));
  await probe("filter", () => index.search(query, { where }));
  await probe("repeated filter", () => index.search(query, { where }));
  await probe("filter function", () => index.search(query, { where: ({ metadata }) => metadata.views > 1000 }));
  await probe("related", () => index.related(documents[1].id, "en"));
  await probe("add one", () => index.add({ ...documents[0], id: "new" }));
  await probe("query after add", () => index.search(query, { where }));
  await probe("save", () => index.save(indexPath));
  await probe("loadIndex", () => model.loadIndex(indexPath));
  await probe("replace all", () => index.add(documents));
  const ids = await probe("ids", () => index.ids());
  await probe("remove one, and compact", () => index.remove(ids[0]));
  await probe("remove all", () => index.remove(ids));
}
