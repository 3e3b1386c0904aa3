// The connection to Redis, and the optional BullMQ dependency. No message from this module contains the password.
import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";
import * as v from "valibot";
import { CrosstopicError, createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { type Option, text } from "../../core/options.js";

export const QUEUE_NAME = "crosstopic";

/** All that Redis stores of a job. The job itself and its outcome are files in the experiment's directory. */
export interface QueueMessage {
  /** The absolute path of the experiment's directory. Workers of every release read it under this name. */
  folder: string;
  key: string;
}

const DEFAULT_PORT = 6379;
const CONNECT_TIMEOUT_MS = 3000;

export const REDIS_OPTION: Option<string> = {
  ...text("like redis://host:6379; a password may be in CROSSTOPIC_REDIS_PASSWORD", "url"),
  // `RedisServer` validates the URL, because `resolveOptions` would quote an invalid one, with its password.
  schema: v.unknown(),
};

export class RedisServer {
  /** The host and port, for messages. */
  readonly address: string;
  readonly connection: Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls" | "connectTimeout">;

  constructor(url: unknown) {
    try {
      const { protocol, hostname, port, username, password, pathname } = new URL(String(url));
      if (!/^rediss?:$/.test(protocol) || !hostname || !/^\/?\d*$/.test(pathname)) throw new TypeError();
      this.address = `${hostname}:${port || DEFAULT_PORT}`;
      const host = hostname.replace(/^\[|\]$/g, "");
      this.connection = {
        host,
        port: Number(port || DEFAULT_PORT),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || process.env.CROSSTOPIC_REDIS_PASSWORD || undefined,
        tls: protocol === "rediss:" ? { servername: getSniName(host) } : undefined,
        connectTimeout: CONNECT_TIMEOUT_MS,
      };
    } catch {
      const syntax = "redis://[:PASSWORD@]HOST[:PORT][/DATABASE], with any special characters percent-encoded";
      throw createOptionError(`The option ${formatOption("redis")} must be a URL like ${syntax}.`);
    }
  }

  /** Returns the redacted message of a client error. The error object itself holds the failed command's arguments. */
  formatError(error: unknown): string {
    const { message, code } = error as NodeJS.ErrnoException;
    const { password } = this.connection;
    const description = (message || code || String(error)).replace(/\.$/, "");
    return password ? description.replaceAll(password, "***") : description;
  }

  /** Loads BullMQ, and resolves to it once the server has answered a ping. BullMQ itself would retry indefinitely. */
  async checkConnection(): Promise<typeof import("bullmq")> {
    const [bullmq, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]).catch((cause) => {
      const message = "Runs through Redis need two more packages: npm install bullmq ioredis";
      throw new CrosstopicError("NO_REDIS", message, { cause });
    });
    const client = new Redis({
      ...this.connection,
      lazyConnect: true,
      retryStrategy: () => null,
      disconnectTimeout: 0,
    });
    try {
      const { promise: pong, resolve, reject } = Promise.withResolvers();
      client.on("error", reject);
      client
        .connect()
        .then(() => client.ping())
        .then(resolve, reject);
      await withTimeout(pong, CONNECT_TIMEOUT_MS);
      return bullmq;
    } catch (error) {
      const hint = "Check that redis-server is running there, and check the URL and the password.";
      throw new CrosstopicError("NO_REDIS", `Cannot use Redis at ${this.address}: ${this.formatError(error)}. ${hint}`);
    } finally {
      client.disconnect();
    }
  }
}

/** Node sends no SNI name by default. RFC 6066 allows neither an IP address nor a trailing dot in it. */
function getSniName(host: string): string | undefined {
  const name = host.replace(/\.$/, "");
  return isIP(name) ? undefined : name;
}

/** Settles as `response` does, or rejects after `timeoutMs`. */
export async function withTimeout<T>(response: Promise<T>, timeoutMs: number): Promise<T> {
  const { promise: timeout, reject } = Promise.withResolvers<never>();
  using _timer = setTimeout(() => reject(new Error(`no response within ${timeoutMs / 1000} seconds`)), timeoutMs);
  return await Promise.race([response, timeout]);
}
