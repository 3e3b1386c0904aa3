// Formats a corpus as the arguments of a command, for messages that suggest one.
import { quoteForShell } from "../../core/format.js";
import { toFlagName } from "../../core/options.js";
import { FILE_OPTIONS } from "../../io/readers/text.js";
import { FileCorpus } from "./corpus.js";
import type { Documents } from "./document.js";

/** Returns the inputs and read options of `documents`, then `extraArguments`, quoted for a POSIX shell. */
export function formatShellArguments(documents: Documents, extraArguments: string[]): string {
  if (!(documents instanceof FileCorpus)) return ["INPUT...", ...extraArguments.map(quoteForShell)].join(" ");
  const readFlags = Object.entries(documents.options).flatMap(([name, value]) => {
    if (typeof value === "boolean") return `--${value ? "" : "no-"}${toFlagName(name)}`;
    const isDefault = name === "encoding" && value === FILE_OPTIONS.encoding.default;
    return isDefault ? [] : [`--${toFlagName(name)}`, String(value)];
  });
  return [...documents.inputs, ...readFlags, ...extraArguments].map(quoteForShell).join(" ");
}
