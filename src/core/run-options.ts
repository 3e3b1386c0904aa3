// The options that every long-running call takes.
import * as v from "valibot";
import { LIMITS } from "./limits.js";
import { callback, choice, integer, type OptionTable, withDefault } from "./options.js";

/** The state of a long-running call, as passed to {@link RunOptions.onProgress}. */
export interface Progress {
  phase: "read" | "prepare" | "download" | "embed" | "train" | "infer" | "load" | "score" | "save" | "map" | "run";
  /**
   * Iterations in `train` and `map`, languages in `prepare`, bytes in `download`, `load` and `save`, one language's words
   * in `embed`, runs in `run`, else documents.
   */
  done: number;
  total?: number;
  tokensPerSecond?: number;
  secondsLeft?: number;
}

/** Options that control how a call runs. None of them changes its result. */
export interface RunOptions {
  /** The number of threads. Default: one for each core. */
  threads?: number;
  /** Makes the call reject with the code `ABORTED`. An aborted call leaves no file and changes no object. */
  signal?: AbortSignal;
  /** Called periodically while the call runs. */
  onProgress?: (progress: Progress) => void;
}

/** The Rust core, or its TypeScript reference implementation. */
export type Engine = "native" | "reference";

export const RUN_OPTIONS = {
  threads: integer("threads to use; results do not depend on it (default: all cores)", 1, LIMITS.threads.max),
  signal: { expected: "an AbortSignal", schema: v.instance(AbortSignal) },
  onProgress: callback,
} satisfies OptionTable<RunOptions>;

export const ENGINE = withDefault(
  "native",
  choice("the Rust core, or its slow TypeScript reference", ["native", "reference"]),
);
