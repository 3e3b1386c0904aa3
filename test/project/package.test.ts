// The package as a user's project sees it. scripts/verify-release.js installs the real tarballs, with the registry.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { nodeFileTrace } from "@vercel/nft";
import { buildSync } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createTempDirectory, NEWS_FILES, ROOT } from "../support/files.ts";
import { installPackage, MANIFEST } from "../support/package.ts";

const TYPED_PROGRAM = `
  import { CrosstopicError, type Model, train } from "crosstopic";
  export const model: Promise<Model> = train([{ lang: "en", text: "a" }], { topics: 2 });
  export const code = (error: unknown) => error instanceof CrosstopicError && error.code;
  // @ts-expect-error
  train([], { topics: "two" });
  // @ts-expect-error
  train([], { signal: 1 });`;
const cwd = createTempDirectory({
  "typed.mts": TYPED_PROGRAM,
  "typed.cts": TYPED_PROGRAM,
  "search-types.mts": readFileSync(join(ROOT, "test/fixtures/search-types.mts"), "utf8"),
  "app.mjs": `
    import { readCorpus, train } from "crosstopic";
    readCorpus(${JSON.stringify(NEWS_FILES[0])}).then((corpus) => train(corpus, { topics: 2, iterations: 2 })).then(
      ({ languages }) => console.log(languages.join()),
      ({ code, message }) => console.log(code, message),
    );`,
});
const runNode = (...args) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
const getOutput = (...args) => runNode(...args).output.join("");
let installed, binary;

beforeAll(() => {
  installed = installPackage(cwd);
  binary = readdirSync(join(installed, "binding")).find((name) => name.endsWith(".node"));
});

test("the tarball holds only what users need", () => {
  const expectedPattern = /^(dist\/[^.]+\.(js|css|json|d\.cts)|examples\/.*|binding\/(binding\.cjs|.*\.node))$/;
  const files = readdirSync(installed, { recursive: true }).filter((path) => /\.|^LICENSE/.test(path));
  expect(files.filter((path) => !expectedPattern.test(path)).sort()).toEqual([
    "LICENSE",
    "README.md",
    "index.d.ts",
    "package.json",
  ]);
});

test("the dependencies are exactly the packages that the code imports", () => {
  const scripts = readdirSync(join(installed, "dist"), { recursive: true }).filter((path) => path.endsWith(".js"));
  const code = scripts.map((path) => readFileSync(join(installed, "dist", path), "utf8")).join("\n");
  const imports = code.matchAll(/(?:^(?:import|export) .*from |\bimport\(|\brequire\()"((?:@[\w-]+\/)?[\w:-]+)["/]/gm);
  const names = [...imports].map(([, name]) => name).filter((name) => !isBuiltin(name));
  const { dependencies, peerDependencies } = MANIFEST;
  expect(new Set(names)).toEqual(new Set(Object.keys({ ...dependencies, ...peerDependencies })));
});

test.each([
  ["nodenext", "nodenext"],
  ["node16", "node16"],
  ["preserve", "bundler"],
])("the types resolve from ESM and CommonJS with no other types: module %s, resolution %s", (module, resolution) => {
  const flags = ["--noEmit", "--strict", "--lib", "es2022", "--module", module, "--moduleResolution", resolution];
  const files = ["typed.mts", "typed.cts", "search-types.mts"];
  const tsc = spawnSync(join(ROOT, "node_modules/.bin/tsc"), [...flags, ...files], { cwd });
  expect([tsc.status, String(tsc.stdout)]).toEqual([0, ""]);
});

test.each(["esm", "cjs"])(
  "a bundle (%s) works with crosstopic external, and otherwise says to make it so",
  (format) => {
    const outfile = join(cwd, `bundle/app.${format === "esm" ? "mjs" : "cjs"}`);
    const runBundle = (...external) => {
      const entryPoints = [join(cwd, "app.mjs")];
      buildSync({ entryPoints, outfile, format, external, bundle: true, platform: "node", logLevel: "silent" });
      return getOutput(outfile);
    };
    expect(runBundle("crosstopic")).toBe("en\n");
    expect(runBundle("bullmq", "ioredis")).toMatch(/^NATIVE_UNAVAILABLE .* mark it as external/);
  },
);

test("a file tracer finds everything that is loaded by path", async () => {
  const { fileList } = await nodeFileTrace([join(ROOT, "dist/index.js")], { base: ROOT });
  const expectedFiles = [`binding/${binary}`, "dist/chunks/page.js", "node_modules/myanmar-tools/package.json"];
  expect([...fileList]).toEqual(expect.arrayContaining(expectedFiles.map((path) => join(path))));
});

function hideBinary() {
  const path = join(installed, "binding", binary);
  renameSync(path, `${path}.hidden`);
  onTestFinished(() => renameSync(`${path}.hidden`, path));
  return path;
}

test("a missing binary is reported with the platform and the package that holds it", () => {
  hideBinary();
  const expectedPackage = binary.replace(/^crosstopic\.(.*)\.node$/, "crosstopic-$1");
  expect(getOutput("app.mjs")).toContain(
    `NATIVE_UNAVAILABLE The native core did not load on ${process.platform}-${process.arch}`,
  );
  expect(getOutput("app.mjs")).toContain(`the package ${expectedPackage} is not installed`);
  expect(runNode(join(installed, MANIFEST.bin.crosstopic), "--help").status).toBe(0);
});

test("a binary that the system cannot load is reported with the system's message", () => {
  const path = hideBinary();
  writeFileSync(path, "not a library ".repeat(100));
  const cause = getOutput(
    "-e",
    `try { require(${JSON.stringify(path)}) } catch ({ message }) { console.log(message) }`,
  );
  expect(cause).toContain(binary);
  expect(getOutput("app.mjs")).toContain(`with Node ${process.versions.node}: ${cause.trim()}`);
  rmSync(path);
});

test("the release workflow builds every target, and installs every platform", () => {
  const workflow = readFileSync(join(ROOT, ".github/workflows/release.yml"), "utf8");
  const listValues = (key) => [...workflow.matchAll(new RegExp(`\\{ ${key}: ([\\w-]+)`, "g"))].map(([, name]) => name);
  expect(listValues("target")).toEqual(MANIFEST.napi.targets);
  expect(new Set(listValues("platform")).size).toBe(MANIFEST.napi.targets.length);
});
