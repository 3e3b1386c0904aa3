import { execSync } from "node:child_process";

/** Runs `npm pack` with `flags` in the directory `cwd`, and returns its description of the tarball. */
export function packPackage(cwd, flags) {
  const output = JSON.parse(execSync(`npm pack --json --ignore-scripts ${flags}`, { cwd, stdio: "pipe" }));
  // npm 11 prints an array of tarballs, and npm 12 an object keyed by package name.
  return Object.values(output)[0];
}
