// A small part of the benchmark of scale, under a heap that could not hold the rows.
import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetMetadata } from "hyparquet";
import { beforeAll, expect, test } from "vitest";
import { writeGenerated } from "../../bench/support/large-corpora.js";
import { createTempDirectory, runCli } from "../support/files.ts";

const DOCUMENT_COUNT = 9000;
const directory = createTempDirectory();
const [model, output] = [join(directory, "model.ctm"), join(directory, "output")];
let inputs;

function runWithSmallHeap(...args) {
  const { status, stderr } = runCli(args, { env: { NODE_OPTIONS: "--max-old-space-size=56" } });
  expect(status, stderr).toBe(0);
}

async function countLines(path) {
  let count = 0;
  for await (const text of createReadStream(path, "latin1")) count += text.split("\n").length - 1;
  return count;
}

beforeAll(async () => {
  inputs = await writeGenerated(directory, { pairs: DOCUMENT_COUNT / 2, length: 8 });
  runWithSmallHeap("train", ...inputs, "-o", model, "--topics", "200", "--iterations", "2");
});

test.each([
  ["csv", 1],
  ["jsonl", 0],
  ["mallet-doc-topics", 1],
])("every document is exported as %s", async (format, headerCount) => {
  runWithSmallHeap("export", model, ...inputs, "--format", format, "-o", output);
  expect(await countLines(output)).toBe(DOCUMENT_COUNT + headerCount);
});

test("every document is inferred into Parquet", () => {
  runWithSmallHeap("infer", model, ...inputs, "-o", `${output}.parquet`);
  expect(parquetMetadata(new Uint8Array(readFileSync(`${output}.parquet`)).buffer).num_rows).toBe(
    BigInt(DOCUMENT_COUNT),
  );
});
