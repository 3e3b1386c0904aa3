// Sends jobs to workers through BullMQ, and waits for them to end.
import { setTimeout as sleep } from "node:timers/promises";
import { throwIfAborted } from "../../core/cancellation.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatCount } from "../../core/format.js";
import type { JobEndListener } from "../job.js";
import type { ExperimentDirectory } from "../storage/directory.js";
import { computeKey, OUTCOME_FILE } from "../storage/formats.js";
import { QUEUE_NAME, type QueueMessage, type RedisServer, withTimeout } from "./redis.js";

const POLL_INTERVAL_MS = 200;
const DISCONNECT_TIMEOUT_MS = 200;
const REDIS_RESPONSE_TIMEOUT_MS = 10_000;
/** Workers that start together with the experiment have this long to connect before a notice says there are none. */
const WORKER_CONNECT_TIMEOUT_MS = 3000;
/** How often lost jobs are enqueued again with no job ending in between. One more loss is an error. */
const MAX_REQUEUE_COUNT = 3;
const RESUME_HINT = "Finished runs are kept: run the same command again to resume.";

/**
 * Enqueues the jobs with `keys`, and calls `onJobEnd` for each as it ends. This polls the state of the queue, because
 * events can be missed while a connection is down. Jobs that Redis loses, in a restart without persistence or a flush,
 * are enqueued again.
 */
export async function runOnWorkers(
  server: RedisServer,
  directory: ExperimentDirectory,
  keys: string[],
  { signal, onNotice }: { signal?: AbortSignal; onNotice?: (line: string) => void },
  onJobEnd: JobEndListener,
): Promise<void> {
  const { Queue } = await server.checkConnection();
  const queue = new Queue<QueueMessage>(QUEUE_NAME, { connection: server.connection });
  // The client reconnects by itself. If it cannot, a request times out.
  queue.on("error", () => {});

  // Job ids are deterministic, so a resumed experiment does not enqueue a job that is still waiting.
  const pendingKeyById = new Map(keys.map((key) => [`${computeKey(directory.root)}-${key}`, key]));
  let requeueCount = 0;
  const getKey = (id: string) => pendingKeyById.get(id) as string;
  const addJobs = (ids: string[]) => {
    const jobs = ids.map((id) => ({
      name: "run",
      data: { folder: directory.root, key: getKey(id) },
      opts: { jobId: id },
    }));
    return awaitResponse(server, queue.addBulk(jobs));
  };
  const removeJobs = (ids: string[]) => awaitResponse(server, Promise.all(ids.map((id) => queue.remove(id))));
  const listEndedJobs = async () => {
    const completedIds = await awaitResponse(server, queue.getRanges(["completed"], 0, -1));
    const failedIds = await awaitResponse(server, queue.getRanges(["failed"], 0, -1));
    return [...completedIds, ...failedIds].filter((id) => pendingKeyById.has(id));
  };
  const listLostJobs = async () => {
    // One request is atomic, so it cannot miss a job that changes its state.
    const storedIds = await awaitResponse(server, queue.getRanges(["waiting", "active", "completed", "failed"], 0, -1));
    return [...new Set(pendingKeyById.keys()).difference(new Set(storedIds))];
  };
  const hasOutcome = (id: string) => directory.hasFile(OUTCOME_FILE, getKey(id));
  const endJob = (id: string, error?: string) => {
    onJobEnd(getKey(id), error);
    pendingKeyById.delete(id);
    requeueCount = 0;
  };
  const collectJob = async (id: string) => {
    const job = await awaitResponse(server, queue.getJob(id));
    const error = job?.failedReason ?? "The worker's outcome is not in the shared directory.";
    // A job that was lost after it was listed stays pending, for `recoverLostJobs`.
    if (job) endJob(id, hasOutcome(id) ? undefined : error);
    await removeJobs([id]);
  };
  const recoverLostJobs = async () => {
    const lostIds: string[] = [];
    for (const id of await listLostJobs()) {
      if (hasOutcome(id)) endJob(id);
      else lostIds.push(id);
    }
    if (lostIds.length === 0) return;
    const problem = `Redis at ${server.address} lost ${formatCount(lostIds.length, "run")}`;
    if (++requeueCount > MAX_REQUEUE_COUNT) {
      const hint = `Check whether it is being restarted or flushed. ${RESUME_HINT}`;
      throw new CrosstopicError("NO_REDIS", `${problem} after ${MAX_REQUEUE_COUNT} retries. ${hint}`);
    }
    await addJobs(lostIds);
    onNotice?.(`Warning: ${problem}. Queued again (retry ${requeueCount} of ${MAX_REQUEUE_COUNT}).`);
  };

  try {
    // An ended job of an earlier attempt would block a new job with its id.
    await removeJobs(await listEndedJobs());
    await addJobs([...pendingKeyById.keys()]);

    let workerCheckTime = performance.now() + WORKER_CONNECT_TIMEOUT_MS;
    while (pendingKeyById.size > 0) {
      await sleep(POLL_INTERVAL_MS);
      if (signal?.aborted) await removeJobs([...pendingKeyById.keys()]).catch(() => {});
      throwIfAborted(signal);
      for (const id of await listEndedJobs()) await collectJob(id);
      await recoverLostJobs();
      if (performance.now() < workerCheckTime) continue;
      workerCheckTime = Number.POSITIVE_INFINITY;
      if ((await awaitResponse(server, queue.getWorkersCount())) === 0) {
        onNotice?.(`Waiting for a worker on ${server.address}. Start one with: crosstopic worker --redis URL`);
      }
    }
  } finally {
    // `queue.close` would wait for a server that may be unreachable.
    await withTimeout(queue.disconnect(), DISCONNECT_TIMEOUT_MS).catch(() => {});
  }
}

async function awaitResponse<T>(server: RedisServer, response: Promise<T>): Promise<T> {
  try {
    return await withTimeout(response, REDIS_RESPONSE_TIMEOUT_MS);
  } catch (error) {
    const problem = `Lost Redis at ${server.address}: ${server.formatError(error)}`;
    throw new CrosstopicError("NO_REDIS", `${problem}. ${RESUME_HINT}`);
  }
}
