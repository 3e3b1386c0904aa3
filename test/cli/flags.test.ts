import { expect, test } from "vitest";
import { createSpecOptionFormatter, formatFlag } from "../../lib/cli/flags.js";
import { createProgram } from "../../lib/cli/program.js";
import { getCommandName, listCommands } from "../support/cli-page.ts";

test.each([
  ["maxDocumentShare", undefined, "--max-document-share"],
  ["links", "none", "--links none"],
  ["topics", 20, "--topics 20"],
  ["stem", true, "--stem"],
  ["learnPriors", false, "--no-learn-priors"],
  ["languages", ["en", "de"], "--languages en,de"],
  ["dateColumn", "Published on", '--date-column "Published on"'],
])("the option %s with the value %j is shown as %s", (name, value, expected) => {
  expect(formatFlag(name, value)).toBe(expected);
});

test("a command that reads a spec shows only its own flags as flags", async () => {
  const [experiment] = (await createProgram("experiment")).commands;
  const formatOption = createSpecOptionFormatter(experiment);
  expect([formatOption("output"), formatOption("links", "none")]).toEqual(["--output", '{ links: "none" }']);
});

/** The flags that accumulate, besides those with the placeholder `<list>` or `<input...>`. */
const REPEATABLE_FLAGS = [
  "--by",
  "--dictionary",
  "--document-links",
  "--reference",
  "--seed-words",
  "--stopwords",
  "--where",
  "--word-vectors",
];

/** Returns the flag values that a new instance of the command parses from `args`. */
async function parseFlags(commandName, ...args) {
  const names = commandName.split(" ");
  const findSubcommand = (parent, name) => parent.commands.find((command) => command.name() === name);
  const command = names.reduce(findSubcommand, await createProgram(names[0]));
  command.configureOutput({ writeErr: () => {} }).parseOptions(args);
  return command.opts();
}

test.each((await listCommands()).map((command) => [getCommandName(command), command.options]))(
  "no repeated flag of %s loses a value",
  async (commandName, flags) => {
    expect(flags).not.toEqual([]);
    for (const flag of flags) {
      const { long, short = long } = flag;
      const parseValue = async (...args) => (await parseFlags(commandName, ...args))[flag.attributeName()];
      const expectConflict = (...args) => expect(parseValue(...args), long).rejects.toThrow("conflicts with");
      const args = flag.required ? [long, "1"] : [long];
      if (flag.variadic || flag.flags.endsWith("<list>") || REPEATABLE_FLAGS.includes(long)) {
        expect((await parseValue(...args, short, "2")).map(String), long).toEqual(["1", "2"]);
        continue;
      }
      expect(await parseValue(...args, ...args), long).toBe(await parseValue(...args));
      if (flag.required) await expectConflict(short, "2", `${long}=1`);
      const negatedFlag = flags.find((other) => other.long === long.replace("--", "--no-"));
      if (!negatedFlag) continue;
      await expectConflict(...args, negatedFlag.long);
      await expectConflict(negatedFlag.long, ...args);
    }
  },
);
