// Selects the documents that have every covariate, and builds their design and clusters.

import { yieldToEventLoop } from "../../../core/cancellation.js";
import { createOptionError } from "../../../core/errors.js";
import { formatCount, formatOption } from "../../../core/format.js";
import type { RunOptions } from "../../../core/run-options.js";
import { assignClusters, checkClusterCount, selectClusterable } from "../clusters.js";
import type { DateOrder } from "../date-parser.js";
import { type Observation, resolveFieldName } from "../observations.js";
import { codeCategories } from "./categorical.js";
import type { Covariate } from "./covariate.js";
import type { CovariateDesign } from "./design.js";
import { type CovariateSpec, parseFormula } from "./formula.js";
import { codeNumbers } from "./numeric.js";
import { readVariable, type Variable } from "./variables.js";

export interface Sample {
  /** The rows of `design`. */
  observations: Observation[];
  design: CovariateDesign;
  clusterIndices: Uint32Array;
  clusterField?: string;
}

interface SampleOptions {
  covariates: readonly string[];
  references: [name: string, level: string][];
  cluster?: string;
  dateOrder?: DateOrder;
}

export async function createSample(
  allObservations: Observation[],
  { covariates, references, cluster, dateOrder }: SampleOptions,
  runOptions: RunOptions,
): Promise<Sample> {
  const { specs, blocks } = parseFormula(allObservations, covariates);
  const { clusterField, clusterable } = selectClusterable(allObservations, cluster);
  if (clusterable.length === 0) throw createOptionError(`No document has a value in the cluster "${clusterField}".`);
  const variables: Variable[] = [];
  for (const spec of specs) {
    variables.push(readVariable(clusterable, spec, dateOrder));
    await yieldToEventLoop(runOptions.signal);
  }
  const referenceByField = resolveReferences(allObservations, references, specs, variables);

  const isComplete = clusterable.map((_, index) => variables.every(({ values }) => values[index] !== undefined));
  const selectComplete = <Value>(values: (Value | undefined)[]) =>
    values.filter((_value, index): _value is Value => isComplete[index]);
  const observations = selectComplete(clusterable);
  if (observations.length === 0) throw createIncompleteError(specs, variables);
  const clusters = assignClusters(observations, clusterField);
  checkClusterCount(clusters, clusterField);
  const clusterIndices = Uint32Array.from(clusters.values());

  const coded: Covariate[] = [];
  for (const [index, spec] of specs.entries()) {
    await yieldToEventLoop(runOptions.signal);
    const { type, values } = variables[index];
    const levelOptions = { reference: referenceByField.get(spec.field), clusterIndices };
    coded.push(
      type === "category"
        ? await codeCategories(spec.field, selectComplete(values), levelOptions, runOptions)
        : codeNumbers(spec, selectComplete(values), type === "date"),
    );
  }
  const design = { documentCount: observations.length, covariates: coded, blocks };
  return { observations, design, clusterIndices, clusterField };
}

function resolveReferences(
  observations: Observation[],
  references: SampleOptions["references"],
  specs: CovariateSpec[],
  variables: Variable[],
): Map<string, string> {
  const referenceByField = new Map<string, string>();
  for (const [name, level] of references) {
    const field = resolveFieldName(observations, name);
    const subject = `The option ${formatOption("reference")} names "${field}"`;
    if (!specs.some((spec, index) => spec.field === field && variables[index].type === "category")) {
      const isCovariate = specs.some((spec) => spec.field === field);
      const hint = `Add ${isCovariate ? `factor(${field}) in its place` : "it"} to ${formatOption("covariates")}.`;
      throw createOptionError(`${subject}, which is not a categorical covariate. ${hint}`);
    }
    if (referenceByField.getOrInsert(field, level) !== level) throw createOptionError(`${subject} with two levels.`);
  }
  return referenceByField;
}

function createIncompleteError(specs: CovariateSpec[], variables: Variable[]): Error {
  const counts = specs.map(({ field }, index) => {
    const documentCount = variables[index].values.filter((value) => value !== undefined).length;
    return `"${field}" in ${formatCount(documentCount, "document")}`;
  });
  return createOptionError(`No document has a value for every covariate. Found ${counts.join(", ")}.`);
}
