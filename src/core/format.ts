// Formatting of values, numbers and option names in messages.

const MAX_VALUE_LENGTH = 60;

/** Returns a user's value quoted, escaped and truncated to `MAX_VALUE_LENGTH` characters. */
export function formatValue(value: unknown): string {
  const text = stringifyValue(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH - 3)}...` : text;
}

function stringifyValue(value: unknown): string {
  if (value instanceof Promise) return "a promise, which needs await";
  try {
    return typeof value === "string" || typeof value === "object" ? (JSON.stringify(value) ?? "") : String(value);
  } catch {
    // The value is circular, contains a BigInt, or is nested too deeply.
    return "an object";
  }
}

/** Returns `12,345` in every locale. */
export function formatInteger(value: number): string {
  return value.toLocaleString("en");
}

/** Returns `1 topic` or `1,000 topics`. */
export function formatCount(count: number, noun: string): string {
  return `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Returns `a and b` or `a, b and c`. */
export function formatList(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** Returns `350 MB` or `1.2 GB`. */
export function formatBytes(byteCount: number): string {
  const [amount, unit] = byteCount < 1e9 ? [byteCount / 1e6, "MB"] : [byteCount / 1e9, "GB"];
  return `${amount.toLocaleString("en", { maximumFractionDigits: unit === "GB" ? 1 : 0 })} ${unit}`;
}

export type OptionValue = string | number | boolean | readonly string[];
export type OptionFormatter = (name: string, value?: OptionValue) => string;

/** Returns `"links"` or `{ links: "none" }`. */
export const formatLibraryOption: OptionFormatter = (name, value) =>
  value === undefined ? `"${name}"` : `{ ${name}: ${JSON.stringify(value)} }`;

let optionFormatter = formatLibraryOption;

/** Returns an option as the user writes it: `{ links: "none" }` in a program, `--links none` in the CLI. */
export function formatOption(name: string, value?: OptionValue): string {
  return optionFormatter(name, value);
}

/** Sets how the messages of this process name options. Only the CLI calls this, once, before its command runs. */
export function setOptionFormatter(formatter: OptionFormatter): void {
  optionFormatter = formatter;
}

let commandLine: string | undefined;

/** Returns the end of a sentence that says how to repeat the current call with the boolean option `name` set. */
export function formatRetry(name: string): string {
  const option = formatOption(name, true);
  return commandLine ? `run:\n  ${commandLine} ${option}` : `set ${option}.`;
}

/** Sets the shell command that `formatRetry` extends. Only the CLI calls this, for a command that takes flags. */
export function setCommandLine(args: string[]): void {
  commandLine = args.map(quoteForShell).join(" ");
}

/** Quotes `argument` for a POSIX shell. */
export function quoteForShell(argument: string): string {
  return /^[\w./:=+@,-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
