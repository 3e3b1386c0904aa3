// The flags and the output of the commands that draw a figure if `--output` names an SVG file.
import type { Command } from "commander";
import { type FigureSource, writeFigure } from "../api/figures.js";
import type { Model } from "../api/model.js";
import { createOptionError } from "../core/errors.js";
import { formatOption } from "../core/format.js";
import { resolveOptions } from "../core/options.js";
import { checkRequestedTopics, DRAWING_OPTIONS, type DrawingOptions, isFigurePath } from "../output/figures/options.js";
import { addFlags, pickFlags } from "./flags.js";

export { isFigurePath };

/** Adds the flags of figures. A command without a model sets `hasTopics` to false, and gets no `--topics`. */
export function addFigureFlags(command: Command, { hasTopics = true } = {}): void {
  addFlags(command, "Figure", getOptionTable(hasTopics));
}

/**
 * Returns the function that draws a result to `--output`, or undefined if that does not name an SVG file. Call it before
 * the work starts: it throws for an invalid flag, and for a flag of figures without an SVG file.
 */
export function createFigureWriter(
  command: Command,
  model?: Model,
): ((result: FigureSource) => Promise<void>) | undefined {
  const { output } = command.opts<{ output?: string }>();
  const options = pickFlags<DrawingOptions>(command, getOptionTable(model !== undefined));
  if (output === undefined || !isFigurePath(output)) {
    const [name] = Object.keys(options);
    if (name === undefined) return undefined;
    throw createOptionError(`The option ${formatOption(name)} applies only to a figure. Add -o figure.svg.`);
  }
  const { topics } = resolveOptions(DRAWING_OPTIONS, options);
  checkRequestedTopics(topics, [...Array(model?.summary.topics ?? 0).keys()]);
  return (result) => writeFigure(output, result, { ...options, model });
}

function getOptionTable(hasTopics: boolean) {
  const { topics, ...layoutOptions } = DRAWING_OPTIONS;
  return hasTopics ? DRAWING_OPTIONS : layoutOptions;
}
