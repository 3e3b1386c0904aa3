import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { packPackage } from "../../scripts/npm-pack.js";
import { ROOT } from "./files.ts";

export const MANIFEST = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** Installs the files that `npm pack` would pack, and only their dependencies. Returns the package's directory. */
export function installPackage(projectDirectory) {
  const packageDirectory = join(projectDirectory, "node_modules/crosstopic");
  for (const { path } of packPackage(ROOT, "--dry-run").files) cpSync(join(ROOT, path), join(packageDirectory, path));
  const createLink = (target, name) => {
    const path = join(projectDirectory, "node_modules", name);
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  };
  for (const name of Object.keys(MANIFEST.dependencies)) createLink(join(ROOT, "node_modules", name), name);
  createLink(join(packageDirectory, MANIFEST.bin.crosstopic), ".bin/crosstopic");
  return packageDirectory;
}
