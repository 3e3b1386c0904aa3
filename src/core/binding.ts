// The only module that imports the native binding. It loads the binding on first use.
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type * as Binding from "../../binding/binding.cjs";
import { CrosstopicError, createOptionError } from "./errors.js";
import { formatValue } from "./format.js";

export type * from "../../binding/binding.cjs";

let binding: typeof Binding | undefined;

export function loadBinding(): typeof Binding {
  if (binding) return binding;
  try {
    // File tracers such as @vercel/nft need to see this variable. The conditional call stops the bundler inlining it.
    const require = createRequire(import.meta.url);
    binding ??= require("../../binding/binding.cjs") as typeof Binding;
    return binding;
  } catch (error) {
    throw createLoadError(error as Error);
  }
}

/**
 * The generated loader tries several files and chains their errors. The actual cause is the first error from a file
 * that exists.
 */
function createLoadError(loaderError: Error): CrosstopicError {
  const attempts: Error[] = [];
  for (let cause = loaderError.cause; cause instanceof Error; cause = cause.cause) attempts.unshift(cause);
  const failure = attempts.find(({ message }) => !message.startsWith("Cannot find module"));
  const missingPackage = attempts
    .map(({ message }) => /^Cannot find module '(crosstopic-.*)'/.exec(message)?.[1])
    .find(Boolean);
  const platform = `${process.platform}-${process.arch} with Node ${process.versions.node}`;
  const createError = (reason: string, cause = loaderError) =>
    new CrosstopicError("NATIVE_UNAVAILABLE", `The native core did not load on ${platform}: ${reason}`, { cause });

  const hint = "Install crosstopic again on this machine, with optional dependencies. In a clone, run: npm run build";
  if (failure) return createError(`${failure.message}. ${hint}`, failure);
  if (missingPackage) return createError(`the package ${missingPackage} is not installed. ${hint}`);
  return createError(`${loaderError.message.split("\n")[0]}. If a bundler has moved crosstopic, mark it as external.`);
}

const SIMD_LEVELS = ["portable", "neon", "sse4.2", "avx2", "avx512"];

/** Cached because `availableParallelism` reads the cgroup files, which takes a tenth of the time of a short query. */
let coreCount: number | undefined;

function getCoreCount(): number {
  coreCount ??= availableParallelism();
  return coreCount;
}

/** Returns the thread count, and the widest instruction set that the processor has and `CROSSTOPIC_SIMD` allows. */
export function getExecutionContext(threads = getCoreCount()): Binding.ExecutionContext {
  const maxLevel = process.env.CROSSTOPIC_SIMD?.toLowerCase() || "avx512";
  if (!SIMD_LEVELS.includes(maxLevel)) {
    throw createOptionError(`CROSSTOPIC_SIMD is ${formatValue(maxLevel)}. Use one of: ${SIMD_LEVELS.join(", ")}.`);
  }
  const allowedLevels = SIMD_LEVELS.slice(0, SIMD_LEVELS.indexOf(maxLevel) + 1);
  const supportedLevels = loadBinding().listSimdLevels();
  return { threads, simd: supportedLevels.findLast((level) => allowedLevels.includes(level)) ?? "portable" };
}

/** The methods that the samplers of both engines have. */
export type AnySampler = Omit<Binding.Sampler, "timeSweep">;

export function createVocabulary(rules: Binding.Rules, words: string[] = []): Binding.Vocabulary {
  return new (loadBinding().Vocabulary)(rules, words);
}
