// The terms of a design, and the contrasts of its coefficients that are reported.
//
// A block's columns are the Kronecker product of its covariates' columns, so a contrast is a product of vectors too.
import { type ColumnDependency, type Design, getExecutionContext, loadBinding } from "../../../core/binding.js";
import { rejectOnAbort } from "../../../core/cancellation.js";
import { createOptionError } from "../../../core/errors.js";
import { formatCount, formatOption } from "../../../core/format.js";
import { checkLimit } from "../../../core/limits.js";
import { sum } from "../../../core/math/statistics.js";
import type { RunOptions } from "../../../core/run-options.js";
import type { Covariate } from "./covariate.js";
import { formatShortList } from "./messages.js";
import type { EffectTerm } from "./result.js";

const INTERCEPT = "(Intercept)";

export interface CovariateDesign extends Design {
  covariates: Covariate[];
}

/** There is one for each column of the design, in the same order. */
export interface DesignTerm {
  description: EffectTerm;
  /** The indices of the term's covariates. */
  block: number[];
  /** The names of the main effects that the term is a product of. */
  columnNames: string[];
  /** The coefficient on the covariates' own scales, as a combination of the design's coefficients. */
  contrast: number[];
  /** The range of the term's column on those scales. */
  span: number;
}

/** Returns the terms of `design`. Throws if they are too many for the documents, or collinear. */
export async function listTerms(design: CovariateDesign, runOptions: RunOptions): Promise<DesignTerm[]> {
  const { covariates, blocks, documentCount } = design;
  const termCount = sum(blocks.map((block) => multiply(block.map((index) => covariates[index].width))));
  checkLimit("regressionTerms", termCount, formatOption("covariates"));
  if (documentCount <= termCount) {
    const found = `The input has ${formatCount(documentCount, "usable document")}`;
    throw createOptionError(`${found}, expected more than the ${termCount} terms. Use fewer covariates.`);
  }
  const terms = blocks.flatMap((block) => {
    const columnLists = block.reduce<number[][]>(
      (lists, index) => lists.flatMap((list) => covariates[index].columnNames.map((_, column) => [...list, column])),
      [[]],
    );
    return columnLists.map((columns) => createTerm(design, block, columns));
  });
  const [dependency] = await findDependencies(design, runOptions);
  if (dependency) throw createSingularError(terms, dependency);
  return terms;
}

/** Returns the design's row for a document in which each covariate has the column values `vectors`. */
export function createDesignRow({ blocks }: Design, vectors: number[][]): number[] {
  return blocks.flatMap((block) => computeKroneckerProduct(block.map((index) => vectors[index])));
}

export function findDependencies(design: Design, { threads, signal }: RunOptions): Promise<ColumnDependency[]> {
  return rejectOnAbort(signal, loadBinding().findColumnDependencies(design, getExecutionContext(threads)));
}

/** `columns` has the term's column of each covariate of `block`. */
function createTerm({ covariates, blocks }: CovariateDesign, block: number[], columns: number[]): DesignTerm {
  const members = block.map((index) => covariates[index]);
  const columnNames = members.map((member, position) => member.columnNames[columns[position]]);
  // The term is a difference in its own covariates, at the origin of the others. Blocks that lack one cancel out.
  const vectors = covariates.map(({ origin, unit }, index) =>
    block.includes(index) ? origin.map((_, column) => (column === columns[block.indexOf(index)] ? unit : 0)) : origin,
  );
  const contrast = blocks.flatMap((other) => {
    const product = computeKroneckerProduct(other.map((index) => vectors[index]));
    return block.every((index) => other.includes(index)) ? product : product.fill(0);
  });
  const span = multiply(members.map((member) => member.span));
  const moderators = covariates.filter(
    (_, index) =>
      !block.includes(index) && blocks.some((other) => [...block, index].every((item) => other.includes(item))),
  );
  return { description: describeTerm(members, moderators, columnNames), block, columnNames, contrast, span };
}

/** `moderators` interact with the term, so its estimate holds only at their origin. */
function describeTerm(members: Covariate[], moderators: Covariate[], columnNames: string[]): EffectTerm {
  if (members.length === 0) return { term: INTERCEPT, covariate: INTERCEPT, kind: "intercept", comparison: "baseline" };
  const isSmooth = members.some(({ kind }) => kind === "smooth");
  return {
    term: columnNames.join(":"),
    covariate: members.map(({ name }) => name).join(":"),
    kind: isSmooth ? "smooth" : members.length > 1 ? "interaction" : members[0].kind,
    comparison: [
      ...members.map(({ comparison }) => comparison),
      ...moderators.map(({ originName }) => `at ${originName}`),
    ].join(", "),
  };
}

function createSingularError(terms: DesignTerm[], { column, sources }: ColumnDependency): Error {
  const { term } = terms[column].description;
  if (sources.length === 0) {
    const hint = "Remove the interaction, or merge rare levels.";
    return createOptionError(`The design is singular: no document has the combination ${term}. ${hint}`);
  }
  const names = sources.map((source) => terms[source].description.term).filter((name) => name !== INTERCEPT);
  const problem = `${term} is collinear with ${formatShortList(names) || INTERCEPT}, so their effects cannot be told apart`;
  return createOptionError(`The design is singular: ${problem}. Remove one of these covariates, or merge rare levels.`);
}

function computeKroneckerProduct(vectors: number[][]): number[] {
  return vectors.reduce((product, vector) => product.flatMap((left) => vector.map((right) => left * right)), [1]);
}

function multiply(factors: number[]): number {
  return factors.reduce((product, factor) => product * factor, 1);
}
