import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** Returns the contents of every regular file under `directory`, by relative path. */
export function readDirectoryContents(directory) {
  return Object.fromEntries(
    readdirSync(directory, { recursive: true })
      .filter((name) => statSync(join(directory, name), { throwIfNoEntry: false })?.isFile())
      .map((name) => [name, readFileSync(join(directory, name), "latin1")]),
  );
}
