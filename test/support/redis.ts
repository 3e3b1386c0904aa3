import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createTempDirectory } from "./files.ts";

export const HAS_REDIS = spawnSync("redis-server", ["--version"]).status === 0;

/** Starts a loopback server that accepts connections and never responds. */
export async function startUnresponsiveServer() {
  const server = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { port: server.address().port, close: () => new Promise((resolve) => server.close(resolve)) };
}

/** Resolves to the output of `stream` so far, once it contains `expectedText`. */
export function waitForOutput(stream, expectedText) {
  const { promise, resolve, reject } = Promise.withResolvers();
  let output = "";
  stream.on("data", (chunk) => {
    output += chunk;
    if (output.includes(expectedText)) resolve(output);
  });
  stream.on("end", () => reject(new Error(`The stream ended without "${expectedText}":\n${output}`)));
  return promise;
}

/** Starts a Redis server without persistence on a free loopback port. */
export async function startRedis(password) {
  const { port, close } = await startUnresponsiveServer();
  await close();
  const flags = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--requirepass", password];
  let server;
  const start = () => {
    server = spawn("redis-server", flags, { cwd: createTempDirectory() });
    return waitForOutput(server.stdout, "Ready to accept connections");
  };
  const stop = () => server.kill("SIGKILL") && once(server, "exit");
  const restart = async () => {
    await stop();
    await start();
  };
  const flush = () => {
    const env = { ...process.env, REDISCLI_AUTH: password };
    execFileSync("redis-cli", ["-h", "127.0.0.1", "-p", `${port}`, "flushall"], { env });
  };
  await start();
  return { url: `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`, port, stop, restart, flush };
}
