import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import seedrandom from "seedrandom";
import { expect, test, vi } from "vitest";
import { createTempDirectory } from "../support/files.js";
import {
  computeExpectedVectors,
  embedWords,
  listMatches,
  MODEL_FILES,
  useHubFixture,
  WORDS,
} from "../support/hub-fixture.js";

const fixture = useHubFixture();
const EXPECTED = await computeExpectedVectors();

const getDatabasePath = () => join(fixture.directory, listMatches(fixture.directory, "crosstopic/word-vectors/*")[0]);

function generateWords(count: number): string[] {
  const random = seedrandom("1");
  return Array.from({ length: count }, (_, index) => `${"abc".slice(Math.floor(4 * random()))}${index.toString(36)}`);
}

/** Returns the vectors of `words`, and the number of them that were not cached. */
async function embedAndCount(words = WORDS) {
  let computedCount = 0;
  const onProgress = ({ phase, done }) => {
    if (phase === "embed") computedCount = done;
  };
  return { values: await embedWords({ onProgress }, words), computedCount };
}

test("an aborted run keeps its chunks, and cached and computed vectors equal those of one batch", async () => {
  const words = [...generateWords(1200), "house", "house"];
  const controller = new AbortController();
  // The interval between reports is exceeded at each reading of the clock.
  let nowMs = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (nowMs += 1000));
  const onProgress = ({ phase, done }) => phase === "embed" && done > 0 && controller.abort();
  await expect(embedWords({ signal: controller.signal, onProgress }, words)).rejects.toMatchObject({ code: "ABORTED" });
  vi.restoreAllMocks();
  const { values, computedCount } = await embedAndCount(words);
  expect(computedCount).toBe(new Set(words).size - 1000);
  expect(
    Buffer.from(values.buffer).equals(Buffer.from((await computeExpectedVectors(MODEL_FILES, words)).buffer)),
  ).toBe(true);
});

test("with every word cached, neither the weights nor the tokenizer are needed", async () => {
  await embedWords();
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  for (const file of listMatches(fixture.modelCache, "snapshots/**/{model.safetensors,tokenizer.json}")) {
    rmSync(join(fixture.modelCache, file));
  }
  expect(await embedWords()).toEqual(EXPECTED);
  await expect(embedWords({}, ["new"])).rejects.toMatchObject({ code: "CANNOT_DOWNLOAD" });
});

test("only its owner can read the cache, which holds no word as text", async () => {
  await embedWords();
  const path = getDatabasePath();
  const modes = [path, dirname(path), dirname(dirname(path))].map((entry) => statSync(entry).mode & 0o777);
  expect(modes).toEqual([0o600, 0o700, 0o700]);
  for (const encoding of ["utf8", "utf16le"] as const) {
    expect(WORDS.filter((word) => readFileSync(path).includes(word, 0, encoding))).toEqual([]);
  }
});

test("a cache that cannot be written is ignored", async () => {
  vi.stubEnv("CROSSTOPIC_CACHE", join(createTempDirectory({ file: "" }), "file/cache"));
  expect(await embedAndCount()).toEqual({ values: EXPECTED, computedCount: WORDS.length });
});

test.each([
  ["is not a database", (bytes: Buffer) => bytes.fill(1), WORDS.length],
  ["is truncated", (bytes: Buffer) => bytes.subarray(0, bytes.length / 2), WORDS.length],
  [
    "has a changed vector",
    (bytes: Buffer) => {
      bytes[bytes.indexOf(Buffer.from(EXPECTED.slice(0, 4).buffer))] ^= 1;
      return bytes;
    },
    1,
  ],
])("a cache that %s is repaired", async (_, corrupt, computedCount) => {
  await embedWords();
  writeFileSync(getDatabasePath(), corrupt(readFileSync(getDatabasePath())));
  expect(await embedAndCount()).toEqual({ values: EXPECTED, computedCount });
  expect(await embedAndCount()).toEqual({ values: EXPECTED, computedCount: 0 });
});

test("random corruption never changes a vector", async () => {
  const words = generateWords(100);
  const expected = Buffer.from((await embedWords({}, words)).buffer);
  const [path, random] = [getDatabasePath(), seedrandom("2")];
  const original = readFileSync(path);
  for (let trial = 0; trial < 10; trial++) {
    const bytes = Buffer.from(original);
    for (let count = 0; count < 2 ** trial; count++) bytes[Math.floor(random() * bytes.length)] = 256 * random();
    writeFileSync(path, bytes);
    expect(Buffer.from((await embedWords({}, words)).buffer).equals(expected)).toBe(true);
  }
});
