// Bundles the modules in lib/ into dist/, which is what users install. Node loads a few chunks much faster than many
// modules, and of a development dependency users get only the part that is used.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { build } from "rolldown";
import { hyparquetPatches } from "./hyparquet-patches.js";
import { readLicenses } from "./licenses.js";

/** Returns a comment with the licenses of the packages that `modulePaths` belong to, or "" if there are none. */
function formatLicenseNotice(modulePaths) {
  const getPackageDirectory = (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0] ?? [];
  const licenses = [...new Set(modulePaths.flatMap(getPackageDirectory))].map(
    (directory) => `${directory.replace(/^.*node_modules\//, "")}\n\n${readLicenses(directory)}`,
  );
  // A browser converts CRLF to LF before it checks a script against the page's content security policy.
  return licenses.length > 0 ? `/*\n${licenses.join("\n").replace(/\r|\*\/|</g, "")}*/\n` : "";
}

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

await build({
  input: { index: "lib/index.js", "cli/main": "lib/cli/main.js" },
  platform: "node",
  plugins: [hyparquetPatches],
  external: Object.keys({ ...dependencies, ...peerDependencies }).map((name) => new RegExp(`^${name}($|/)`)),
  output: {
    dir: "dist",
    // Two levels below the package's root, the relative paths to binding/ and examples/ are the same as in lib/.
    chunkFileNames: "chunks/[name]-[hash].js",
    postFooter: ({ moduleIds }) => formatLicenseNotice(moduleIds),
    // Nearly every command needs these modules. The others load on first use.
    codeSplitting: {
      groups: [
        { name: "core", test: /[\\/]lib[\\/](core|model|io[\\/]container)[\\/]/ },
        {
          name: "input",
          test: /[\\/]lib[\\/](input[\\/](corpus|languages)|io[\\/]readers)[\\/](?!encodings|parquet-decoder)/,
        },
      ],
    },
  },
});

// Tests and benchmarks import lib/, which must have the same Parquet decoder as dist/.
const decoderPath = "lib/io/readers/parquet-decoder.js";
await build({ input: decoderPath, platform: "node", plugins: [hyparquetPatches], output: { file: decoderPath } });

// The report's page is one script and one style sheet, beside the module that embeds them.
for (const outdir of ["lib/output/report", "dist/chunks"]) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: ["ts", "css"].map((extension) => ({ in: `src/output/report/page/main.${extension}`, out: "page" })),
    outdir,
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const notice = formatLicenseNotice(inputs.flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 ? path : [])));
  for (const { path, text } of outputFiles) writeFileSync(path, path.endsWith(".js") ? text + notice : text);
}
