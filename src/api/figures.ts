// The public function that draws figures. It loads the plotting libraries on first use.
import type { TopicsChoice } from "../experiments/topic-count/choose.js";
import type { DrawingOptions } from "../output/figures/options.js";
import type { Effects } from "../tasks/analysis/effects/result.js";
import type { Prevalence } from "../tasks/analysis/prevalence.js";
import type { Topic } from "../tasks/analysis/topics.js";
import type { Model } from "./model.js";

/** A result that {@link writeFigure} can draw. */
export type FigureSource = readonly Topic[] | Prevalence | Effects | TopicsChoice;

/** The options of {@link writeFigure}. */
export interface FigureOptions extends DrawingOptions {
  /** The model that gave the result. Its words label the topics that have no name. */
  model?: Model;
}

/**
 * Draws a result as a standalone SVG file.
 *
 * @param path The output file, whose name ends in `.svg`. An existing file is replaced only once the new one is complete.
 * @param result What {@link Model.topics}, {@link Model.prevalence}, {@link Model.effects} or `chooseTopics` returned.
 * @param options The model, the topics to draw, the title and the width.
 * @returns Resolves once the file is written.
 * @example
 * await writeFigure("parties.svg", await model.prevalence(corpus, { by: "party" }), { model, topics: [3, 0] });
 */
export async function writeFigure(path: string, result: FigureSource, options: FigureOptions = {}): Promise<void> {
  return (await import("./figure-writer.js")).writeFigureFile(path, result, options);
}
