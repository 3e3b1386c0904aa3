import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import seedrandom from "seedrandom";
import { describe, expect, test, vi } from "vitest";
import { ROOT } from "../../support/files.js";
import {
  computeExpectedVectors,
  embedWords,
  listMatches,
  MODEL_FILES,
  MODEL_NAME,
  stubEnvironment,
  useHubFixture,
  WEIGHTS_FILE,
} from "../../support/hub-fixture.js";
import { computeEtag } from "../../support/hub-server.js";

const fixture = useHubFixture();
const WEIGHTS = MODEL_FILES[WEIGHTS_FILE];
const EXPECTED = await computeExpectedVectors();

const isWeightsDownload = ({ route, method, file }) => route === "cdn" && method === "GET" && file === WEIGHTS_FILE;
const listRanges = () => fixture.hub.requests.filter(isWeightsDownload).map(({ headers }) => headers.range);
const getBlobPath = () => join(fixture.modelCache, "blobs", computeEtag(WEIGHTS_FILE, WEIGHTS));
const getPartialPath = () => `${getBlobPath()}.crosstopic.incomplete`;
const getStart = ({ headers }) => Number(/\d+/.exec(headers.range ?? "0")?.[0]);

/** `respond` answers each request for the weights, unless it returns false. */
function interceptWeights(respond): void {
  fixture.hub.intercept = (request, response) => isWeightsDownload(request) && respond(request, response) !== false;
}

function writePartialFile(content: Buffer): void {
  mkdirSync(dirname(getPartialPath()), { recursive: true });
  writeFileSync(getPartialPath(), content);
}

/** Asserts that the failure left no weights in the cache, and that the next run succeeds. */
async function expectRecovery(): Promise<void> {
  expect(existsSync(getBlobPath())).toBe(false);
  expect(listMatches(fixture.modelCache, `snapshots/*/${WEIGHTS_FILE}`)).toEqual([]);
  fixture.hub.intercept = undefined;
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "60");
  expect(await embedWords()).toEqual(EXPECTED);
  expect(listMatches(fixture.modelCache, "**/*.{incomplete,tmp}")).toEqual([]);
}

/** Starts a process that embeds a word. */
function startProcess() {
  const script = `const { openWordVectorSource } = await import("./lib/encoder/open.js");
    const source = await openWordVectorSource(["en"], { encoder: "${MODEL_NAME}", threads: 1 });
    await source.embed(["house"], "en");`;
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT });
}

const waitForPartialFile = (size: number) =>
  vi.waitFor(() => expect(statSync(getPartialPath()).size).toBe(size), { timeout: 60_000, interval: 10 });

describe("resuming", () => {
  test("continues after connections that end at random offsets", async () => {
    const random = seedrandom("1");
    const ends = Array.from({ length: 4 }, () => 1 + Math.floor(random() * (WEIGHTS.length - 1))).sort((a, b) => a - b);
    const remainingEnds = [...ends];
    interceptWeights((request, response) => {
      const start = getStart(request);
      return (
        remainingEnds.length > 0 &&
        response.writeHead(start ? 206 : 200).end(WEIGHTS.subarray(start, remainingEnds.shift()))
      );
    });
    expect(await embedWords()).toEqual(EXPECTED);
    expect(listRanges()).toEqual([undefined, ...ends.map((end) => `bytes=${end}-`)]);
  });

  test.each([
    ["a closed connection", (response) => response.destroy()],
    ["a server error", (response) => response.writeHead(503).end()],
  ])("retries after %s", async (_, respond) => {
    interceptWeights((_, response) => listRanges().length === 1 && respond(response));
    expect(await embedWords()).toEqual(EXPECTED);
    expect(listRanges()).toHaveLength(2);
  });

  test("starts again if the server ignores the range", async () => {
    writePartialFile(WEIGHTS.subarray(0, 1000));
    interceptWeights((_, response) => response.end(WEIGHTS));
    expect(await embedWords()).toEqual(EXPECTED);
    expect(listRanges()).toEqual(["bytes=1000-"]);
  });

  test.each([
    ["corrupt", Buffer.alloc(1000), ["bytes=1000-", undefined]],
    ["too long", Buffer.concat([WEIGHTS, WEIGHTS]), [undefined]],
    ["complete", WEIGHTS, []],
  ])("handles a partial file that is %s", async (_, content, expectedRanges) => {
    writePartialFile(content);
    expect(await embedWords()).toEqual(EXPECTED);
    expect(listRanges()).toEqual(expectedRanges);
  });

  test("continues after an abort", async () => {
    const controller = new AbortController();
    interceptWeights((_, response) => response.write(WEIGHTS.subarray(0, 1000)) || true);
    const embedding = embedWords({ signal: controller.signal });
    await waitForPartialFile(1000);
    controller.abort();
    await expect(embedding).rejects.toMatchObject({ code: "ABORTED" });
    await expectRecovery();
    expect(listRanges()).toEqual([undefined, "bytes=1000-"]);
  });

  test("waits for another process, and continues its download if it is killed", async () => {
    interceptWeights((_, response) => response.write(WEIGHTS.subarray(0, 1000)) || true);
    const other = startProcess();
    const otherError = other.catch((error) => error);
    await waitForPartialFile(1000);
    fixture.hub.intercept = undefined;
    const [onProgress, onNotice] = [vi.fn(), vi.fn()];
    const embedding = embedWords({ onProgress, onNotice });
    await vi.waitFor(() => expect(onProgress.mock.calls.length).toBeGreaterThan(1), { timeout: 60_000 });
    expect(listRanges()).toEqual([undefined]);
    other.child.kill("SIGKILL");
    expect(await embedding).toEqual(EXPECTED);
    expect(await otherError).toMatchObject({ signal: "SIGKILL", stderr: "" });
    expect(listRanges()).toEqual([undefined, "bytes=1000-"]);
    expect(onNotice).toHaveBeenCalledWith(expect.stringMatching(/^Resuming the download of acme\/tiny/));
  });

  test.each(["", "1"])("concurrent runs download once, with HF_HUB_DISABLE_SYMLINKS=%s", async (value) => {
    vi.stubEnv("HF_HUB_DISABLE_SYMLINKS", value);
    expect(await Promise.all([embedWords(), embedWords()])).toEqual([EXPECTED, EXPECTED]);
    expect(listRanges()).toEqual([undefined]);
  });
});

describe("failures leave no broken cache", () => {
  const flipLastBit = (content: Buffer) => Buffer.from(content.with(-1, (content.at(-1) as number) ^ 1));

  test.each([
    ["a changed bit", (_, response) => response.end(flipLastBit(WEIGHTS)), /model.safetensors is corrupt: its hash is/],
    ["extra bytes", (_, response) => response.end(Buffer.concat([WEIGHTS, WEIGHTS])), /is corrupt/],
    ["truncation", (_, response) => response.end(WEIGHTS.subarray(0, 1000)), /truncated after 1,000 of [\d,]+ bytes/],
    ["a refusal", (_, response) => response.writeHead(403).end(), /refused model.safetensors \(HTTP 403\)/],
  ])("%s", async (_, respond, message) => {
    interceptWeights(respond);
    await expect(embedWords()).rejects.toMatchObject({
      code: "CANNOT_DOWNLOAD",
      message: expect.stringMatching(message),
    });
    await expectRecovery();
  });

  test("a stalled response", async () => {
    await embedWords({}, []);
    interceptWeights((_, response) => response.flushHeaders());
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "0.1");
    await expect(embedWords()).rejects.toThrow("no data for 0.1 s");
    await expectRecovery();
  });

  test("a corrupt small file", async () => {
    fixture.hub.intercept = ({ route, method, file }, response, content) =>
      route === "cache" && method === "GET" && file === "config.json" && response.end(flipLastBit(content));
    await expect(embedWords()).rejects.toThrow("config.json is corrupt");
    await expectRecovery();
  });

  test("a full disk", async () => {
    await using handle = await open(import.meta.filename);
    const error = Object.assign(new Error("ENOSPC"), { code: "ENOSPC", errno: -28 });
    writePartialFile(WEIGHTS.subarray(0, 1000));
    interceptWeights(() => {
      vi.spyOn(Object.getPrototypeOf(handle), "appendFile").mockRejectedValueOnce(error);
      return false;
    });
    const message = expect.stringMatching(/the disk is full\. .* set HF_HUB_CACHE/);
    await expect(embedWords()).rejects.toMatchObject({ code: "CANNOT_WRITE", message });
    expect(existsSync(getPartialPath())).toBe(false);
    await expectRecovery();
  });
});

describe("the protocol", () => {
  test("accepts weak ETags and compressed files, with no redirect and no error codes", async () => {
    const commit = fixture.hub.publish(MODEL_NAME, MODEL_FILES);
    fixture.hub.intercept = ({ file }, response, content) => {
      if (!content) return response.writeHead(404).end();
      const body = gzipSync(content);
      const headers = { etag: `W/"${computeEtag(file, content)}"`, "x-repo-commit": commit };
      return response
        .writeHead(200, { ...headers, "content-encoding": "gzip", "content-length": body.length })
        .end(body);
    };
    expect(await embedWords()).toEqual(EXPECTED);
    expect(readFileSync(getBlobPath()).equals(WEIGHTS)).toBe(true);
  });

  test("sends the token to the endpoint and to no other origin", async () => {
    stubEnvironment({ HF_TOKEN: "hf_test" });
    const { hub } = fixture;
    hub.intercept = ({ route, name, revision, file }, response) =>
      route === "cache" &&
      response.writeHead(302, { location: `${hub.cdnUrl}/cdn/${name}/resolve/${revision}/${file}` }).end();
    expect(await embedWords()).toEqual(EXPECTED);
    expect(new Set(hub.requests.map(({ route, headers }) => `${route} ${headers.authorization}`))).toEqual(
      new Set(["hub Bearer hf_test", "cache Bearer hf_test", "cdn undefined"]),
    );
  });

  test.each([
    [{ "x-repo-commit": "../../outside" }, /sent the X-Repo-Commit "\.\.\/\.\.\/outside", expected a hash/],
    [{ "x-repo-commit": "a".repeat(40), etag: '"../../outside"' }, /sent the ETag "\.\.\/\.\.\/outside"/],
    [{}, /sent no X-Repo-Commit/],
  ])("rejects the headers %j", async (headers, message) => {
    fixture.hub.intercept = (_, response) => response.writeHead(200, headers).end();
    await expect(embedWords()).rejects.toThrow(message);
    expect(listMatches(fixture.directory, "**/outside*")).toEqual([]);
  });
});
