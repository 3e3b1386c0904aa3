import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { train } from "../../../lib/index.js";
import { EN_DE_DICTIONARY, selectLinkedArticles } from "../../support/example-news.ts";
import { createTempPath } from "../../support/files.ts";

/** Moves the clock forward by an hour, which makes a checkpoint due however long the last one took to save. */
function advanceClock() {
  const getTime = performance.now.bind(performance);
  const spy = vi.spyOn(performance, "now").mockImplementation(() => getTime() + 3_600_000);
  onTestFinished(() => spy.mockRestore());
}

test.each(["native", "reference"])("an aborted run of the %s engine resumes to the same bytes", async (engine) => {
  const checkpoint = createTempPath("run.checkpoint");
  const documents = selectLinkedArticles("en", "de").slice(0, 170);
  const options = {
    engine,
    method: "cbilda+softlink+voclink",
    dictionary: EN_DE_DICTIONARY,
    topics: 5,
    iterations: 90,
  };
  const trainToBytes = async (extraOptions) => {
    const path = createTempPath("m.ctm");
    await (await train(documents, { ...options, ...extraOptions })).save(path);
    return readFileSync(path);
  };

  const controller = new AbortController();
  let hasAdvanced = false;
  // A checkpoint is saved at a sweep when only some of the samples have been collected.
  const onProgress = ({ phase, done }) => {
    if (phase !== "train" || done < 70) return;
    if (hasAdvanced && done > 74) controller.abort();
    if (!hasAdvanced) advanceClock();
    hasAdvanced = true;
  };
  await expect(trainToBytes({ checkpoint, onProgress, signal: controller.signal })).rejects.toMatchObject({
    code: "ABORTED",
  });
  await expect(trainToBytes({ checkpoint, seed: 2 })).rejects.toThrow(/other options \("seed"\)/);
  await expect(train(documents.slice(1), { ...options, checkpoint })).rejects.toThrow(/other input/);

  const notices = [];
  const resumedBytes = await trainToBytes({ checkpoint, onNotice: (notice) => notices.push(notice) });
  expect(resumedBytes.equals(await trainToBytes({}))).toBe(true);
  expect(notices).toEqual([expect.stringMatching(/^Resuming after sweep 7\d.$/)]);
});

describe.each(["native", "reference"])("with the %s engine", (engine) => {
  const documents = selectLinkedArticles("en", "de").slice(0, 170);
  const options = {
    engine,
    method: "doclink+voclink",
    dictionary: EN_DE_DICTIONARY,
    topics: 4,
    iterations: 12,
    analyze: true,
  };
  const trainToBytes = async (input, extraOptions) => {
    const [path, notices] = [createTempPath("m.ctm"), []];
    await (await train(input, { ...options, ...extraOptions, onNotice: (notice) => notices.push(notice) })).save(path);
    return { bytes: readFileSync(path), resumeNotice: notices.find((notice) => notice.startsWith("Resuming")) };
  };
  /** Makes a checkpoint due before each sweep. */
  const createSavingOptions = () => {
    let time = performance.now();
    const spy = vi.spyOn(performance, "now").mockImplementation(() => time);
    onTestFinished(() => spy.mockRestore());
    const onProgress = () => {
      time += 3_600_000;
    };
    return { checkpoint: createTempPath("run.checkpoint"), onProgress };
  };

  test.each([
    ["other input", documents.slice(2), {}],
    ["more sweeps", documents, { iterations: 15 }],
    ["fewer sweeps and topics", documents, { iterations: 5, topics: 3 }],
  ])("a run with %s replaces the checkpoint of a finished run", async (_, input, overrides) => {
    const { checkpoint, onProgress } = createSavingOptions();
    await trainToBytes(documents, { checkpoint, onProgress });
    const { bytes, resumeNotice } = await trainToBytes(input, { ...overrides, checkpoint });
    expect(resumeNotice).toBeUndefined();
    expect(bytes.equals((await trainToBytes(input, overrides)).bytes)).toBe(true);
    expect((await trainToBytes(input, { ...overrides, checkpoint })).resumeNotice).toBeDefined();
  });

  test("a finished run whose model was not saved resumes from its last sweep", async () => {
    const checkpoint = createTempPath("run.checkpoint");
    await train(documents, { ...options, checkpoint });
    const { bytes, resumeNotice } = await trainToBytes(documents, { checkpoint });
    expect(resumeNotice).toBe("Resuming after sweep 12.");
    expect(bytes.equals((await trainToBytes(documents, {})).bytes)).toBe(true);
  });

  test("the checkpoint of a run that fails after its last sweep is not replaced", async () => {
    const { checkpoint, onProgress: advanceTime } = createSavingOptions();
    const onProgress = ({ phase, done }) => {
      advanceTime();
      if (phase === "train" && done === options.iterations) throw new Error("Interrupted.");
    };
    await expect(trainToBytes(documents, { checkpoint, onProgress })).rejects.toThrow("Interrupted.");
    const checkpointBytes = readFileSync(checkpoint);
    // The stored sweep count is compared with the stored `iterations`, not with that of the new run.
    await expect(trainToBytes(documents, { checkpoint, iterations: 11 })).rejects.toMatchObject({ code: "OTHER_RUN" });
    expect(readFileSync(checkpoint).equals(checkpointBytes)).toBe(true);
  });
});
