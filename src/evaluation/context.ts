// The state of one call of `evaluate`: its settings, and the result with its warnings and skipped metrics.
import { CrosstopicError } from "../core/errors.js";
import { areInSameGroup, listPairs } from "../core/math/groups.js";
import type { RunOptions } from "../core/run-options.js";
import type { Documents } from "../input/corpus/document.js";
import type { ModelData } from "../model/data.js";
import { getTextVersion } from "../model/text-rules.js";
import {
  type EncodedSubset,
  encodeSubsets,
  type LanguageVocabulary,
  listAlignedPairs,
  MAX_FULLY_PAIRED_LANGUAGES,
  type Pair,
} from "./encoded-subset.js";
import type { EvaluationSettings } from "./options.js";
import type { Evaluation } from "./result.js";
import { removeIds, type Subset, tokenizeSubsets } from "./subset.js";

const PIVOT_WARNING = `With more than ${MAX_FULLY_PAIRED_LANGUAGES} aligned languages, each is scored only against the one with the most documents. To score another pair, evaluate documents in those languages alone.`;

export class EvaluationContext {
  readonly result: Evaluation;
  readonly settings: EvaluationSettings;
  readonly runOptions: RunOptions;
  readonly #alignedGroups: string[][];

  /** `topics` has an entry for each topic. A topic index has the same meaning within each of `alignedGroups`. */
  constructor(topics: Evaluation["topics"], alignedGroups: string[][], settings: EvaluationSettings) {
    const { top, neverTogether, relevance, threads, signal, onProgress } = settings;
    this.result = {
      pairs: [],
      topics,
      diversity: {},
      settings: { top, neverTogether, relevance },
      skipped: [],
      warnings: [],
    };
    this.settings = settings;
    this.runOptions = { threads, signal, onProgress };
    this.#alignedGroups = alignedGroups;
  }

  addWarning(warning: string): void {
    this.result.warnings.push(warning);
  }

  /** Records that `metrics` cannot be computed. `reason` is a clause that follows "because". */
  skipMetrics(metrics: string[], reason: string): void {
    this.result.skipped.push(...metrics.map((measure) => ({ measure, reason })));
  }

  /** Segments raw text as `model` does, or with the latest text version if there is no model. */
  async tokenizeDocuments(documents: Documents, model?: ModelData): Promise<Subset[]> {
    const { links } = this.settings;
    const textVersion = model && getTextVersion(model.languages);
    const subsets = await tokenizeSubsets(documents, { ...this.runOptions, links, textVersion, model });
    return links === "none" ? subsets.map(removeIds) : subsets;
  }

  /** Warns about subsets that are in none of `languages`, and throws if all are. `role` names them in the message. */
  async encodeSubsets<Language extends LanguageVocabulary>(
    languages: Language[],
    subsets: Subset[],
    role: "reference" | "test" | "example",
  ): Promise<EncodedSubset<Language>[]> {
    const supportedLangs = languages.map(({ rules }) => rules.lang);
    const unsupportedLangs = subsets.map(({ lang }) => lang).filter((lang) => !supportedLangs.includes(lang));
    const message = `The ${role} documents in ${unsupportedLangs.join(", ")} cannot be used: the topics are in ${supportedLangs.join(", ")}.`;
    if (unsupportedLangs.length === subsets.length) throw new CrosstopicError("UNKNOWN_LANGUAGE", message);
    if (unsupportedLangs.length > 0) this.addWarning(message);
    return encodeSubsets(languages, subsets, this.runOptions);
  }

  areAligned(firstLang: string, secondLang: string): boolean {
    return areInSameGroup(this.#alignedGroups, firstLang, secondLang);
  }

  /** Returns the pairs of `subsets` in aligned languages, and skips `metric` for the other pairs. */
  listComparablePairs<T extends Subset>(subsets: T[], metric: string): Pair<T>[] {
    if (subsets.length < 2) this.skipMetrics([metric], "it needs documents in two of the topics' languages");
    for (const [first, second] of listPairs(subsets.map(({ lang }) => lang))) {
      if (this.areAligned(first, second)) continue;
      this.skipMetrics([metric], `languages "${first}" and "${second}" are not aligned in this model`);
    }
    return this.listScoredPairs(subsets);
  }

  /** Returns the pairs of `subsets` to score, and warns once if they omit a pair of aligned languages. */
  listScoredPairs<T extends Subset>(subsets: T[]): Pair<T>[] {
    const pairs = listAlignedPairs(subsets, this.#alignedGroups);
    const alignedCount = listPairs(subsets).filter(([first, second]) =>
      this.areAligned(first.lang, second.lang),
    ).length;
    if (pairs.length < alignedCount && !this.result.warnings.includes(PIVOT_WARNING)) this.addWarning(PIVOT_WARNING);
    return pairs;
  }
}
