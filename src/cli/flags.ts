// Command-line flags, derived from the library's option tables.
import { type Command, Option as Flag } from "commander";
import { formatLibraryOption, type OptionFormatter, type OptionValue } from "../core/format.js";
import { type Option, toFlagName } from "../core/options.js";

type AnyOptionTable = Record<string, Option<unknown>>;

export const INPUT_HELP =
  "JSON, CSV, TSV, xlsx, Parquet, TMX or text files, directories, or - for standard input; LANG= in front sets the language";

/**
 * Adds a flag under the help heading `heading` for each option of `table` that has help text.
 * The flags have no default values: the library applies those, so that a preset can replace them.
 */
export function addFlags(command: Command, heading: string, table: AnyOptionTable): void {
  command.optionsGroup(`${heading}:`);
  for (const [name, option] of Object.entries(table)) {
    if (option.help) addFlag(command, toFlagName(name), option);
  }
  command.optionsGroup("Options:");
}

function addFlag(command: Command, flagName: string, option: Option<unknown>): void {
  const help = formatFlagHelp(option);
  if (option.placeholder) {
    const placeholder = option.isValueOptional ? `[${option.placeholder}]` : `<${option.placeholder}>`;
    command.option(`--${flagName} ${placeholder}`, help, (text, previous: unknown) => {
      const value = option.parseFlag?.(text) ?? text;
      return Array.isArray(previous) ? previous.concat(value) : value;
    });
  } else if (option.isOptIn) {
    command.option(`--${flagName}`, help);
  } else {
    // The help shows the positive and the negated flag as one entry.
    const positiveFlag = Object.assign(new Flag(`--${flagName}`, help), { flags: `--[no-]${flagName}` });
    command.addOption(positiveFlag).addOption(new Flag(`--no-${flagName}`).hideHelp());
  }
}

function formatFlagHelp({ help, choices, default: defaultValue }: Option<unknown>): string {
  const prefix = choices ? `${choices.join(" | ")}: ` : "";
  const suffix = defaultValue === undefined ? "" : ` (default: ${defaultValue === true ? "on" : defaultValue})`;
  return `${prefix}${help}${suffix}`;
}

/** Returns the parsed values of the flags that `tables` declare, as library options. */
export function pickFlags<Options>(command: Command, ...tables: AnyOptionTable[]): Options {
  const entries = Object.entries(command.opts()).filter(([name]) => tables.some((table) => table[name]?.help));
  return Object.fromEntries(entries) as Options;
}

/** The argument parser of a repeatable flag. */
export function appendFlagValue(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}

/** Returns an option as it is typed on the command line: `--links`, `--links none`, `--stem` or `--no-stem`. */
export function formatFlag(name: string, value?: OptionValue): string {
  const flagName = toFlagName(name);
  if (value === undefined || value === true) return `--${flagName}`;
  if (value === false) return `--no-${flagName}`;
  const text = typeof value === "object" ? value.join(",") : String(value);
  return `--${flagName} ${/^\S+$/.test(text) ? text : JSON.stringify(text)}`;
}

/** Returns a formatter that shows the flags of `command` as flags, and any other option as a key of a JSON spec. */
export function createSpecOptionFormatter(command: Command): OptionFormatter {
  const flagNames = new Set(command.options.map((flag) => flag.attributeName()));
  return (name, value) => (flagNames.has(name) ? formatFlag(name, value) : formatLibraryOption(name, value));
}
