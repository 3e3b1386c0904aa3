// The manual against the product. The README and the guides run as written, on the packed and installed package.
import { exec, execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { createProgram } from "../../lib/cli/program.js";
import * as crosstopic from "../../lib/index.js";
import { getCommandName, getExamples, listCommands, renderCliPage } from "../support/cli-page.ts";
import { createTempDirectory, ROOT } from "../support/files.ts";
import { startHubServer } from "../support/hub-server.ts";
import { installPackage } from "../support/package.ts";
import { createTinyEncoderFiles } from "../support/tiny-encoder.ts";
import { MINILM_NAME } from "../support/word-vectors.ts";

const MANUAL = readdirSync(join(ROOT, "docs"), { recursive: true })
  .filter((path) => path.endsWith(".md"))
  .map((path) => `docs/${path}`);
const PAGES = ["README.md", "CHANGELOG.md", "examples/README.md", ...MANUAL];
const GUIDES = ["README.md", ...MANUAL.filter((page) => page.startsWith("docs/guides/"))];

const readPage = (page) => readFileSync(join(ROOT, page), "utf8");
const FENCE = /^```(\w*)\n(.*?)^```/gms;
const getCodeBlocks = (page, kind) =>
  [...readPage(page).matchAll(FENCE)].flatMap(([, language, code]) => (language === kind ? code : []));
const getProse = (page) => readPage(page).replace(FENCE, "");
const getCommands = (page) =>
  getCodeBlocks(page, "sh").flatMap((code) => code.replaceAll("\\\n", "").match(/^(npx )?crosstopic .*/gm) ?? []);

/** Returns the sample outputs of `page` before and after its first command with `--encoder`. */
function splitSamples(page) {
  const blocks = [...readPage(page).matchAll(FENCE)];
  const encoderIndex = blocks.find(([, language, code]) => language === "sh" && code.includes("--encoder"))?.index;
  const { plain = [], pretrained = [] } = Object.groupBy(
    blocks.filter(([, language]) => language === "text"),
    ({ index }) => (index > (encoderIndex ?? Infinity) ? "pretrained" : "plain"),
  );
  return { plain: plain.map((block) => block[2]), pretrained: pretrained.map((block) => block[2]) };
}
const usesEncoder = (page) => getCommands(page).some((command) => command.includes("--encoder"));

describe("the installed package", () => {
  const project = createTempDirectory();
  let installed;
  beforeAll(() => {
    installed = installPackage(project);
  });

  /** It is asynchronous because this process may be the command's hub server. */
  async function runCommand(command, cwd, env = {}) {
    const { stdout, stderr } = await promisify(exec)(command, { cwd, env: { ...process.env, ...env } });
    return stdout + stderr;
  }

  /** Runs the commands and code of `page`, and returns what they print. */
  async function runPage(page, env = {}) {
    const cwd = createTempDirectory({ "example.mjs": getCodeBlocks(page, "js").join("\n") });
    symlinkSync(join(project, "node_modules"), join(cwd, "node_modules"));
    symlinkSync(join(installed, "examples"), join(cwd, "examples"));
    // The README's `npm start` builds, and then runs the demo.
    const commands = [...(page === "README.md" ? ["npx crosstopic demo"] : []), ...getCommands(page)];
    const steps = commands.map((command) => command.replace("npx ", "node_modules/.bin/"));
    if (getCodeBlocks(page, "js").length > 0) steps.push("node example.mjs");
    const outputs = await Array.fromAsync(steps, (step) => runCommand(step, cwd, env));
    expect(outputs).not.toEqual([]);
    expect(outputs.at(-1) ?? "").not.toMatch(/undefined|NaN/);
    return outputs.join("");
  }

  test.each(GUIDES)("runs the commands and code of %s, and prints what it shows", async (page) => {
    await using hub = await startHubServer({ [MINILM_NAME]: createTinyEncoderFiles() });
    const output = await runPage(page, hub.getEnvironment(createTempDirectory()));
    for (const sample of splitSamples(page).plain) expect(output).toContain(sample);
    expect(hub.requests.length > 0).toBe(usesEncoder(page));
  });

  test.each(GUIDES.filter(usesEncoder))("prints what %s shows with MiniLM", { tags: "pretrained" }, async (page) => {
    const output = await runPage(page);
    expect(output).toContain(MINILM_NAME);
    for (const sample of splitSamples(page).pretrained) expect(output).toContain(sample);
  });

  test("has types that the guides' code satisfies", () => {
    const files = GUIDES.map((page, index) => {
      writeFileSync(join(project, `${index}.mjs`), getCodeBlocks(page, "js").join("\n"));
      return `${index}.mjs`;
    });
    const flags = ["--noEmit", "--strict", "--checkJs", "--module", "nodenext", "--target", "esnext"];
    execFileSync(join(ROOT, "node_modules/.bin/tsc"), [...flags, ...files], { cwd: project, stdio: "inherit" });
  });

  test("loads through require", async () => {
    const script = "require('crosstopic').demo().then((model) => console.log(model.languages.join()))";
    expect(await runCommand(`node -e "${script}"`, project)).toContain("en,de,es,zh\n");
  });
});

test("docs/cli.md is generated from the commands", async () => {
  await expect(await renderCliPage()).toMatchFileSnapshot("../../docs/cli.md");
});

test("every command has an example of itself", async () => {
  for (const command of await listCommands())
    expect(getExamples(command)[0]).toContain(`crosstopic ${getCommandName(command)}`);
});

test.each(PAGES.filter((page) => getCommands(page).length > 0))("the commands of %s parse", async (page) => {
  for (const line of getCommands(page)) {
    const words = line.replace(/^(npx )?crosstopic | +[#&].*/g, "").match(/"[^"]*"|\S+/g);
    const program = (await createProgram(words[0])).hook("preAction", () => {
      throw new Error("parsed");
    });
    await expect(program.parseAsync(words, { from: "user" }), line).rejects.toThrow("parsed");
  }
});

test("docs/api.md lists every function and method", () => {
  const methods = [...readPage("index.d.ts").matchAll(/^ {2}(?!constructor)(\w+)[(<]/gm)].map(([, name]) => name);
  const functions = Object.keys(crosstopic).filter((name) => /^[a-z]/.test(name));
  const listed = [...readPage("docs/api.md").matchAll(/`(\w+)\(/g)].map(([, name]) => name);
  expect(new Set(listed)).toEqual(new Set([...functions, ...methods]));
});

describe("links", () => {
  const getLinks = (page) =>
    [...getProse(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      target: path ? relative(ROOT, join(ROOT, dirname(page), path)) : page,
      anchor,
    }));
  /** Derives anchors from headings as GitHub does. */
  const getAnchors = (page) =>
    [...getProse(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );

  test("lead to files and headings that exist", () => {
    const broken = PAGES.flatMap((page) =>
      getLinks(page)
        .filter(
          ({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !getAnchors(target).includes(anchor)),
        )
        .map(({ target, anchor }) => `${page}: ${target}#${anchor}`),
    );
    expect(broken).toEqual([]);
  });

  test("of the index reach every page", () => {
    const reached = getLinks("docs/README.md").map(({ target }) => target);
    expect(MANUAL.filter((page) => !reached.includes(page))).toEqual(["docs/README.md"]);
  });
});
