import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { expectLimitError, readDocuments } from "../../support/reading.ts";

test("rejects truncated gzip data", async () => {
  const truncated = gzipSync("a b c").subarray(0, 14);
  await expect(readDocuments({ "en.txt.gz": truncated })).rejects.toThrow(/the gzip data is truncated/);
});

test("rejects gzip data above the compression ratio limit", async () => {
  await expectLimitError({ "en.txt.gz": gzipSync(Buffer.alloc(1 << 24, "a")) }, /times its gzipped size/);
});
