// The service of the server guide, on a loopback port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel, readCorpus, train } from "crosstopic";
import { expect, onTestFinished, test, vi } from "vitest";
import { ArticleTable } from "../../examples/server/articles.js";
import { Catalog } from "../../examples/server/catalog.js";
import { createCatalogServer } from "../../examples/server/routes.js";
import { createTempDirectory, createTempPath, ROOT } from "../support/files.ts";

const SOURCE_DIRECTORY = join(ROOT, "examples/server");
const INPUTS = ["en", "de"].map((lang) => join(ROOT, `examples/news/${lang}.jsonl`));
const stories = await Array.fromAsync(await readCorpus(INPUTS));
const model = await train(stories, { topics: 7, iterations: 30 });

async function startService() {
  const articles = new ArticleTable(":memory:");
  for (const story of stories) articles.put(story);
  const catalog = new Catalog(articles, model, await model.index(articles));
  const server = createCatalogServer(catalog).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const sendRequest = async (method, path, body?, signal?) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, { method, body, signal });
    return { status: response.status, ...JSON.parse((await response.text()) || "{}") };
  };
  return { articles, catalog, sendRequest };
}

const listIds = ({ matches }) => matches.map(({ id }) => id);

test("the guide shows every source file", () => {
  const guide = readFileSync(join(ROOT, "docs/guides/server.md"), "utf8");
  for (const name of readdirSync(SOURCE_DIRECTORY)) {
    expect(guide).toContain(readFileSync(join(SOURCE_DIRECTORY, name), "utf8"));
  }
});

test("main.js imports, trains and serves", async () => {
  const options = { cwd: createTempDirectory(), env: { ...process.env, PORT: "0" } };
  const child = spawn(process.execPath, [join(SOURCE_DIRECTORY, "main.js"), ...INPUTS], options);
  onTestFinished(() => void child.kill());
  const [origin] = /http:\S+/.exec(String(await once(child.stdout, "data")));
  const { matches } = await (await fetch(`${origin}/search?q=storm+scotl`)).json();
  expect(matches[0].id).toBe("story-001");
});

test("pages hold each story once, and filters apply", async () => {
  const { sendRequest } = await startService();
  const path = "/search?lang=en&q=storm+rain+bank+hospital";
  const firstPage = await sendRequest("GET", path);
  const pageNumbers = Array.from({ length: Math.ceil(firstPage.total / 10) }, (_, index) => index + 1);
  const pages = await Promise.all(pageNumbers.map((page) => sendRequest("GET", `${path}&page=${page}`)));
  const matches = pages.flatMap((page) => page.matches);
  expect(pages.length).toBeGreaterThan(1);
  expect([matches.length, new Set(listIds({ matches })).size]).toEqual([firstPage.total, firstPage.total]);

  const isSelected = ({ metadata: { outlet, date } }) => outlet === "Harbour Post" && date < "2025-07";
  const filtered = await sendRequest("GET", `${path}&outlet=Harbour+Post&from=2025-01-01&to=2025-06`);
  expect(filtered.total).toBeGreaterThan(0);
  expect(listIds(filtered)).toEqual(listIds({ matches: matches.filter(isSelected).slice(0, 10) }));
});

test("an article can be added, related and deleted", async () => {
  const { sendRequest } = await startService();
  const body = JSON.stringify({ text: "Ein Sturm bringt Regen nach Quedlinburg." });
  expect(await sendRequest("PUT", "/articles/DE/a%2F1", body)).toEqual({ status: 204 });
  expect(listIds(await sendRequest("GET", "/search?q=Quedlinburg"))).toEqual(["a/1"]);
  expect((await sendRequest("GET", "/articles/de/a%2F1/related?languages=en")).matches[0].labels).toContain("weather");
  expect(await sendRequest("DELETE", "/articles/de/a%2F1")).toEqual({ status: 204 });
  expect(await sendRequest("GET", "/articles/de/a%2F1/related")).toMatchObject({ status: 404, code: "UNKNOWN_ID" });
});

test("errors have their status", async () => {
  const { sendRequest } = await startService();
  for (const [status, ...request] of [
    [400, "GET", "/search?q=storm&page=0"],
    [400, "GET", "/search?q=storm&from=yesterday"],
    [400, "GET", "/articles/en/%/related"],
    [400, "PUT", "/articles/en/a", "{"],
    [400, "PUT", "/articles/en/a", "{}"],
    [404, "DELETE", "/articles/en/a"],
    [404, "GET", "/"],
    [422, "GET", "/search?q=orage&lang=fr"],
  ]) {
    expect(await sendRequest(...request), request.join(" ")).toMatchObject({ status });
  }
});

test("a client that disconnects aborts its search", async () => {
  const { catalog, sendRequest } = await startService();
  const client = new AbortController();
  const search = catalog.index.search.bind(catalog.index);
  const spy = vi.spyOn(catalog.index, "search").mockImplementation(async (query, options) => {
    client.abort();
    await once(options.signal, "abort");
    return search(query, options);
  });
  await expect(sendRequest("GET", "/search?q=storm", undefined, client.signal)).rejects.toThrow();
  await expect(spy.mock.results[0].value).rejects.toMatchObject({ code: "ABORTED" });
});

test("a retrain loses no update that is made meanwhile", async () => {
  const { articles, catalog } = await startService();
  const [oldIndex, modelPath] = [catalog.index, createTempPath("articles.ctm")];
  const expectedIds = new Set(oldIndex.ids("en"));
  const retrain = catalog.retrain(modelPath, { threads: 1 });
  // The updates continue through every phase, until one has followed the swap.
  for (let step = 0, isSwapped = false; !isSwapped; step++) {
    isSwapped = catalog.index !== oldIndex;
    const [oldestId] = expectedIds;
    const article = { id: `new-${step}`, lang: "en", text: `Storm number ${step}` };
    expectedIds.add(article.id).delete(oldestId);
    const replacement = { ...stories.at(-1), revision: step };
    await Promise.race([
      Promise.all([catalog.put(article), catalog.delete(oldestId, "en"), catalog.put(replacement)]),
      retrain.then(() => new Promise(() => {})),
    ]);
    expect(catalog.index.get(replacement.id, "de").metadata.revision).toBe(step);
    expect(new Set(catalog.index.ids("en"))).toEqual(expectedIds);
  }
  await retrain;
  expect(catalog.index.size).toBe([...articles].length);
  expect((await loadModel(modelPath)).summary.warmStart).toBeDefined();
});

test("a failed retrain leaves the old index in use", async () => {
  const { catalog } = await startService();
  const { index } = catalog;
  const retrain = catalog.retrain(createTempPath("articles.ctm"), { signal: AbortSignal.abort() });
  await expect(retrain).rejects.toMatchObject({ code: "ABORTED" });
  expect(catalog.index).toBe(index);
});
