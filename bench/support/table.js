/** Prints the header of a Markdown table, and returns a function that prints a row as soon as it is known. */
export function startTable(columns) {
  const widths = Object.values(columns);
  const print = (cells) => console.log(`| ${cells.map((cell, i) => String(cell).padEnd(widths[i])).join(" | ")} |`);
  print(Object.keys(columns));
  print(widths.map((width) => "-".repeat(width)));
  return (...cells) => print(cells);
}

export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
