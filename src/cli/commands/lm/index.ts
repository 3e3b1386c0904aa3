import type { Command } from "commander";
import * as adapt from "./adapt.js";
import * as build from "./build.js";
import * as evaluate from "./evaluate.js";
import * as score from "./score.js";

export function defineCommand(command: Command): void {
  command.description("build and score n-gram models, and adapt them to a story");
  for (const [name, subcommand] of Object.entries({ build, score, adapt, evaluate })) {
    subcommand.defineCommand(command.command(name));
  }
}
