// Turns the estimates and variances of a fit into intervals and p-values.
import { loadBinding, type RegressionFit } from "../../../core/binding.js";
import type { TopicHeading } from "../../../model/alignment.js";
import { adjustPValues } from "./false-discovery.js";
import { type Confounding, isComparable } from "./language.js";
import type { Effect, EffectTerm, TopicCurve } from "./result.js";

type Inference = Required<Pick<Effect, "standardError" | "lower" | "upper" | "degreesOfFreedom">>;

export class FitSummarizer {
  readonly #fit: RegressionFit;
  readonly #headings: TopicHeading[];
  readonly #criticalValues: number[];
  readonly #estimateSquaredBias?: (topic: number, contrast: number) => number;

  constructor(
    fit: RegressionFit,
    headings: TopicHeading[],
    estimateSquaredBias?: (topic: number, contrast: number) => number,
  ) {
    this.#fit = fit;
    this.#headings = headings;
    this.#criticalValues = fit.degreesOfFreedom.map((count) => loadBinding().computeCriticalValue(count ?? 1));
    this.#estimateSquaredBias = estimateSquaredBias;
  }

  /** Returns the effect of a term on each topic. `jointTest` is the index of its covariate's test, if it has one. */
  summarizeTerm(term: EffectTerm, contrast: number, confounding?: Confounding, jointTest?: number): Effect[] {
    const outcomes = this.#fit.outcomes.slice(0, this.#headings.length);
    const inferences = this.#headings.map((heading) => this.#infer(heading, contrast, confounding));
    const pValues = inferences.map(
      (inference, topic) => inference && computeTwoSidedPValue(outcomes[topic].estimates[contrast], inference),
    );
    const jointPValues = outcomes.map(({ jointPValues }, topic) =>
      jointTest !== undefined && inferences[topic] ? (jointPValues[jointTest] ?? undefined) : undefined,
    );
    const [adjustedPValues, adjustedJointPValues] = [pValues, jointPValues].map(adjustPValues);
    return this.#headings.map((heading, topic) => ({
      ...heading,
      term: term.term,
      estimate: outcomes[topic].estimates[contrast],
      ...(inferences[topic] && {
        ...inferences[topic],
        pValue: pValues[topic],
        adjustedPValue: adjustedPValues[topic],
      }),
      ...(jointPValues[topic] !== undefined && {
        jointPValue: jointPValues[topic],
        adjustedJointPValue: adjustedJointPValues[topic],
      }),
      ...(confounding && { confoundedWithLanguage: confounding.extent }),
      ...(term.singleCluster && { singleCluster: true }),
      ...(!isComparable(heading, confounding) && { comparable: false }),
    }));
  }

  /** Returns each topic's curve through the points `contrasts`. */
  summarizeCurve(contrasts: number[], confounding?: Confounding): TopicCurve[] {
    return this.#headings.map((heading) => {
      const inferences = contrasts.map((contrast) => this.#infer(heading, contrast, confounding));
      return {
        ...heading,
        estimates: contrasts.map((contrast) => this.#fit.outcomes[heading.topic].estimates[contrast]),
        ...(inferences.every((inference) => inference !== undefined) && {
          lower: inferences.map(({ lower }) => lower),
          upper: inferences.map(({ upper }) => upper),
        }),
        ...(!isComparable(heading, confounding) && { comparable: false }),
      };
    });
  }

  #infer(heading: TopicHeading, contrast: number, confounding?: Confounding): Inference | undefined {
    const degreesOfFreedom = this.#fit.degreesOfFreedom[contrast];
    if (!degreesOfFreedom || !isComparable(heading, confounding)) return undefined;
    const { estimates, variances } = this.#fit.outcomes[heading.topic];
    const squaredBias = confounding && this.#estimateSquaredBias?.(heading.topic, contrast);
    const standardError = Math.sqrt(variances[contrast] + (squaredBias ?? 0));
    const margin = this.#criticalValues[contrast] * standardError;
    return {
      standardError,
      lower: estimates[contrast] - margin,
      upper: estimates[contrast] + margin,
      degreesOfFreedom,
    };
  }
}

function computeTwoSidedPValue(estimate: number, { standardError, degreesOfFreedom }: Inference): number {
  return estimate === 0 ? 1 : loadBinding().computePValue((estimate / standardError) ** 2, 1, degreesOfFreedom);
}
