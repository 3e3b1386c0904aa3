// The implementation of `writeFigure`: selects the figure that fits a result, and writes it.
import * as v from "valibot";
import { CrosstopicError, createOptionError } from "../core/errors.js";
import { formatOption, formatValue } from "../core/format.js";
import { resolveOptions } from "../core/options.js";
import type { TopicsChoice } from "../experiments/topic-count/choose.js";
import { drawTopicsChoiceFigure } from "../experiments/topic-count/figure.js";
import { checkOutput, writeAtomically } from "../io/output/write.js";
import type { Figure } from "../output/charts/figure.js";
import type { ChartContext } from "../output/charts/svg.js";
import { drawEffectsFigure } from "../output/figures/effects.js";
import { checkFigurePath, DRAWING_OPTIONS, type DrawingOptions } from "../output/figures/options.js";
import { drawPrevalenceFigure } from "../output/figures/prevalence.js";
import { renderFigure } from "../output/figures/render.js";
import { EFFECTS_SCHEMA, PREVALENCE_SCHEMA, TOPICS_CHOICE_SCHEMA, TOPICS_SCHEMA } from "../output/figures/schemas.js";
import { LABEL_WORD_COUNT, type TopicSettings } from "../output/figures/topic-selection.js";
import { drawTopicsFigure } from "../output/figures/topics.js";
import type { Effects } from "../tasks/analysis/effects/result.js";
import type { Prevalence } from "../tasks/analysis/prevalence.js";
import type { Topic } from "../tasks/analysis/topics.js";
import { type Model, TopicModel } from "./model.js";

const FIGURE_OPTIONS = {
  ...DRAWING_OPTIONS,
  model: { expected: "a model from train or loadModel", schema: v.instance(TopicModel) },
};

export async function writeFigureFile(
  path: string,
  result: unknown,
  options: DrawingOptions & { model?: Model },
): Promise<void> {
  const { model, topics, title, width } = resolveOptions(FIGURE_OPTIONS, options);
  checkFigurePath(path);
  await checkOutput(path, model ? [TopicModel.getData(model)] : []);
  const settings: TopicSettings = {
    requestedTopics: topics,
    modelTopics: model?.topics({ top: LABEL_WORD_COUNT }),
    summary: model?.summary,
  };
  await writeAtomically(path, [
    renderFigure(width, (context) => ({ ...drawFigure(context, result, settings), title })),
  ]);
}

function drawFigure(context: ChartContext, result: unknown, settings: TopicSettings): Figure {
  if (v.is(TOPICS_SCHEMA, result)) return drawTopicsFigure(context, result as Topic[], settings);
  if (v.is(PREVALENCE_SCHEMA, result)) return drawPrevalenceFigure(context, result as Prevalence, settings);
  if (v.is(EFFECTS_SCHEMA, result)) return drawEffectsFigure(context, result as Effects, settings);
  if (!v.is(TOPICS_CHOICE_SCHEMA, result)) {
    const expected = "a result of topics, prevalence, effects or chooseTopics that is not empty";
    throw new CrosstopicError("BAD_INPUT", `Cannot draw ${formatValue(result)}: expected ${expected}.`);
  }
  if (settings.requestedTopics) {
    throw createOptionError(`The option ${formatOption("topics")} does not apply to a result of chooseTopics.`);
  }
  return drawTopicsChoiceFigure(context, result as TopicsChoice);
}
