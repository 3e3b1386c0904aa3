import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

// Each run has an empty cache of word vectors: those of an earlier build would hide a change in the encoder.
const cacheDirectory = mkdtempSync(join(tmpdir(), "crosstopic-cache-"));
process.on("exit", () => rmSync(cacheDirectory, { recursive: true, force: true }));

/**
 * Fails the run if a test was skipped, so that a missing tool cannot hide a check. The corpora are not part of the
 * repository, so tests tagged `corpora` may be skipped if `CROSSTOPIC_DATA` is not set.
 */
const failOnSkippedTests = {
  onTestCaseResult(test) {
    if (test.result().state !== "skipped") return;
    if (test.tags.includes("corpora") && !process.env.CROSSTOPIC_DATA) return;
    console.error(`A test was skipped in CI: ${test.fullName}`);
    process.exitCode = 1;
  },
};

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    tags: [
      { name: "corpora", description: "Reads CROSSTOPIC_DATA", skip: !process.env.CROSSTOPIC_DATA },
      {
        name: "pretrained",
        description: "Downloads MiniLM, or runs sentence-transformers in the Python that ENCODER_PYTHON names",
        skip: !process.env.ENCODER_PYTHON,
        timeout: 600_000,
      },
    ],
    env: { CROSSTOPIC_CACHE: cacheDirectory },
    reporters: ["default", ...(process.env.CI ? [failOnSkippedTests] : [])],
    // Node itself loads the built modules. The tests of the CLI, the package and the docs run the bundle in dist/.
    server: { deps: { external: [/\/(lib|binding)\//] } },
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
