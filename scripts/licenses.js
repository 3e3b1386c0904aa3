import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Returns the text of the license files in the `directory` of a package or a crate. */
export function readLicenses(directory) {
  const files = readdirSync(directory, { withFileTypes: true }).filter((entry) => entry.isFile());
  const licenseFiles = files.filter(({ name }) => /^(licen[cs]e|copying|notice)/i.test(name));
  return licenseFiles.map(({ name }) => readFileSync(join(directory, name), "utf8")).join("\n");
}
