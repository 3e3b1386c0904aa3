// A worker executes queued jobs of any experiment whose directory it can access.
import { hostname } from "node:os";
import * as v from "valibot";
import { CrosstopicError } from "../../core/errors.js";
import { callback, number, type OptionTable, resolveOptions, withDefault } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { ExperimentDirectory } from "../storage/directory.js";
import { JOB_FILE, KEY } from "../storage/formats.js";
import { getRunConcurrency } from "./local.js";
import { QUEUE_NAME, type QueueMessage, REDIS_OPTION, RedisServer } from "./redis.js";
import { runJob } from "./run-job.js";

/** The options of `startWorker`. */
export interface WorkerOptions extends Pick<RunOptions, "threads"> {
  /** The `redis://` or `rediss://` URL of the server. */
  redis: string;
  /** If this worker does not renew its lock on a run for this long, the run goes to another worker. Default 30. */
  lockSeconds?: number;
  /** Called with a line of text when a run starts or ends, and when the connection fails. */
  onNotice?: (line: string) => void;
}

export const WORKER_OPTIONS = {
  redis: REDIS_OPTION,
  lockSeconds: withDefault(30, number("a run goes to another worker if this one is unresponsive this long", 1, 3600)),
  threads: RUN_OPTIONS.threads,
  onNotice: callback,
} satisfies OptionTable<WorkerOptions>;

/** A job fails once it has stalled more often than this, since it is probably what crashes its workers. */
const MAX_STALL_COUNT = 3;

export async function connectWorker(options: WorkerOptions): Promise<{ close(): Promise<void> }> {
  const { redis, lockSeconds, threads, onNotice } = resolveOptions(WORKER_OPTIONS, options);
  const server = new RedisServer(redis);
  const { Worker } = await server.checkConnection();

  // Consecutive jobs of one experiment share this object, and so its cache of inputs.
  let directory: ExperimentDirectory | undefined;
  const processJob = async ({ data: { folder: root, key } }: { data: QueueMessage }) => {
    if (!directory || directory.root !== root) directory = new ExperimentDirectory(root);
    if (!v.is(KEY, key) || !directory.hasFile(JOB_FILE, key)) {
      const hint = "Every worker must have the experiment's directory at the same path.";
      throw new CrosstopicError("CANNOT_READ", `The worker on ${hostname()} cannot find its job in ${root}. ${hint}`);
    }
    onNotice?.(`Started ${key} of ${root}`);
    await runJob(directory, key, { threads });
    onNotice?.(`Finished ${key}`);
  };
  const worker = new Worker<QueueMessage>(QUEUE_NAME, processJob, {
    connection: { ...server.connection, maxRetriesPerRequest: null },
    concurrency: getRunConcurrency(threads),
    lockDuration: 1000 * lockSeconds,
    stalledInterval: 1000 * lockSeconds,
    maxStalledCount: MAX_STALL_COUNT,
  });

  let previousMessage = "";
  worker.on("failed", (job, error) => onNotice?.(`Failed ${job?.data.key}: ${error.message}`));
  worker.on("error", (error) => {
    const message = server.formatError(error);
    if (message !== previousMessage) onNotice?.(`Warning: Redis at ${server.address}: ${message}. Retrying.`);
    previousMessage = message;
  });
  await worker.waitUntilReady();
  onNotice?.(`Waiting for runs from ${server.address}`);
  return { close: () => worker.close() };
}
