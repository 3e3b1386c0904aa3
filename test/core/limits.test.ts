// Limits on size and memory, and the page that lists them.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../lib/core/limits.js";
import { buildLanguageModel, check, demo, experiment, importMallet, readCorpus, train } from "../../lib/index.js";
import { CLI, createTempDirectory, createTempPath, NEWS_FILES, ROOT, toJsonLines } from "../support/files.ts";

const readSource = (path) => readFileSync(join(ROOT, path), "utf8");
const formatWord = (id) => `w${id}`;
/** Linked documents with 10,000 words in each language: little text, and large tables at a large K. */
const WIDE_CORPUS = ["en", "de"].flatMap((lang) =>
  Array.from({ length: 5000 }, (_, id) => ({ id, lang, tokens: [formatWord(id), formatWord(id + 5000)] })),
);

describe("docs/limits.md", () => {
  const readTableRows = (heading) => {
    const [section] = readSource("docs/limits.md").split(`## ${heading}\n`)[1].split("\n## ");
    const lines = section.split("\n").filter((line) => line.startsWith("|"));
    return lines.slice(2).map((line) => line.split(/\s*\|\s*/).slice(1, -1));
  };
  const source = readdirSync(join(ROOT, "src"), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => readSource(join("src", name)))
    .join("");

  test("lists every limit, and the code applies each", () => {
    const limits = Object.values(LIMITS).map(({ max, unit }) => [max.toLocaleString("en"), unit]);
    expect(readTableRows("Limits").sort()).toEqual(limits.sort());
    for (const name of Object.keys(LIMITS))
      expect(new RegExp(`(checkLimit|createLimitError)\\(\\s*"${name}"|LIMITS\\.${name}\\b`).test(source), name).toBe(
        true,
      );
  });

  test("lists every error code, and the code throws each", () => {
    const codes = /type ErrorCode =([^;]+);/.exec(readSource("src/core/errors.ts"))[1].match(/[A-Z_]+/g);
    expect(readTableRows("Error codes").map(([code]) => code)).toEqual(codes.sort().map((code) => `\`${code}\``));
    for (const code of codes) expect(source.includes(`"${code}"`), code).toBe(true);
  });

  test("lists every exit status", () => {
    const [body] = /function \w*ExitStatus.*?\n}/s.exec(readSource("src/cli/program.ts"));
    expect(new Set(readTableRows("Exit statuses").map(([status]) => status))).toEqual(new Set(body.match(/\b\d+\b/g)));
  });
});

describe("exceeding a limit", () => {
  /** Only a check made while reading can reject an endless input. */
  function* generateEndlessly(createItem) {
    for (let index = 0; ; index++) yield createItem(index);
  }
  const lowerLimit = (name, max) => {
    const defaultMax = LIMITS[name].max;
    LIMITS[name].max = max;
    onTestFinished(() => Object.assign(LIMITS[name], { max: defaultMax }));
  };
  const createDocument = (index) => ({ id: index, lang: "en", tokens: [formatWord(index), "and", "more"] });

  let model;
  beforeAll(async () => {
    model = await demo({ iterations: 5 });
  });

  test.each([
    ["topics", () => train(WIDE_CORPUS, { topics: 10_001 })],
    ["threads", () => train(WIDE_CORPUS, { threads: 257 })],
    ["order", () => buildLanguageModel(["a b"], { order: 7 })],
  ])("the option %s gives its range", async (name, run) => {
    await expect(run()).rejects.toThrow(`"${name}" must be a whole number from 1 to ${LIMITS[name].max}`);
  });

  const writeState = (line) =>
    join(createTempDirectory({ state: `#doc lang pos typeindex type topic\n${line}\n` }), "state");
  const values = Array.from({ length: 400 }, (_, index) => index + 1);
  const grid = {
    corpora: { news: { pairs: [["en", "de"]], training: { path: NEWS_FILES } } },
    grids: { large: { topics: values, seeds: values } },
  };
  test.each([
    ["languages", undefined, () => train(generateEndlessly((index) => ({ lang: `x${index}`, tokens: ["a"] })))],
    ["languages", undefined, () => importMallet(writeState("0 500 0 0 rain 0"), {})],
    ["topics", undefined, () => importMallet(writeState("0 0 0 0 rain 10000"), {})],
    ["runs", undefined, () => experiment(grid, { output: createTempDirectory() })],
    ["documents", 5000, () => train(generateEndlessly(createDocument))],
    ["documents", 5000, () => model.index(generateEndlessly(createDocument))],
    ["vocabulary", 5000, () => train(generateEndlessly(createDocument))],
    ["tokens", 5000, () => train(generateEndlessly(createDocument))],
    ["sentenceTokens", 5000, () => buildLanguageModel(generateEndlessly(formatWord))],
    [
      "tupleTokens",
      3,
      () =>
        train(
          WIDE_CORPUS.slice(4990, 5010).map(({ tokens, ...rest }) => ({ ...rest, tokens: [...tokens, ...tokens] })),
          { method: "lda" },
        ),
    ],
    ["storedBytes", 1000, () => model.save(createTempPath("model"))],
    ["sectionBytes", 1000, () => model.save(createTempPath("model"))],
    ["headerBytes", 1000, () => model.save(createTempPath("model"))],
  ])("too many %s are rejected with a hint", async (name, max, run) => {
    if (max) lowerLimit(name, max);
    const message = expect.stringContaining(`${LIMITS[name].unit}. ${LIMITS[name].hint}`);
    await expect(run()).rejects.toMatchObject({ code: "TOO_LARGE", message });
  });

  describe("of a container's memory", () => {
    const setAvailableMemory = (megabytes) =>
      vi.spyOn(process, "constrainedMemory").mockImplementation(() => process.memoryUsage.rss() + megabytes * 2 ** 20);
    afterEach(() => vi.restoreAllMocks());
    const matchOutOfMemory = (pattern) => ({ code: "OUT_OF_MEMORY", message: expect.stringMatching(pattern) });
    const dictionary = {
      languages: ["en", "de"],
      pairs: values.map((value) => [formatWord(value), formatWord(value)]),
    };

    test.each(["lda", "doclink", "cbilda", "softlink", "voclink", "blsa"])(
      "%s is rejected, with a K that fits",
      async (method) => {
        setAvailableMemory(200);
        const options = { method, links: "id", dictionary, learnLexicon: false, learnLinks: false, topics: 10_000 };
        const expectedError = matchOutOfMemory(
          /^Training 10000 topics needs about .* under the container's limit\. Try \{ topics: \d+ \}/,
        );
        await expect(train(WIDE_CORPUS, options)).rejects.toMatchObject(expectedError);
      },
    );

    test("the lexicon, soft links and a model's search space are each rejected before they are built", async () => {
      const [demoModel, options] = [await demo({ iterations: 1 }), { links: "id", topics: 2, iterations: 1 }];
      const longerCorpus = WIDE_CORPUS.map(({ tokens, ...rest }) => ({ ...rest, tokens: [...tokens, ...tokens] }));
      setAvailableMemory(0);
      await expect(train(longerCorpus, options)).rejects.toMatchObject(
        matchOutOfMemory(/^Learning the lexicon of en and de/),
      );
      const training = train(WIDE_CORPUS, { ...options, method: "softlink", dictionary, learnLexicon: false });
      await expect(training).rejects.toMatchObject(matchOutOfMemory(/^Finding soft links/));
      await expect(demoModel.index(await readCorpus(NEWS_FILES))).rejects.toMatchObject(
        matchOutOfMemory(/^Comparing documents/),
      );
      vi.restoreAllMocks();
      expect((await demoModel.index(await readCorpus(NEWS_FILES[0]))).size).toBe(112);
    });

    test("check reports it as a problem, and small runs skip the check", async () => {
      setAvailableMemory(200);
      const { problems } = await check(WIDE_CORPUS, {
        method: "doclink",
        links: "id",
        learnLexicon: false,
        topics: 10_000,
      });
      expect(problems).toEqual([matchOutOfMemory(/Try \{ topics: /)]);
      setAvailableMemory(0);
      await train(await readCorpus(NEWS_FILES), { iterations: 1 });
      await buildLanguageModel(await readCorpus(NEWS_FILES[0]));
    });

    const createLongDocument = (index) => ({
      id: index,
      lang: "en",
      tokens: values.map((value) => formatWord((value * index) % 9973)),
    });
    const createLabelledDocument = (index) => ({ ...createDocument(index), labels: [formatWord(index)] });
    test.each([
      ["training", () => train(generateEndlessly(createLongDocument)), /^Preparing the first [\d,]+ documents/],
      ["an index", () => model.index(generateEndlessly(createLongDocument)), /^Indexing the first [\d,]+ documents/],
      [
        "a language model",
        () => buildLanguageModel(generateEndlessly(createLongDocument)),
        /^Counting the first [\d,]+ tokens/,
      ],
      [
        "long n-grams",
        () =>
          buildLanguageModel(
            Array.from({ length: 1000 }, (_, index) => createLongDocument(index + 1)),
            { order: 6 },
          ),
        /Use \{ order: [1-5] \}, or less text/,
      ],
      [
        "a classifier",
        () => model.classifier(WIDE_CORPUS.slice(0, 2000).map(({ id }) => createLabelledDocument(id))),
        /^Learning 2,000 labels/,
      ],
    ])("%s is rejected before the work", async (_, run, pattern) => {
      setAvailableMemory(0);
      await expect(run()).rejects.toMatchObject(matchOutOfMemory(pattern));
    });
  });

  describe.runIf(process.platform === "linux")("of ulimit", () => {
    // Each malloc arena takes 64 MB of address space, and there may be several for each core.
    const env = { ...process.env, MALLOC_ARENA_MAX: "2" };
    const cwd = createTempDirectory({ "wide.jsonl": toJsonLines(WIDE_CORPUS) });

    /** Trains under a limit of `extraMegabytes` above what an empty Node process uses of `statusField`. */
    function trainUnderLimit([flag, statusField], extraMegabytes, topicCount) {
      const status = spawnSync(process.execPath, ["-p", "fs.readFileSync('/proc/self/status', 'utf8')"], { env });
      const startupKilobytes = Number(new RegExp(`${statusField}:\\s+(\\d+)`).exec(status.stdout)[1]);
      const limits = `ulimit ${flag} ${startupKilobytes + 1024 * extraMegabytes} -t 20`;
      const flags = `--method cbilda --links id --no-learn-lexicon --threads 2 --iterations 1 --topics ${topicCount}`;
      const command = `${limits}; exec "${process.execPath}" "${CLI}" train wide.jsonl -o m.ctm ${flags}`;
      return spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8" });
    }
    const LIMIT_FLAGS = [
      ["-v", "VmSize"],
      ["-d", "VmData"],
    ];

    test.each(LIMIT_FLAGS)("%s, training is rejected within a time limit, and its hint works", (...limit) => {
      const { status, stderr } = trainUnderLimit(limit, 500, 10_000);
      expect([status, stderr]).toEqual([
        2,
        expect.stringContaining(`available under ulimit ${limit[0]}. Try --topics`),
      ]);
      if (limit[0] === "-d") expect(trainUnderLimit(limit, 500, /--topics (\d+)/.exec(stderr)[1]).status).toBe(0);
    });

    // Without the start-up check, libuv aborts the process when it cannot map the stacks of its threads.
    test.each(LIMIT_FLAGS)("%s, a process that barely starts reports it, and does not die by a signal", (...limit) => {
      const { status, stderr } = trainUnderLimit(limit, 25, 2);
      expect([status, stderr]).toEqual([2, expect.stringMatching(/Starting crosstopic needs .* under ulimit/)]);
    });
  });
});
