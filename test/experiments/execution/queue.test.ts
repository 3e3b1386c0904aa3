import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "node:tls";
import { Queue } from "bullmq";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startWorker } from "../../../lib/index.js";
import { createSpec, omitSeconds, readCsv, runExperiment } from "../../support/experiments.ts";
import { CLI, createTempDirectory, runCli } from "../../support/files.ts";
import { HAS_REDIS, startRedis, startUnresponsiveServer, waitForOutput } from "../../support/redis.ts";

test("an unresponsive server, a closed port and an invalid URL fail quickly, without the password", async () => {
  const { port, close } = await startUnresponsiveServer();
  const redis = `redis://:s3cret@127.0.0.1:${port}`;
  await expect(runExperiment(createSpec({}), { redis })).rejects.toThrow(
    `Cannot use Redis at 127.0.0.1:${port}: no response within 3 seconds`,
  );
  await close();
  for (const [url, expectedMessage] of [
    [redis, /ECONNREFUSED/],
    [redis.replace("redis", "rediz"), /must be a URL like/],
  ]) {
    const { status, stdout, stderr } = runCli(["worker", "--redis", url]);
    expect(status).toBe(2);
    expect(stderr).toMatch(expectedMessage);
    expect(stdout + stderr).not.toContain("s3cret");
  }
});

test.each([
  ["localhost", ["localhost"]],
  ["127.0.0.1", []],
])("rediss://%s sends the SNI names %j", async (host, expectedNames) => {
  const names = [];
  // The server has no certificate, so the handshake fails after the ClientHello.
  const SNICallback = (name, callback) => {
    names.push(name);
    callback(new Error("No certificate."));
  };
  const server = createServer({ SNICallback }).listen(0, host);
  onTestFinished(() => server.close());
  await once(server, "listening");
  const handshakeFailure = once(server, "tlsClientError");
  const redis = `rediss://${host}:${server.address().port}`;
  await expect(startWorker({ redis })).rejects.toMatchObject({ code: "NO_REDIS" });
  await handshakeFailure;
  expect(names).toEqual(expectedNames);
});

describe.skipIf(!HAS_REDIS)("when Redis loses its data", () => {
  const spec = createSpec({ methods: ["doclink"], seeds: [1, 2] });

  /** Starts a server, and an experiment on it with no worker. */
  async function startExperiment() {
    const redis = await startRedis("s3cret");
    onTestFinished(() => redis.stop());
    const connection = { host: "127.0.0.1", port: redis.port, password: "s3cret" };
    const waitUntilQueued = async () => {
      const queue = new Queue("crosstopic", { connection });
      await expect.poll(() => queue.getWaitingCount(), { timeout: 60_000 }).toBe(2);
      await queue.close();
    };
    const [output, notices] = [createTempDirectory(), []];
    const onNotice = (notice) => notices.push(notice);
    const pendingResult = runExperiment(spec, { output, redis: redis.url, onNotice }).catch((error) => error);
    await waitUntilQueued();
    return { redis, output, notices, pendingResult, waitUntilQueued };
  }

  test.each(["restart", "flush"])("in a %s, the jobs are queued again, and a busy worker continues", async (action) => {
    const { redis, output, notices, pendingResult } = await startExperiment();
    // Both actions delete the data synchronously, so it is lost while the first job is active and the second waits.
    let pendingAction;
    const onNotice = (notice) => {
      if (notice.startsWith("Started")) pendingAction ??= Promise.resolve(redis[action]());
    };
    const worker = await startWorker({ redis: redis.url, threads: 1, onNotice });
    onTestFinished(() => worker.close());

    expect((await pendingResult).runs).toEqual({ finished: 2, reused: 0, failed: 0 });
    await pendingAction;
    expect(notices).toContainEqual(expect.stringMatching(/lost \d runs?\. Queued again \(retry 1 of 3\)/));
    const localOutput = createTempDirectory();
    await runExperiment(spec, { output: localOutput });
    expect(omitSeconds(readCsv(output, "results.csv"))).toEqual(omitSeconds(readCsv(localOutput, "results.csv")));
  });

  test("a lost job whose outcome exists counts as finished", async () => {
    const { redis, output, notices, pendingResult } = await startExperiment();
    await runExperiment(spec, { output });
    redis.flush();
    expect((await pendingResult).runs).toEqual({ finished: 2, reused: 0, failed: 0 });
    expect(notices.join()).not.toContain("Queued again");
  });

  test("the fourth consecutive loss is an error", async () => {
    const { redis, pendingResult, waitUntilQueued } = await startExperiment();
    for (let retry = 1; retry <= 3; retry++) {
      redis.flush();
      await waitUntilQueued();
    }
    redis.flush();
    expect(await pendingResult).toMatchObject({
      code: "NO_REDIS",
      message: expect.stringContaining("lost 2 runs after 3 retries"),
    });
  });
});

describe.skipIf(!HAS_REDIS)("with a Redis server", () => {
  let redis;
  beforeAll(async () => {
    redis = await startRedis("s3cret/word");
  });
  afterAll(() => redis.stop());

  test("the results equal those of a local run, even if a worker is killed during a job", async () => {
    const grid = { methods: ["auto"], comparability: [1, 0], seeds: [1, 2], options: { iterations: 3000 } };
    const spec = createSpec(grid, { dictionary: undefined });
    const [localOutput, sharedOutput] = [createTempDirectory(), createTempDirectory()];
    const runThroughRedis = () => runExperiment(spec, { output: sharedOutput, redis: redis.url });
    await runExperiment(spec, { output: localOutput });

    const workerFlags = ["--redis", redis.url, "--threads", "1", "--lock-seconds", "1"];
    const firstWorker = spawn(process.execPath, [CLI, "worker", ...workerFlags]);
    onTestFinished(() => firstWorker.kill("SIGKILL"));
    const pendingResult = runThroughRedis();
    const log = await waitForOutput(firstWorker.stderr, "Started");
    firstWorker.kill("SIGKILL");
    await once(firstWorker, "exit");
    expect(log).not.toContain("s3cret");
    const outcomeFiles = readdirSync(join(sharedOutput, "runs")).filter((name) => /^\w+\.json$/.test(name));
    expect(outcomeFiles).toEqual([]);

    const secondWorker = await startWorker({ redis: redis.url, lockSeconds: 1 });
    onTestFinished(() => secondWorker.close());
    expect((await pendingResult).runs).toEqual({ finished: 2, reused: 0, failed: 2 });
    expect(omitSeconds(readCsv(sharedOutput, "results.csv"))).toEqual(omitSeconds(readCsv(localOutput, "results.csv")));
    expect((await runThroughRedis()).runs).toEqual({ finished: 0, reused: 2, failed: 2 });
  });

  test("a wrong password is reported as the cause, and is not shown", async () => {
    const error = await startWorker({ redis: redis.url.replace("word", "wrong") }).catch((error) => error);
    expect(error).toMatchObject({ code: "NO_REDIS", message: expect.stringContaining("WRONGPASS") });
    expect(`${error.stack} ${error.cause}`).not.toContain("s3cret");
  });
});
