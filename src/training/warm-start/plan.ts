// The method of a warm start, and the problems that only a warm start can have.
import { CrosstopicError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { areInSameGroup } from "../../core/math/groups.js";
import type { Method } from "../../model/options.js";
import { findAlignedGroups } from "../aligned-groups.js";
import type { TrainingLanguage } from "../encoded-corpus.js";
import { normalizeMethodName } from "../method.js";
import { type MethodSelection, selectMethod } from "../method-selection.js";
import type { Settings } from "../options.js";
import type { LanguagePairSupervision } from "../supervision/language-pair.js";
import { createMismatchError, isMostlyAbsent } from "./init-language.js";
import { removesMoreWords } from "./preprocessing.js";

/** Like `selectMethod`, but `auto` also takes the part of the corpus that the input lacks into account. */
export function selectWarmStartMethod(
  languages: TrainingLanguage[],
  languagePairs: LanguagePairSupervision[],
  settings: Settings,
): MethodSelection {
  const requestedMethod = normalizeMethodName(settings.method);
  const selection = selectInitMethod(languages, settings) ?? selectMethod(requestedMethod, languages, languagePairs);
  const losesAlignment = (method: Method) =>
    listLostPairs({ languages, languagePairs, method, ...findAlignedGroups(languages, languagePairs, method) }).length >
    0;
  if (requestedMethod || !losesAlignment(selection.method)) return selection;
  const method = normalizeMethodName(`${selection.method}+voclink`);
  if (!method || losesAlignment(method)) return selection;
  return { method, reason: `${selection.reason}, and a lexicon aligns the languages that the input does not link` };
}

/** Returns the init model's method if `auto` would otherwise select one from a minor part of the corpus. */
function selectInitMethod(languages: TrainingLanguage[], { initModel, method }: Settings): MethodSelection | undefined {
  const initMethod = initModel && normalizeMethodName(initModel.summary.method);
  const isMinorPart = languages.every(({ init }) => init) && languages.some(({ init }) => isMostlyAbsent(init));
  if (method !== "auto" || !initMethod || initMethod === "blsa" || !isMinorPart) return undefined;
  return { method: initMethod, reason: "the init model used it" };
}

interface WarmStartPlan {
  languages: TrainingLanguage[];
  languagePairs: LanguagePairSupervision[];
  method: Method;
  aligned: string[][];
}

/** Returns the pairs of language codes that the init model aligns and `plan` does not. */
function listLostPairs({ languages, languagePairs, method, aligned }: WarmStartPlan): string[][] {
  if (method === "lda") return [];
  return languagePairs
    .filter(({ validations }) => validations.initModel)
    .map(({ first, second }) => [languages[first].lang, languages[second].lang])
    .filter(([first, second]) => !areInSameGroup(aligned, first, second));
}

export function findWarmStartProblems(plan: WarmStartPlan, settings: Settings): CrosstopicError[] {
  const { languages, method } = plan;
  const problems: CrosstopicError[] = [];
  if (languages.some(({ init }) => init?.absent) && removesMoreWords(languages, settings)) {
    const options = `New ${formatOption("stopwords")} or a larger ${formatOption("minTermDocuments")}`;
    problems.push(createMismatchError(`${options} require all the init model's documents, and the input lacks some.`));
  }
  for (const [firstLang, secondLang] of listLostPairs(plan)) {
    const problem = `The init model aligns "${firstLang}" and "${secondLang}", but ${method} has no supervision for them in this run.`;
    const alternative = settings.method === "auto" ? "" : `, or set ${formatOption("method", "auto")}`;
    const hint = `Supply their links or dictionary${alternative}.`;
    problems.push(new CrosstopicError("NO_BRIDGE", `${problem} ${hint}`));
  }
  return problems;
}
