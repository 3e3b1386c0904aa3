// Provenance: the files from which a corpus, a model or a result was derived. No output may overwrite one of them.
import { resolve } from "node:path";

/** A path, or an object whose source files may have been recorded. */
export type FileSource = string | object | undefined;

const sourceFilesByObject = new WeakMap<object, Set<string>>();

/** Returns the absolute paths of the files that `sources` name or were derived from. */
export function getSourceFiles(sources: readonly FileSource[]): string[] {
  return sources.flatMap((source) =>
    typeof source === "string" ? resolve(source) : [...(sourceFilesByObject.get(source ?? {}) ?? [])],
  );
}

/** Adds the files of `sources` to the source files of `target`, and returns `target`. */
export function recordSourceFiles<Target extends object>(target: Target, sources: readonly FileSource[]): Target {
  for (const path of getSourceFiles(sources))
    sourceFilesByObject.getOrInsertComputed(target, () => new Set()).add(path);
  return target;
}
