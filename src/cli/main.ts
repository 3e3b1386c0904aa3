#!/usr/bin/env node
// The executable. Loading a command takes longer than starting Node, so a plain `--help` is answered from the pages
// that `scripts/render-help.js` generated at build time. All other arguments go to the program.

interface HelpPage {
  command: string;
  width: number;
  text: string;
}

/** Returns the widest page that fits the terminal, if `args` is a plain help request such as `lm build --help`. */
function findHelpPage(args: string[]): string | undefined {
  if (args.at(-1) !== "--help" && args.at(-1) !== "-h") return undefined;
  // An `import` of "node:fs" would also load its stream and promise modules.
  const { readFileSync } = process.getBuiltinModule("node:fs");
  const pages: HelpPage[] = JSON.parse(readFileSync(new URL("help.json", import.meta.url), "utf8"));
  const requestedCommand = args.slice(0, -1).join(" ");
  const terminalWidth = process.stdout.columns ?? 80;
  return pages.findLast(({ command, width }) => command === requestedCommand && width <= terminalWidth)?.text;
}

const helpPage = findHelpPage(process.argv.slice(2));
if (helpPage) {
  console.log(helpPage);
} else {
  const { runProgram } = await import("./program.js");
  await runProgram();
}
