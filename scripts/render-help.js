// Writes the help of every command at a few widths, for src/cli/main.ts to print without loading the commands.
import { writeFileSync } from "node:fs";
import { createProgram } from "../lib/cli/program.js";

const WIDTHS = [80, 100, 120];

function renderPages(command, path) {
  const pages = WIDTHS.map((width) => {
    let text = "";
    command.configureOutput({ getOutHelpWidth: () => width, writeOut: (part) => (text += part) }).outputHelp();
    return { command: path.join(" "), width, text: text.trimEnd() };
  });
  return [...pages, ...command.commands.flatMap((child) => renderPages(child, [...path, child.name()]))];
}

writeFileSync("dist/cli/help.json", JSON.stringify(renderPages(await createProgram(), [])));
