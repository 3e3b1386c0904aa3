// The result of regressing topic proportions on metadata.
import type { TopicHeading } from "../../../model/alignment.js";
import type { LanguageBiasSummary } from "../group-estimator.js";
import type { LeftOut } from "../observations.js";

/** The result of `Model.effects`. Estimates are proportions: 0.02 is two percentage points. */
export interface Effects {
  /** The terms of the regression. The first is the intercept. */
  terms: EffectTerm[];
  /** An item for each topic and term, ordered by topic and then as `terms`. */
  effects: Effect[];
  /** The fitted proportions along each numeric or date covariate. */
  curves: EffectCurve[];
  /** The number of documents in the regression. */
  documents: number;
  /** The number of independent clusters. It equals `documents` if there is no `cluster` and no translation. */
  clusters: number;
  /** The field that the documents are clustered by. */
  cluster?: string;
  /** The languages of the documents that were used, in the model's order. */
  languages: string[];
  /** Present if a term is confounded with language. Its errors then allow for the bias of each language. */
  languageBias?: LanguageBiasSummary;
  /** The numbers of documents that are not in the regression. */
  leftOut: LeftOut;
}

/** A coefficient of the regression. */
export interface EffectTerm {
  /** A name such as `(Intercept)`, `age`, `party=SPD`, `party=SPD:age` or `s(date)=2025-03-31`. */
  term: string;
  /** The covariate or interaction that the term belongs to, such as `party`, `party:age` or `s(date)`. */
  covariate: string;
  /** A term is `smooth` if it involves a smooth trend, which `curves` shows better. */
  kind: "intercept" | "categorical" | "numeric" | "smooth" | "interaction";
  /** What the estimate measures, such as `vs CDU`, `per unit` or, for a main effect in an interaction, `vs CDU, at age=0`. */
  comparison: string;
  /** Present if the term compares documents that differ in language, so that the two cannot be told apart. */
  confoundedWithLanguage?: "wholly" | "partly";
  /** Present if the estimate rests on a single cluster or document, whose error cannot be estimated. */
  singleCluster?: true;
}

/** The effect of a term on a topic. It has only `estimate` if `comparable` is `false` or the term is `singleCluster`. */
export interface Effect extends TopicHeading, Pick<EffectTerm, "term" | "confoundedWithLanguage" | "singleCluster"> {
  /** The least-squares coefficient. */
  estimate: number;
  standardError?: number;
  /** The lower bound of the 95% confidence interval of `estimate`. */
  lower?: number;
  /** The upper bound of that interval. */
  upper?: number;
  /** The two-sided p-value of the hypothesis that the coefficient is 0. */
  pValue?: number;
  /** `pValue`, adjusted across the topics by Benjamini and Hochberg's method. */
  adjustedPValue?: number;
  /** The degrees of freedom of Student's t for the interval and the p-value. */
  degreesOfFreedom?: number;
  /** For a covariate with several terms, the p-value of the hypothesis that all of them are 0. */
  jointPValue?: number;
  /** `jointPValue`, adjusted across the topics. */
  adjustedJointPValue?: number;
  /** `false` if the term is confounded with a language in which the topic is marked. */
  comparable?: false;
}

/** The fitted proportion of each topic along one covariate, in one group, with the other covariates at their means. */
export interface EffectCurve {
  /** The covariate's field. */
  field: string;
  /** The level of a categorical covariate that interacts with `field`. Empty if none does. */
  group: { field: string; value: string }[];
  /** Up to 33 of the group's values of `field`, in ascending order: numbers, or dates such as `2025-03-31`. */
  values: number[] | string[];
  /** For each of `values`, the number of the group's documents that are nearest to it. */
  documents: number[];
  /** Present if the mix of languages differs along the curve or between the groups. */
  confoundedWithLanguage?: "wholly" | "partly";
  topics: TopicCurve[];
}

/** Each array has an item for each of the curve's `values`. It has no bounds if `comparable` is `false` or they rest on one cluster. */
export interface TopicCurve extends TopicHeading {
  /** The fitted proportions. The model is linear, so they may be below 0. */
  estimates: number[];
  /** The lower bounds of the pointwise 95% confidence intervals. */
  lower?: number[];
  /** The upper bounds of those intervals. */
  upper?: number[];
  /** `false` if the curve is confounded with a language in which the topic is marked. */
  comparable?: false;
}
