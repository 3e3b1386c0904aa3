// One process, many callers: concurrent calls, worker threads, constant memory, and requests during training.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";
import { beforeAll, describe, expect, test } from "vitest";
import { createRequests } from "../../bench/support/requests.js";
import { readCorpus, train } from "../../lib/index.js";
import { createTempPath, NEWS_FILES, ROOT } from "../support/files.ts";

const MODEL = createTempPath("news.ctm");
let documents, model;

beforeAll(async () => {
  documents = await Array.fromAsync(await readCorpus(NEWS_FILES.slice(0, 2)));
  model = await train(documents, { topics: 7, iterations: 50 });
  await model.save(MODEL);
});

/** Writes a module that loads the library, `model` and `documents`, and then runs `code`. Returns its path. */
function writeScript(code) {
  const toUrl = (path) => JSON.stringify(pathToFileURL(join(ROOT, path)));
  const path = createTempPath("script.mjs");
  const preamble = `
    import { parentPort } from "node:worker_threads";
    import { setImmediate } from "node:timers/promises";
    import { buildLanguageModel, loadModel, readCorpus, train } from ${toUrl("lib/index.js")};
    import { loadBinding } from ${toUrl("lib/core/binding.js")};
    import { createRequests, sendRequests } from ${toUrl("bench/support/requests.js")};
    const model = await loadModel(${JSON.stringify(MODEL)});
    const documents = [];
    for await (const document of await readCorpus(${JSON.stringify(NEWS_FILES.slice(0, 2))})) documents.push(document);`;
  writeFileSync(path, preamble + code);
  return path;
}

async function runScript(code, { flags = [], env = {} } = {}) {
  const options = { env: { ...process.env, ...env }, timeout: 100_000 };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [...flags, writeScript(code)], options);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

/** Defines `startLoad`, which keeps every kind of call pending, and calls `onReady` once training has started. */
const LOAD_SOURCE = `
  const startLoad = async (onReady) => {
    for (const request of Object.values(await createRequests(model, documents))) sendRequests(request, 0, Infinity);
    train(documents, { topics: 7, iterations: 1e6, onProgress: ({ phase, done }) => phase === "train" && done && onReady() });
  };`;

test("hundreds of concurrent calls give the answers that they give one at a time", async () => {
  const createCalls = async () => {
    const { replace, ...requests } = await createRequests(model.named({}), documents);
    return Array.from({ length: 60 }).flatMap((_, number) =>
      Object.values(requests).map((request) => () => request(number)),
    );
  };
  const concurrentResults = await Promise.all((await createCalls()).map((call) => call()));
  const serialResults = [];
  for (const call of await createCalls()) serialResults.push(await call());
  expect(concurrentResults).toHaveLength(360);
  expect(concurrentResults).toEqual(serialResults);
});

test("searches see each concurrent change whole or not at all", async () => {
  const index = await model.index();
  const pairs = documents.slice(0, 100).map((first, position) => [first, { ...first, id: `copy ${position}` }]);
  const query = { lang: "en", text: documents.map(({ text }) => text.slice(0, 60)).join(" ") };
  const matchCounts = [];
  const recordMatchCount = async () =>
    matchCounts.push((await index.search(query, { top: 1000, languages: ["en"] })).matches.length);
  await Promise.all(
    pairs.flatMap((pair) => [index.add(pair).then(recordMatchCount), recordMatchCount(), index.remove("none")]),
  );
  expect(matchCounts.filter((matches) => matches % 2 === 1)).toEqual([]);
  expect([index.size, Math.max(...matchCounts)]).toEqual([200, 200]);
});

test("concurrent trainings give the models that they give alone", async () => {
  const trainTopics = async (seed) => (await train(documents, { topics: 5, iterations: 10, seed })).topics();
  expect(await Promise.all([trainTopics(1), trainTopics(2), trainTopics(1)])).toEqual([
    await trainTopics(1),
    await trainTopics(2),
    await trainTopics(1),
  ]);
});

test("worker threads give the main thread's answers", async () => {
  const path = writeScript(`
    const trained = await train(documents, { topics: 7, iterations: 50 });
    parentPort.postMessage([await model.infer(documents), trained.topics()]);`);
  const messages = await Promise.all([1, 2].map(() => once(new Worker(path), "message")));
  for (const [message] of messages) expect(message).toEqual([await model.infer(documents), model.topics()]);
});

test("a worker can be terminated in the middle of its calls, even if no other thread has the core loaded", async () => {
  const workerPath = writeScript(`${LOAD_SOURCE} startLoad(() => parentPort.postMessage("busy"));`);
  const code = `
    const { Worker } = await import("node:worker_threads");
    for (let round = 0; round < 2; round++) {
      const worker = new Worker(${JSON.stringify(workerPath)});
      await new Promise((resolve) => worker.once("message", resolve));
      await worker.terminate();
    }
    console.log(JSON.stringify(await model.infer(documents[0])));`;
  expect(await runScript(code)).toEqual(await model.infer(documents[0]));
});

test("the process can exit in the middle of its calls", async () => {
  expect(await runScript(`${LOAD_SOURCE} startLoad(() => process.stdout.write("true", () => process.exit(0)));`)).toBe(
    true,
  );
});

test("files, timers and small calls proceed while training uses all its threads", async () => {
  // This counts the rounds of all three that finish within one slice of sampling. If they queued behind it, one would.
  const code = `
    const { readFile } = await import("node:fs/promises");
    const controller = new AbortController();
    let [rounds, slices] = [0, 0];
    const onProgress = ({ phase }) => {
      rounds = 0;
      if (phase === "train" && ++slices === 200) controller.abort();
    };
    const options = { topics: 7, iterations: 1e6, learnPriors: false, threads: 1, onProgress, signal: controller.signal };
    const training = train(documents, options).catch(({ code }) => code);
    while (!controller.signal.aborted) {
      await Promise.all([readFile(process.argv[1]), model.infer(documents[0], { threads: 1 }), setImmediate()]);
      if (slices > 1 && ++rounds === 10) controller.abort();
    }
    console.log(JSON.stringify([rounds, await training]));`;
  expect(await runScript(code, { env: { UV_THREADPOOL_SIZE: "1" } })).toEqual([10, "ABORTED"]);
});

/** Defines `listThreadIds`, which returns the threads that were started after it was defined. It needs Linux. */
const THREAD_LIST_SOURCE = `
  const { readdirSync } = await import("node:fs");
  const { setTimeout } = await import("node:timers/promises");
  const initialThreadIds = new Set(readdirSync("/proc/self/task"));
  const listThreadIds = () => readdirSync("/proc/self/task").filter((id) => !initialThreadIds.has(id));`;

describe.runIf(process.platform === "linux")("native threads", () => {
  test.each([
    ["serial", "for (const threads of threadCounts) await infer(threads);"],
    ["concurrent", "await Promise.all(threadCounts.map(infer));"],
  ])("stay bounded after %s calls with many thread counts", async (_, calls) => {
    // The bound is that of the request pools and the main pools, each with 1, 19 and 20 threads.
    const maxThreadCount = 2 * (1 + 19 + 20);
    const code = `${THREAD_LIST_SOURCE}
      const threadCounts = Array.from({ length: 20 }, (_, index) => index + 1);
      const infer = (threads) => Promise.all([model.infer(documents[0], { threads }), model.infer(documents, { threads })]);
      ${calls}
      // The threads of an evicted pool exit asynchronously.
      for (let attempt = 0; attempt < 100 && listThreadIds().length > ${maxThreadCount}; attempt++) await setTimeout(50);
      console.log(listThreadIds().length);`;
    expect(await runScript(code)).toBeLessThanOrEqual(maxThreadCount);
  });

  test("are reused by calls that alternate between two thread counts", async () => {
    const code = `${THREAD_LIST_SOURCE}
      const snapshots = [];
      for (let round = 0; round < 5; round++) {
        for (const threads of [3, 5]) await model.infer(documents[0], { threads });
        snapshots.push(listThreadIds());
      }
      console.log(JSON.stringify(snapshots));`;
    const snapshots = await runScript(code);
    expect(snapshots[0].length).toBeGreaterThanOrEqual(3 + 5);
    expect(snapshots.at(-1)).toEqual(snapshots[0]);
  });

  test("follow the threads option of loadIndex, also in a later save", async () => {
    const path = createTempPath("news.cti");
    await (await model.index(documents)).save(path);
    const countThreads = (threads) =>
      runScript(`${THREAD_LIST_SOURCE}
        const index = await model.loadIndex(${JSON.stringify(path)}, { threads: ${threads} });
        await index.save(${JSON.stringify(createTempPath("copy.cti"))});
        console.log(listThreadIds().length);`);
    // The request pool loads the vocabularies, and the main pool the documents. Each has `threads` threads.
    expect(await Promise.all([1, 5].map(countThreads))).toEqual([2, 10]);
  });

  test("are one for requests and one for other work, if every call has threads: 1", async () => {
    const code = `${THREAD_LIST_SOURCE}
      const { writeFileSync } = await import("node:fs");
      const { evaluate, importMallet } = await import(${JSON.stringify(pathToFileURL(join(ROOT, "lib/index.js")))});
      const [options, path] = [{ threads: 1 }, ${JSON.stringify(createTempPath("output"))}];
      const index = await model.index(documents, options);
      for (let round = 0; round < 6; round++) await index.add(documents, options);
      await index.search(documents, options);
      await index.related(documents[0].id, "en", options);
      await index.remove(documents[0].id);
      await index.save(path + ".cti");
      await model.lexicon({ from: "en", to: "de", words: "bank", ...options });
      await model.infer([...documents, { lang: "en", text: documents.at(-1).text }], options).catch(() => {});
      await model.pair(documents, options);
      await (await model.classifier(documents, options)).classify(documents, options);
      await model.prevalence(documents, options);
      await model.export(path + ".csv", { documents, ...options });
      await model.report(path + ".html", { documents, ...options });
      await evaluate(model, { reference: documents, ...options });
      await train(documents, { topics: 3, iterations: 2, ...options });
      writeFileSync(path, "#doc lang pos typeindex type topic\\n0 0 0 0 rain 1\\n");
      await importMallet(path, { languages: ["en"], ...options });
      const lm = await buildLanguageModel(documents.filter(({ lang }) => lang === "en"), { order: 2, ...options });
      const adapted = await lm.adapt(model, documents.at(-1), { to: "en", allowMismatch: true, ...options });
      await adapted.score(["the bank"], options);
      console.log(listThreadIds().length);`;
    expect(await runScript(code)).toBe(2);
  });
});

test("requests with unseen words retain no memory", async () => {
  const code = `
    const requests = await createRequests(model, documents);
    const measureRetainedBytes = async (first, end) => {
      for (const kind of ["infer", "search", "classify", "score"]) await sendRequests(requests[kind], first, end);
      for (let round = 0; round < 3; round++) {
        gc();
        await setImmediate();
        await requests.search(0);
      }
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external + loadBinding().countNativeBytes();
    };
    const before = await measureRetainedBytes(0, 400);
    console.log((await measureRetainedBytes(400, 1400)) - before);`;
  // Retaining each request's eight new words would take more than 200 bytes. JIT code would add noise.
  expect((await runScript(code, { flags: ["--expose-gc", "--jitless"] })) / 4000).toBeLessThan(100);
});

test("native memory is reported to the garbage collector, which frees it", async () => {
  const code = `
    const words = Array.from({ length: 100_000 }, (_, number) => "w" + number);
    const lm = await buildLanguageModel([{ lang: "en", tokens: words }], { order: 2 });
    const [initialRss, adapt] = [process.memoryUsage.rss(), () => lm.adapt(model, documents.at(-1), { to: "en", allowMismatch: true })];
    const views = [await adapt()];
    const before = loadBinding().countNativeBytes();
    while (views.length <= 10) views.push(await adapt());
    const bytesPerView = (loadBinding().countNativeBytes() - before) / 10;
    let peakGrowth = 0;
    for (let allocated = 0; bytesPerView > 1e5 && allocated < 400e6; allocated += bytesPerView) {
      await adapt();
      peakGrowth = Math.max(peakGrowth, process.memoryUsage.rss() - initialRss);
    }
    console.log(JSON.stringify({ bytesPerView, peakGrowth }));`;
  const { bytesPerView, peakGrowth } = await runScript(code);
  expect(bytesPerView).toBeGreaterThan(1e5);
  expect(peakGrowth).toBeLessThan(200e6);
});
