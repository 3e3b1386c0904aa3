// Imports point one way, in the order of docs/architecture.md. Type imports and dynamic imports count too.
import { existsSync, globSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT } from "../support/files.ts";

const readSource = (path) => readFileSync(join(ROOT, path), "utf8");
const listFiles = (pattern) => globSync(pattern, { cwd: ROOT }).map((path) => path.replaceAll("\\", "/"));
const getLayer = (file) => file.split("/")[1];

/** Returns the source files that `file` imports. */
function listImports(file) {
  const matches = [...readSource(file).matchAll(/(?:from |import\(?\s*)"(\.[^"]+)\.js"/g)];
  return matches.map(([, path]) => `${posix.join(posix.dirname(file), path)}.ts`);
}

const SOURCE_FILES = listFiles("src/**/*.ts");
/** From the lowest layer to the highest. */
const LAYERS = [...readSource("docs/architecture.md").matchAll(/^\| `src\/([\w.-]+)` /gm)].map(([, name]) => name);

test("the architecture lists every layer of the source", () => {
  expect(new Set(LAYERS)).toEqual(new Set(SOURCE_FILES.map(getLayer)));
});

test("no layer imports from a higher one", () => {
  const getRank = (file) => LAYERS.indexOf(getLayer(file));
  const upwardImports = SOURCE_FILES.flatMap((file) =>
    listImports(file)
      .filter((imported) => getRank(imported) > getRank(file))
      .map((imported) => `${file} imports ${imported}`),
  );
  expect(upwardImports).toEqual([]);
});

test("no source file imports the package's entry point", () => {
  const importsEntryPoint = (file) =>
    listImports(file).includes("src/index.ts") || /^import .* from "crosstopic/m.test(readSource(file));
  expect(SOURCE_FILES.filter(importsEntryPoint)).toEqual([]);
});

test("imports have no cycle", () => {
  const visited = new Set();
  const visit = (file, ancestors) => {
    expect(ancestors, [...ancestors, file].join(" > ")).not.toContain(file);
    if (visited.has(file)) return;
    for (const imported of listImports(file)) visit(imported, [...ancestors, file]);
    visited.add(file);
  };
  for (const file of SOURCE_FILES) visit(file, []);
});

test("the test tree mirrors the source tree", () => {
  const directories = new Set(listFiles("test/**/*.test.ts").map((file) => posix.dirname(file).slice("test".length)));
  const isMirrored = (directory) => directory !== "" && existsSync(join(ROOT, "src", directory));
  expect([...directories].filter((directory) => !isMirrored(directory)).sort()).toEqual([
    "/malformed-input",
    "/project",
  ]);
});

test("the benchmarks, which no compiler checks, import only what exists", async () => {
  const imports = listFiles("bench/**/*.js").flatMap((file) =>
    [...readSource(file).matchAll(/import \{([^}]+)\} from "[./]+(lib\/[^"]+)"/g)].map((match) => [
      file,
      ...match.slice(1),
    ]),
  );
  expect(imports.length).toBeGreaterThan(0);
  for (const [file, names, path] of imports) {
    const module = await import(pathToFileURL(join(ROOT, path)).href);
    expect(Object.keys(module), file).toEqual(expect.arrayContaining(names.match(/(?<!as )\b(?!as )\w+/g)));
  }
});
