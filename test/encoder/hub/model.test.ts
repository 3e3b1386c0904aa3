import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { openWordVectorSource } from "../../../lib/encoder/open.js";
import { createTempDirectory } from "../../support/files.js";
import {
  computeExpectedVectors,
  createModelFiles,
  embedWords,
  listMatches,
  MODEL_FILES,
  MODEL_NAME,
  useHubFixture,
  WEIGHTS_FILE,
  WORDS,
} from "../../support/hub-fixture.js";
import { computeEtag } from "../../support/hub-server.js";

const fixture = useHubFixture();
const EXPECTED = await computeExpectedVectors();
const NEWER_FILES = createModelFiles({ hasDense: true, seed: 2 });

const listRequestedFiles = () => fixture.hub.requests.map(({ file }) => file);
const readRef = () => readFileSync(join(fixture.modelCache, "refs/main"), "utf8");
const clearVectorCache = () => vi.stubEnv("CROSSTOPIC_CACHE", createTempDirectory());

describe("the cache", () => {
  test("has the layout of huggingface_hub", async () => {
    const commit = fixture.hub.publish(MODEL_NAME, MODEL_FILES);
    expect(await embedWords()).toEqual(EXPECTED);
    expect(readRef()).toBe(commit);
    for (const [file, content] of Object.entries(MODEL_FILES)) {
      const path = join(fixture.modelCache, "snapshots", commit, file);
      expect(readlinkSync(path)).toBe(`${"../".repeat(file.split("/").length + 1)}blobs/${computeEtag(file, content)}`);
      expect(readFileSync(path).equals(content)).toBe(true);
    }
    expect(existsSync(join(fixture.modelCache, ".no_exist", commit, "special_tokens_map.json"))).toBe(true);
  });

  test("holds the files in the snapshot without symbolic links", async () => {
    vi.stubEnv("HF_HUB_DISABLE_SYMLINKS", "1");
    expect(await embedWords()).toEqual(EXPECTED);
    expect(lstatSync(join(fixture.modelCache, "snapshots", readRef(), WEIGHTS_FILE)).isFile()).toBe(true);
    expect(listMatches(fixture.modelCache, "blobs/*")).toEqual([]);
  });

  test("replaces a deleted blob", async () => {
    await embedWords();
    rmSync(join(fixture.modelCache, "blobs", computeEtag(WEIGHTS_FILE, MODEL_FILES[WEIGHTS_FILE])));
    clearVectorCache();
    expect(await embedWords()).toEqual(EXPECTED);
  });

  test("reuses the weights if a commit changes only the card", async () => {
    await embedWords();
    const commit = fixture.hub.publish(MODEL_NAME, { ...MODEL_FILES, "README.md": Buffer.from("New") });
    fixture.hub.requests.length = 0;
    const onNotice = vi.fn();
    expect(await embedWords({ onNotice })).toEqual(EXPECTED);
    expect(new Set(fixture.hub.requests.filter(({ method }) => method === "GET").map(({ file }) => file))).toEqual(
      new Set(["README.md"]),
    );
    expect(onNotice).not.toHaveBeenCalled();
    expect(readRef()).toBe(commit);
  });
});

describe("revisions", () => {
  test("all files come from one commit while the branch moves", async () => {
    const commit = fixture.hub.publish(MODEL_NAME, MODEL_FILES);
    await using source = await openWordVectorSource(["en"], { encoder: MODEL_NAME });
    fixture.hub.publish(MODEL_NAME, NEWER_FILES);
    expect((await source.embed(WORDS, "en")).values).toEqual(EXPECTED);
    expect(source).toMatchObject({ name: MODEL_NAME, revision: commit });
    expect(await embedWords()).toEqual(await computeExpectedVectors(NEWER_FILES));
  });

  test("name@revision selects a branch, or a commit that needs no request once it is cached", async () => {
    const commit = fixture.hub.publish(MODEL_NAME, NEWER_FILES, "refs/pr/1");
    const expected = await computeExpectedVectors(NEWER_FILES);
    expect(expected).not.toEqual(EXPECTED);
    expect(await embedWords({ encoder: `${MODEL_NAME}@refs/pr/1` })).toEqual(expected);
    fixture.hub.requests.length = 0;
    clearVectorCache();
    expect(await embedWords({ encoder: `${MODEL_NAME}@${commit}` })).toEqual(expected);
    expect(fixture.hub.requests).toEqual([]);
  });

  test("a failed update leaves the previous commit for offline use", async () => {
    await embedWords();
    fixture.hub.publish(MODEL_NAME, NEWER_FILES);
    fixture.hub.intercept = ({ route }, response) => route === "cdn" && response.writeHead(403).end();
    await expect(embedWords()).rejects.toMatchObject({ code: "CANNOT_DOWNLOAD" });
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    clearVectorCache();
    expect(await embedWords()).toEqual(EXPECTED);
  });
});

describe("without the hub", () => {
  test.each(["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"])("%s uses only the cache", async (variable) => {
    await embedWords();
    fixture.hub.requests.length = 0;
    clearVectorCache();
    vi.stubEnv(variable, "yes");
    expect(await embedWords()).toEqual(EXPECTED);
    const message = expect.stringContaining(`Unset ${variable} to download it`);
    await expect(embedWords({ encoder: "acme/other" })).rejects.toMatchObject({ code: "CANNOT_DOWNLOAD", message });
    expect(fixture.hub.requests).toEqual([]);
  });

  test.each([
    ["closes the connection", (_, response) => response.destroy()],
    ["does not answer", () => true],
    ["fails", (_, response) => response.writeHead(500).end()],
  ])("a cached model works if the server %s", async (_, intercept) => {
    await embedWords();
    clearVectorCache();
    vi.stubEnv("HF_HUB_ETAG_TIMEOUT", "0.1");
    fixture.hub.intercept = intercept;
    const onNotice = vi.fn();
    expect(await embedWords({ onNotice })).toEqual(EXPECTED);
    expect(onNotice).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("Using the cached copy"));
  });

  test("a cached commit works without its card, but not without its weights", async () => {
    const commit = fixture.hub.publish(MODEL_NAME, MODEL_FILES);
    await embedWords();
    clearVectorCache();
    fixture.hub.intercept = (_, response) => response.writeHead(503).end();
    rmSync(join(fixture.modelCache, "snapshots", commit, "README.md"));
    expect(await embedWords({ encoder: `${MODEL_NAME}@${commit}` })).toEqual(EXPECTED);
    rmSync(join(fixture.modelCache, "snapshots", commit, WEIGHTS_FILE));
    await expect(embedWords({}, ["new"])).rejects.toThrow("answered HTTP 503");
  });

  test("a mirror's bare 404 is trusted only offline", async () => {
    const { "modules.json": _, ...plainFiles } = MODEL_FILES;
    const plainVectors = await computeExpectedVectors(plainFiles);
    fixture.hub.intercept = ({ file }, response) => file === "modules.json" && response.writeHead(404).end();
    expect(await embedWords()).toEqual(plainVectors);
    expect(existsSync(join(fixture.modelCache, ".no_exist", readRef(), "modules.json"))).toBe(false);
    fixture.hub.intercept = undefined;
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    expect(await embedWords()).toEqual(plainVectors);
    vi.stubEnv("HF_HUB_OFFLINE", "");
    expect(await embedWords()).toEqual(EXPECTED);
  });

  test("a file that is not cached is absent only if the cache records that", async () => {
    await embedWords();
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    rmSync(join(fixture.modelCache, "snapshots", readRef(), "modules.json"));
    await expect(embedWords()).rejects.toThrow("has no complete copy");

    const { "modules.json": _, ...plainFiles } = MODEL_FILES;
    const tree = { format_version: 1, files: Object.fromEntries(Object.keys(plainFiles).map((file) => [file, {}])) };
    mkdirSync(join(fixture.modelCache, "trees"));
    writeFileSync(join(fixture.modelCache, "trees", `${readRef()}.json`), JSON.stringify(tree));
    expect(await embedWords()).toEqual(await computeExpectedVectors(plainFiles));
  });
});

describe("a model that cannot be used", () => {
  test.each([
    ["acme/unknown", /has no such public model \(HTTP 401\)\. Check the name/],
    [`${MODEL_NAME}@v9`, /it has no revision "v9"/],
    [`${MODEL_NAME}@${"a".repeat(40)}`, /it has no revision "a{40}"/],
  ])("%s", async (encoder, message) => {
    await expect(embedWords({ encoder })).rejects.toMatchObject({
      code: "BAD_ENCODER",
      message: expect.stringMatching(message),
    });
    expect(listMatches(fixture.directory, "**/*")).toEqual([]);
  });

  test.each([
    [{ "x-error-code": "GatedRepo" }, /it is gated\. Accept its terms at http.*acme\/tiny, and set HF_TOKEN/],
    [{ "x-error-message": "Invalid credentials in Authorization header" }, /rejected the token/],
  ])("%j", async (headers, message) => {
    fixture.hub.intercept = (_, response) => response.writeHead(401, headers).end();
    await expect(embedWords()).rejects.toThrow(message);
  });

  test("an unsupported architecture is rejected before any weights are requested", async () => {
    fixture.hub.publish(MODEL_NAME, { ...MODEL_FILES, "config.json": Buffer.from('{"model_type": "t5"}') });
    await expect(embedWords()).rejects.toMatchObject({ code: "BAD_ENCODER", message: expect.stringContaining("t5") });
    expect(new Set(listRequestedFiles())).toEqual(new Set(["config.json", "modules.json"]));
  });

  test("a missing tokenizer is reported before any weights are requested", async () => {
    const { "tokenizer.json": _, ...files } = MODEL_FILES;
    fixture.hub.publish(MODEL_NAME, files);
    await expect(embedWords()).rejects.toThrow("it has no tokenizer.json");
    expect(listRequestedFiles()).not.toContain(WEIGHTS_FILE);
  });

  test.each(["../outside", "a/../../outside", "/outside", "..\\outside", "C:outside"])(
    "modules.json has the path %s",
    async (path) => {
      const files = { ...MODEL_FILES, "modules.json": Buffer.from(JSON.stringify([{ type: "Transformer", path }])) };
      fixture.hub.publish(MODEL_NAME, files);
      for (const encoder of [MODEL_NAME, createTempDirectory(files)]) {
        await expect(embedWords({ encoder })).rejects.toMatchObject({
          code: "BAD_ENCODER",
          message: expect.stringContaining("within the model"),
        });
      }
      expect(listRequestedFiles().join()).not.toContain("outside");
    },
  );
});
