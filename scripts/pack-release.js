// Usage: pack-release.js DIRECTORY [TARGET...]
// Packs a release as napi-rs lays it out: a package for each target, from its binary in binding/,
// and the main one, which holds no binary and names the others as optional dependencies.
// Only the packed manifest names them, so `npm ci` in a clone never requests a version that is not published yet.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { NapiCli } from "@napi-rs/cli";
import { readLicenses } from "./licenses.js";
import { packPackage } from "./npm-pack.js";

const ROOT = join(import.meta.dirname, "..");
const [outputDirectory, ...targets] = process.argv.slice(2);
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** The licenses of the crates in a binary require their text to be distributed with it. */
function collectCrateLicenses() {
  const output = execFileSync("cargo", ["metadata", "--locked", "--format-version=1"], {
    cwd: ROOT,
    maxBuffer: 1 << 26,
  });
  const crates = JSON.parse(output).packages.filter(({ source }) => source);
  const formatCrate = ({ name, version, license, repository, manifest_path }) =>
    `${name} ${version} (${license}) ${repository ?? ""}\n\n${readLicenses(dirname(manifest_path))}`;
  return crates.map(formatCrate).join("\n\n");
}

const cwd = mkdtempSync(join(tmpdir(), "crosstopic-release-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
for (const { path } of packPackage(ROOT, "--dry-run").files)
  cpSync(join(ROOT, path), join(cwd, path.replace(/^binding(?=.*\.node$)/, "artifacts")));

const { scripts, devDependencies, ...manifest } = readJson(join(ROOT, "package.json"));
if (targets.length > 0) manifest.napi.targets = targets;
// Trusted publishing rejects a package whose manifest does not name the repository that built it.
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
if (repository) manifest.repository = { type: "git", url: `git+${server}/${repository}.git` };
writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest, null, 2));

const napi = new NapiCli();
await napi.createNpmDirs({ cwd });
await napi.artifacts({ cwd });
await napi.prePublish({ cwd, tagStyle: "npm", ghRelease: false, skipOptionalPublish: true });

const platforms = readdirSync(join(cwd, "npm")).map((name) => join(cwd, "npm", name));
const licenses = `${readLicenses(ROOT)}\n\nThe binary is built with these Rust crates.\n\n${collectCrateLicenses()}`;
for (const platform of platforms) writeFileSync(join(platform, "LICENSE"), licenses);
mkdirSync(outputDirectory, { recursive: true });
for (const source of [...platforms, cwd]) {
  const { filename, size } = packPackage(source, `--pack-destination "${resolve(outputDirectory)}"`);
  console.log(`${filename}: ${(size / 1e6).toFixed(1)} MB`);
}
