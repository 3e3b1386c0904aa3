import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { demo, loadModel, readCorpus, train } from "../../lib/index.js";
import { generateCorpus } from "../support/corpora.ts";
import { createTempDirectory, createTempPath, NEWS_FILES, runCli, toJsonLines } from "../support/files.ts";
import { packContainer, RELEASES, unpackContainer } from "../support/stored.ts";

function loadFromBytes(bytes) {
  const path = createTempPath("model.ctm");
  writeFileSync(path, bytes);
  return loadModel(path);
}

async function saveToBytes(model) {
  const path = createTempPath("model.ctm");
  await model.save(path);
  return readFileSync(path);
}

function trainWithCli(documents, flags, env = {}) {
  const cwd = createTempDirectory({ "corpus.jsonl": toJsonLines(documents) });
  expect(runCli(["train", "corpus.jsonl", "-o", "m.ctm", ...flags], { cwd, env }).status).toBe(0);
  return readFileSync(join(cwd, "m.ctm"));
}

let model;
let bytes;
beforeAll(async () => {
  model = await demo();
  bytes = await saveToBytes(model);
});

test("a loaded model gives the same results as the one that was saved", async () => {
  const documents = await Array.fromAsync(await readCorpus(NEWS_FILES));
  const loaded = await loadFromBytes(bytes);
  expect(loaded.summary).toEqual(model.summary);
  expect(loaded.topics()).toEqual(model.topics());
  expect(await loaded.infer(documents)).toEqual(await model.infer(documents));
});

/** Returns offsets throughout the header of a container, and the first, middle and last offset of each section. */
function sampleOffsets(container) {
  const dataStart = 8 + Number(container.readBigUInt64LE());
  const { __metadata__, ...sections } = JSON.parse(container.toString("utf8", 8, dataStart));
  const sectionOffsets = Object.values(sections).flatMap(({ data_offsets: [start, end] }) =>
    start < end ? [start, Math.floor((start + end) / 2), end - 1].map((offset) => dataStart + offset) : [],
  );
  return [...Array.from({ length: dataStart / 61 }, (_, index) => 61 * index), ...sectionOffsets];
}

test("a file that is truncated or corrupted in its header or in any section is rejected", async () => {
  for (const offset of sampleOffsets(bytes)) {
    await expect(loadFromBytes(bytes.subarray(0, offset))).rejects.toMatchObject({ code: "DAMAGED_FILE" });
    const corrupted = Buffer.from(bytes);
    corrupted[offset] ^= 0x41;
    // The lexicon is validated on first use, and saving uses all of it.
    const resaved = loadFromBytes(corrupted).then(saveToBytes);
    await expect(resaved, `byte ${offset}`).rejects.toMatchObject({ code: "DAMAGED_FILE" });
  }
});

test("a file with a newer format version is reported as such", async () => {
  const newer = Buffer.from(bytes.toString("latin1").replace(/"version":"\d"/, '"version":"9"'), "latin1");
  await expect(loadFromBytes(newer)).rejects.toMatchObject({ code: "NEWER_FILE" });
});

test("unknown fields in the manifest are accepted", async () => {
  const file = unpackContainer(bytes);
  const { manifest } = file.sections;
  const { summary, inference, alignment, languages } = manifest;
  for (const object of [manifest, summary, inference, alignment, languages[0], languages[0].rules])
    object.unknownField = 1;
  expect((await loadFromBytes(packContainer(file))).topics()).toEqual(model.topics());
});

describe.each(RELEASES)("a file of release $release", ({ path }) => {
  test.each(["model", "blsa-model"])("has the same sections after the %s is loaded and saved", async (name) => {
    const { sections } = unpackContainer(await saveToBytes(await loadModel(path(name))));
    const expected = unpackContainer(readFileSync(path(name))).sections;
    // Version 2 stores the threshold that version 1 implied.
    for (const scores of Object.values(expected.manifest.alignment.scores)) scores.threshold ??= 0.6;
    expect(sections).toEqual(expected);
  });
});

test("the CLI and the library write the same bytes", async () => {
  const documents = generateCorpus();
  const libraryBytes = await saveToBytes(await train(documents, { iterations: 5 }));
  expect(trainWithCli(documents, ["--iterations", "5"]).equals(libraryBytes)).toBe(true);
});

test.each(["dense", "sparse"])("the %s kernel writes the same bytes at any thread count and SIMD level", (kernel) => {
  const documents = generateCorpus({ tuples: 300 });
  const flags = ["--kernel", kernel, "--partitions", "4", "--iterations", "70"];
  const trainWith = (threads, simd, seed = "1") =>
    trainWithCli(documents, [...flags, "--threads", threads, "--seed", seed], { CROSSTOPIC_SIMD: simd });
  const expected = trainWith("1", "portable");
  expect(trainWith("2", "avx2").equals(expected)).toBe(true);
  expect(trainWith("7", "").equals(expected)).toBe(true);
  expect(trainWith("1", "portable", "2").equals(expected)).toBe(false);
});
