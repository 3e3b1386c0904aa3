// Codes categories as an indicator for each level except the reference.
import { createOptionError } from "../../../core/errors.js";
import { formatCount, formatList, formatOption, formatValue } from "../../../core/format.js";
import { checkLimit } from "../../../core/limits.js";
import type { RunOptions } from "../../../core/run-options.js";
import { indexDistinct } from "../clusters.js";
import { toLevelKey } from "../levels.js";
import { sortByNaturalOrder } from "../prevalence.js";
import { type Covariate, createBasis, createConstantError } from "./covariate.js";
import { findDependencies } from "./design.js";
import { formatShortList } from "./messages.js";

/** A field with more levels than this, and with under two documents for each, is taken for an identifier. */
const MIN_IDENTIFIER_LEVELS = 10;
/** A level such as `?` or `-` sorts first, but usually stands for a missing value, so it is not the default reference. */
const PLACEHOLDER = /^\p{P}+$/u;

/** `lists` and `clusterIndices` have an item for each document. A document with several levels has each indicator. */
export async function codeCategories(
  field: string,
  lists: string[][],
  { reference, clusterIndices }: { reference?: string; clusterIndices: Uint32Array },
  runOptions: RunOptions,
): Promise<Covariate> {
  const clustersByLevel = new Map<string, Set<number>>();
  for (const [index, list] of lists.entries()) {
    for (const level of list) clustersByLevel.getOrInsertComputed(level, () => new Set()).add(clusterIndices[index]);
  }
  checkLevelCount(field, clustersByLevel.size, lists.length);
  const sortedLevels = sortByNaturalOrder(clustersByLevel);
  const levels = sortedLevels.map(([level]) => level);
  // A reference in a single cluster would leave no comparison with a standard error.
  const defaultLevel = sortedLevels.find(([level, clusters]) => clusters.size > 1 && !PLACEHOLDER.test(level))?.[0];
  const firstLevel = reference === undefined ? (defaultLevel ?? levels[0]) : findReference(field, reference, levels);
  const otherLevels = levels.filter((level) => level !== firstLevel);

  const isSingleValued = lists.every(({ length }) => length === 1);
  const { keys, indices } = indexDistinct(lists, (list) =>
    isSingleValued ? list[0] : JSON.stringify(list.toSorted()),
  );
  const distinctLists = keys.map((key): string[] => (isSingleValued ? [key] : JSON.parse(key)));
  if (keys.length < 2) throw createConstantError(field, distinctLists[0].join("; "));
  const codeLevels = (columns: string[]) => ({
    valueIndices: indices,
    width: columns.length,
    basis: createBasis(distinctLists, columns.length, (list) => columns.map((level) => Number(list.includes(level)))),
  });

  let references = [firstLevel];
  if (!isSingleValued) {
    // Lists may hold several exhaustive sets, such as a type and a region. Each of those needs a reference.
    const candidates = [...otherLevels.toReversed(), firstLevel];
    const design = { documentCount: lists.length, covariates: [codeLevels(candidates)], blocks: [[], [0]] };
    references = (await findDependencies(design, runOptions)).map(({ column }) => candidates[column - 1]).reverse();
  }
  const columns = levels.filter((level) => !references.includes(level));
  const exhaustiveNote = references.length > 0 ? `, or vs ${formatList(references)}` : "";
  return {
    ...codeLevels(columns),
    field,
    name: field,
    kind: "categorical",
    columnNames: columns.map((level) => `${field}=${level}`),
    comparison: isSingleValued ? `vs ${firstLevel}` : `vs without${exhaustiveNote}`,
    unit: 1,
    span: 1,
    origin: columns.map(() => 0),
    originName: `${field}=${references.join("+") || "none"}`,
    ...(isSingleValued && { levels: keys }),
  };
}

function checkLevelCount(field: string, levelCount: number, documentCount: number): void {
  if (levelCount > MIN_IDENTIFIER_LEVELS && 2 * levelCount > documentCount) {
    const found = `${formatCount(levelCount, "value")} in ${formatCount(documentCount, "document")}`;
    const hint = `Remove it, or use it as ${formatOption("cluster")}.`;
    throw createOptionError(`The covariate "${field}" has ${found}, like an identifier. ${hint}`);
  }
  checkLimit("regressionTerms", levelCount, `The covariate "${field}" has ${formatCount(levelCount, "level")}`);
}

function findReference(field: string, reference: string, levels: string[]): string {
  const level = levels.find((candidate) => toLevelKey(candidate) === toLevelKey(reference));
  if (level !== undefined) return level;
  const problem = `No usable document has the reference level ${formatValue(reference)} in "${field}".`;
  throw createOptionError(`${problem} The levels are: ${formatShortList(levels)}.`);
}
