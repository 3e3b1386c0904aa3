// Usage examples, the check for repeated flags, and the format of usage errors.
import { Command, type ErrorOptions, type Option as Flag } from "commander";
import type { OptionValue } from "../core/format.js";
import { suggestName } from "../core/options.js";
import { formatFlag } from "./flags.js";

/** The prefix of each of Commander's messages. The program's name replaces it. */
const COMMANDER_PREFIX = "error: ";

const firstExamples = new WeakMap<Command, string>();

/** Appends `examples` to the command's help. The first one also follows each usage error of the command. */
export function addExamples(command: Command, ...examples: string[]): void {
  const lines = examples.map((example) => `crosstopic ${example}`);
  command.addHelpText("after", `\nExamples:\n  ${lines.join("\n  ")}`);
  firstExamples.set(command, lines[0]);
}

/** A command that reports a usage error on one line: the problem, the name that was probably meant, and an example. */
export class CliCommand extends Command {
  constructor(name?: string) {
    super(name);
    // Commander would put its own suggestion on a second line.
    this.showSuggestionAfterError(false);
  }

  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  /**
   * Adds `flag`, and makes it a usage error for an occurrence to replace a different value, which Commander would
   * discard. `--x` and `--no-x` set the same value. A flag whose value is an array appends to it, and so may repeat.
   */
  override addOption(flag: Flag): this {
    const name = flag.attributeName();
    const eventName = `option:${flag.name()}`;
    let previous: OptionValue | undefined;
    // Commander's own listener, which stores the value, runs between these two.
    this.on(eventName, () => {
      previous = this.getOptionValueSource(name) === "cli" ? this.getOptionValue(name) : undefined;
    });
    super.addOption(flag);
    return this.on(eventName, () => {
      const current = this.getOptionValue(name);
      if (previous === undefined || previous === current || Array.isArray(current)) return;
      const conflict = `${formatFlag(name, previous)} conflicts with ${formatFlag(name, current)}`;
      this.error(`${conflict}. Pass only one of them.`, { code: "commander.conflictingOption" });
    });
  }

  override error(message: string, options?: ErrorOptions): never {
    const problem = message.startsWith(COMMANDER_PREFIX) ? message.slice(COMMANDER_PREFIX.length) : message;
    const suggestion = this.#findSuggestion(options?.code);
    const example = firstExamples.get(this);
    const sentences = [
      problem.endsWith(".") ? problem : `${problem}.`,
      suggestion && `Did you mean ${suggestion}?`,
      example && `For example: ${example}`,
    ];
    return super.error(`crosstopic: ${sentences.filter(Boolean).join(" ")}`, options);
  }

  /** Returns the known command or flag that is closest to the unknown one, if `errorCode` reports an unknown one. */
  #findSuggestion(errorCode?: string): string | undefined {
    const help = this.createHelp();
    if (errorCode === "commander.unknownCommand") {
      const commandNames = help.visibleCommands(this).map((command) => command.name());
      return suggestName(this.args[0], commandNames);
    }
    // Known flags have been removed from `args`.
    const unknownFlag = this.args.find((arg) => arg.startsWith("--"));
    if (errorCode !== "commander.unknownOption" || !unknownFlag) return undefined;
    const flagNames = help.visibleOptions(this).map((option) => option.name());
    const flagName = suggestName(unknownFlag.slice("--".length), flagNames);
    return flagName && `--${flagName}`;
  }
}
