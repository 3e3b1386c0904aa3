// The options of the method `blsa`, and the rules for which options can be combined with it.
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { choice, integer, number, type OptionTable, text, withDefault } from "../../core/options.js";
import type { MalletOutputs } from "../../mallet/outputs.js";
import type { BlsaOptions, ModelOptions } from "../../model/options.js";

/** The options of training whose applicability can depend on the method. */
type MethodOptions = ModelOptions & MalletOutputs & { checkpoint?: string };
type OptionName = keyof MethodOptions;

export const BLSA_OPTIONS = {
  prior: withDefault("tree", choice("a Dirichlet tree over the topics, or plain LDA", ["tree", "flat"])),
  source: text("the language whose topics the others adopt (default: the most linked)", "lang"),
  parallelShare: withDefault(1, number("keep the links of this random fraction of the linked documents", 0, 1)),
  unlinked: withDefault("clusters", choice("how unlinked documents are used", ["clusters", "blind", "ignore"])),
  clusterSimilarity: withDefault("dot", choice("how documents are compared with clusters", ["dot", "cosine"])),
  clusterThreshold: withDefault(0, number("discard documents less similar than this to every cluster", 0, 1)),
  bootstrapIterations: withDefault(10, integer("iterations for each language but the source", 1)),
  unlinkedIterations: withDefault(15, integer("iterations after the unlinked documents are added", 1)),
} satisfies OptionTable<BlsaOptions>;

/** These replace the defaults of the Gibbs sampler. */
export const BLSA_DEFAULTS = { iterations: 50 } satisfies ModelOptions;

const BLSA_OPTION_NAMES = Object.keys(BLSA_OPTIONS) as OptionName[];
const GIBBS_OPTION_NAMES: OptionName[] = [
  "samples",
  "inference",
  "kernel",
  "partitions",
  "state",
  "outputTopicKeys",
  "outputDocTopics",
  "checkpoint",
  "analyze",
  "seedWords",
  "seedWeight",
];
const TRANSFER_OPTION_NAMES: OptionName[] = [
  "documentLinks",
  "linkSimilarity",
  "focus",
  "focusScope",
  "maxLinks",
  "chi",
];
const CLUSTER_OPTION_NAMES: OptionName[] = ["clusterSimilarity", "clusterThreshold"];

/** Throws if the caller set an option that would have no effect with the resolved `settings`. */
export function assertApplicableOptions(userOptions: MethodOptions, settings: MethodOptions): void {
  const createError = (option: string, reason: string) =>
    createOptionError(`The option ${option} does not apply here: ${reason}. Remove it.`);
  if (settings.method === "blsa" && userOptions.preset === "hao-paul") {
    throw createError(formatOption("preset", "hao-paul"), describeGibbsOnly());
  }
  for (const [name, reason] of findInapplicableOptions(settings)) {
    if (userOptions[name] !== undefined) throw createError(formatOption(name), reason);
  }
}

/** Returns the options that apply to their method, so that `train` accepts the result as its options. */
export function omitInapplicableOptions<Options extends MethodOptions>(options: Options): Partial<Options> {
  const inapplicable = findInapplicableOptions(options);
  const entries = Object.entries(options).filter(([name]) => !inapplicable.has(name as OptionName));
  return Object.fromEntries(entries) as Partial<Options>;
}

/** Maps each option that would have no effect to the reason. */
function findInapplicableOptions({ method, unlinked }: MethodOptions): Map<OptionName, string> {
  const reasons = new Map<OptionName, string>();
  const exclude = (names: OptionName[], reason: string) => {
    for (const name of names) reasons.set(name, reason);
  };
  if (method !== "blsa") {
    exclude(BLSA_OPTION_NAMES, `it requires ${formatOption("method", "blsa")}`);
    return reasons;
  }
  exclude(GIBBS_OPTION_NAMES, describeGibbsOnly());
  exclude(TRANSFER_OPTION_NAMES, "it requires softlink or cbilda, and the method is blsa");
  if (unlinked !== "clusters") exclude(CLUSTER_OPTION_NAMES, `it requires ${formatOption("unlinked", "clusters")}`);
  if (unlinked === "ignore") exclude(["unlinkedIterations"], `${formatOption("unlinked", "ignore")} skips that stage`);
  return reasons;
}

function describeGibbsOnly(): string {
  return `it configures the Gibbs sampler, which ${formatOption("method", "blsa")} does not use`;
}
