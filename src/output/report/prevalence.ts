// The data of a report's prevalence charts.
import type { ModelData } from "../../model/data.js";
import { assignClusters, type Clusters, checkClusterCount, selectClusterable } from "../../tasks/analysis/clusters.js";
import { GroupEstimator } from "../../tasks/analysis/group-estimator.js";
import type { Observation } from "../../tasks/analysis/observations.js";
import { type Breakdown, formatExclusion } from "../charts/breakdown.js";
import { embedLabel } from "../charts/text.js";
import { buildBreakdown, type ChartSample, listCategoricalFields } from "./breakdowns.js";
import type { ReportData } from "./data.js";
import type { ReportSettings } from "./options.js";
import { buildSeriesTimelines, buildTimeline, tryAssignDates } from "./timelines.js";

type PrevalenceData = Pick<ReportData, "timeline" | "seriesTimelines" | "breakdowns" | "notes">;

export interface PrevalenceInput {
  /** The documents, with only the fields that the report may show. */
  observations: Observation[];
  /** The same documents in the same order, with all of their fields. */
  allObservations: Observation[];
  /** The input documents that are not among them, as in `Breakdown`. */
  exclusions: string[];
}

export async function buildPrevalence(
  model: ModelData,
  input: PrevalenceInput,
  settings: ReportSettings,
): Promise<PrevalenceData> {
  const sample = createSample(model, input, settings);
  const { dated, note: dateNote } = tryAssignDates(sample, settings);
  const fields = listCategoricalFields(sample.observations, dated?.field);
  const breakdowns: Breakdown[] = [];
  for (const field of fields) breakdowns.push(await buildBreakdown(sample, field));
  const series = dated && (await buildSeriesTimelines(dated, fields));
  return {
    timeline: dated && (await buildTimeline(dated)),
    seriesTimelines: series?.timelines ?? [],
    breakdowns,
    notes: [dateNote, series?.note].filter((note) => note !== undefined),
  };
}

/** With the option `cluster`, keeps the documents that have a value in it. The report need not show that field. */
function createSample(model: ModelData, input: PrevalenceInput, settings: ReportSettings): ChartSample {
  const { observations, allObservations, exclusions } = input;
  const { clusterField, clusterable } = selectClusterable(allObservations, settings.cluster);
  if (clusterField === undefined)
    return { observations, exclusions, estimator: new GroupEstimator(model, observations, settings) };

  const allClusters = assignClusters(clusterable, clusterField);
  checkClusterCount(allClusters, clusterField);
  const clusters: Clusters = new Map();
  for (const [index, observation] of observations.entries()) {
    const cluster = allClusters.get(allObservations[index]);
    if (cluster !== undefined) clusters.set(observation, cluster);
  }
  return {
    observations: [...clusters.keys()],
    exclusions: [
      ...exclusions,
      ...formatExclusion(observations.length - clusters.size, `with no ${embedLabel(clusterField)}`),
    ],
    estimator: new GroupEstimator(model, observations, settings, clusters),
    cluster: clusterField,
  };
}
