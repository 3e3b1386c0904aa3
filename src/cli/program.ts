// The command registry, and the mapping from errors to exit statuses.
import { type Command, CommanderError } from "commander";
import { CrosstopicError, isClosedPipe, toFileError } from "../core/errors.js";
import { setCommandLine, setOptionFormatter } from "../core/format.js";
import { requireStartupMemory } from "../core/memory.js";
import { VERSION } from "../core/version.js";
import { createSpecOptionFormatter, formatFlag } from "./flags.js";
import { sanitizeText } from "./print.js";
import { CliCommand } from "./usage.js";

/** The loader of each command's module, grouped by help heading. */
const COMMANDS_BY_HEADING = {
  "Learn topics": {
    demo: () => import("./commands/demo.js"),
    check: () => import("./commands/check.js"),
    "choose-topics": () => import("./commands/choose-topics.js"),
    train: () => import("./commands/train.js"),
    import: () => import("./commands/import.js"),
  },
  "Read them": {
    topics: () => import("./commands/topics.js"),
    documents: () => import("./commands/documents.js"),
    name: () => import("./commands/name.js"),
    edit: () => import("./commands/edit.js"),
    report: () => import("./commands/report.js"),
    prevalence: () => import("./commands/prevalence.js"),
    effects: () => import("./commands/effects.js"),
    export: () => import("./commands/export.js"),
  },
  "Use a model": {
    infer: () => import("./commands/infer.js"),
    index: () => import("./commands/index.js"),
    search: () => import("./commands/search.js"),
    classify: () => import("./commands/classify.js"),
    lexicon: () => import("./commands/lexicon.js"),
    pair: () => import("./commands/pair.js"),
    lm: () => import("./commands/lm/index.js"),
  },
  "Study models": {
    evaluate: () => import("./commands/evaluate.js"),
    compare: () => import("./commands/compare.js"),
    experiment: () => import("./commands/experiment.js"),
    worker: () => import("./commands/worker.js"),
  },
};

/** The commands that read training options from a JSON spec, and not from flags. */
const SPEC_COMMANDS = new Set(["experiment", "worker"]);

const HELP_FOOTER = `
Start with "crosstopic demo".
"crosstopic COMMAND --help" shows flags and examples.`;

/** Creates the program. If `commandName` is a known command, only that command's module is loaded. */
export async function createProgram(commandName?: string): Promise<Command> {
  const program = new CliCommand("crosstopic")
    .description("Finds topics that mean the same thing in every language of a corpus.")
    .version(VERSION)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText("after", HELP_FOOTER)
    .exitOverride();
  const commands = Object.entries(COMMANDS_BY_HEADING).flatMap(([heading, loaders]) =>
    Object.entries(loaders).map(([name, loadModule]) => ({ heading, name, loadModule })),
  );
  const requestedCommand = commands.find(({ name }) => name === commandName);
  for (const { heading, name, loadModule } of requestedCommand ? [requestedCommand] : commands) {
    const { defineCommand } = await loadModule();
    defineCommand(program.command(name).helpGroup(`${heading}:`));
  }
  return program.commandsGroup("Help:").helpCommand(true);
}

/** Runs the command that `process.argv` names. */
export async function runProgram(): Promise<void> {
  // A closed pipe ends the command only when it next prints a result, by which time its files are saved.
  process.stdout.on("error", (cause) => {
    if (isClosedPipe(cause)) return;
    const error = toFileError("write", "standard output", cause);
    printError(error);
    process.exit(getExitStatus(error));
  });
  process.stderr.on("error", () => {});
  try {
    requireStartupMemory();
    const program = await createProgram(process.argv[2]);
    program.hook("preAction", (_, command) => {
      const readsSpec = SPEC_COMMANDS.has(command.name());
      setOptionFormatter(readsSpec ? createSpecOptionFormatter(command) : formatFlag);
      if (!readsSpec) setCommandLine(["crosstopic", ...process.argv.slice(2)]);
    });
    await program.parseAsync();
  } catch (error) {
    printError(error);
    const exitStatus = getExitStatus(error);
    // Exit as soon as both streams are flushed. An abandoned native task would otherwise keep the process alive.
    process.stdout.write("", () => process.stderr.write("", () => process.exit(exitStatus)));
  }
}

function printError(error: unknown): void {
  // Commander has already printed its own errors.
  if (error instanceof CommanderError || isClosedPipe(error)) return;
  console.error(error instanceof CrosstopicError ? `crosstopic: ${sanitizeMessage(error)}` : error);
}

/** Only `NO_BRIDGE` has several lines, so that its commands can be copied. Any other line break is a user's text. */
function sanitizeMessage({ code, message }: CrosstopicError): string {
  return (code === "NO_BRIDGE" ? message.split("\n") : [message]).map(sanitizeText).join("\n");
}

function getExitStatus(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // A consumer such as `head` closes the pipe when it has read enough, which is not a failure.
  if (isClosedPipe(error)) return Number(process.exitCode ?? 0);
  if (!(error instanceof CrosstopicError) || error.code === "NATIVE_UNAVAILABLE") return 1;
  return error.code === "ABORTED" ? 130 : 2;
}
