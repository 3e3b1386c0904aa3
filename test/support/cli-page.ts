// Generates docs/cli.md from the definitions of the commands.
import { createProgram } from "../../lib/cli/program.js";

const INTRODUCTION = `# Commands

<!-- Generated. After changing a command: npx vitest run test/project/docs.test.ts --update -->

Results go to standard output, and progress and warnings to standard error. See [input](input.md) for what an \`input\` may be, and the
[exit statuses](limits.md#exit-statuses). Put the model before a flag that takes several inputs. \`crosstopic COMMAND --help\` adds
examples. Flags that several commands have are described [once, at the end](#shared-flags).`;

const listLeaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(listLeaves) : [command]);
export const listCommands = async () => listLeaves(await createProgram());
export const getCommandName = (command) =>
  [command.parent.parent && command.parent.name(), command.name()].filter(Boolean).join(" ");

export function getExamples(command) {
  let help = "";
  command.configureOutput({ writeOut: (part) => (help += part) }).outputHelp();
  return help.split("\nExamples:\n")[1]?.match(/crosstopic .*/g) ?? [];
}

const escapeText = (text) => text.replace(/[*<]/g, "\\$&").replace(/--[a-z-]+/g, "`$&`");
const formatLink = (heading) => `[${heading}](#${heading.toLowerCase().replaceAll(" ", "-")})`;
const formatList = (items) => items.map(({ line }) => line).join("\n");

/** Returns the arguments and flags of `command`, each with its line in the page and its heading in the help. */
function listItems(command) {
  const createItem = (name, syntax, description, heading = "Options:") => ({
    name,
    heading: heading.slice(0, -1),
    line: `- \`${syntax}\`: ${escapeText(description)}`,
  });
  return [
    ...command.registeredArguments.map((argument) => createItem(undefined, argument.name(), argument.description)),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map(({ long, flags, description, helpGroupHeading }) => createItem(long, flags, description, helpGroupHeading)),
  ];
}

export async function renderCliPage() {
  const commands = await listCommands();
  const itemsByLine = Map.groupBy(commands.flatMap(listItems), ({ line }) => line);
  const repeatedItems = [...itemsByLine.values()].flatMap((items) => (items.length > 1 ? items[0] : []));
  // A reference by name would be ambiguous if the flag had two shared definitions.
  const isUnambiguous = ({ name }) => !name || repeatedItems.filter((item) => item.name === name).length === 1;
  const sharedItems = repeatedItems.filter((item) => item.heading !== "Options" || isUnambiguous(item));
  const isShared = ({ line }) => sharedItems.some((item) => item.line === line);
  const sharedGroups = Map.groupBy(sharedItems, ({ heading }) => heading);

  /** Refers to a shared group by a link if the command has all of it, and otherwise to each flag by name. */
  function listReferences(items) {
    const lines = new Set(items.map(({ line }) => line));
    return [...sharedGroups].flatMap(([heading, group]) => {
      const included = group.filter(({ line }) => lines.has(line));
      if (included.length === group.length) return formatLink(heading);
      return included.flatMap(({ name }) => (name ? `\`${name}\`` : []));
    });
  }

  const sections = commands.flatMap((command) => {
    const items = listItems(command);
    const references = listReferences(items);
    return [
      `## ${getCommandName(command)}`,
      `\`crosstopic ${getCommandName(command)} ${command.usage()}\`: ${escapeText(command.description())}.`,
      formatList(items.filter((item) => !isShared(item))),
      references.length > 0 && `Also: ${references.join(", ")}.`,
    ];
  });
  const sharedSections = [...sharedGroups].flatMap(([heading, group]) => [`### ${heading}`, formatList(group)]);
  return `${[INTRODUCTION, ...sections, "## Shared flags", ...sharedSections].filter(Boolean).join("\n\n")}\n`;
}
