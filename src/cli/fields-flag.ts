// The flag that selects the metadata fields to index.
import type { Command } from "commander";
import type { IndexOptions } from "../tasks/search/options.js";

export function addFieldsFlag(command: Command): Command {
  const help = "metadata fields to index besides the text, with their weights, like title=3,summary";
  return command.option("--fields <list>", help, (text, previous: string[] = []) => [...previous, ...text.split(",")]);
}

/** Converts items such as `title=3`, or `title` for weight 1, to the `fields` option, which the library validates. */
export function parseFieldsFlag(items: string[] | undefined): IndexOptions["fields"] {
  const parseItem = (item: string) => {
    const [name, weight = "1"] = item.split(/=(?=[^=]*$)/);
    return [name.trim(), Number(weight) || weight];
  };
  return items && Object.fromEntries(items.map(parseItem));
}
