// The environment variables of the Python package huggingface_hub, with its defaults and its order of precedence.
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { createOptionError } from "../../core/errors.js";

const DEFAULT_ENDPOINT = "https://huggingface.co";
const DEFAULT_TIMEOUT_SECONDS = 10;
/** A timer with a longer delay fires immediately. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export interface HubEnvironment {
  cacheDirectory: string;
  /** The base URL, without a trailing slash. */
  endpoint: string;
  token?: string;
  /** The name of the variable that enables offline mode, if one does. */
  offlineVariable?: string;
  usesSymlinks: boolean;
  metadataTimeoutMs: number;
  /** The longest time for which a download may receive no data. */
  downloadTimeoutMs: number;
}

export async function readHubEnvironment(): Promise<HubEnvironment> {
  const { env } = process;
  const home = env.HF_HOME || join(env.XDG_CACHE_HOME || "~/.cache", "huggingface");
  const offlineVariable = env.HF_HUB_OFFLINE ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
  return {
    cacheDirectory: expandPath(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(home, "hub")),
    endpoint: parseEndpoint(env.HF_ENDPOINT || DEFAULT_ENDPOINT),
    token: await readToken(expandPath(env.HF_TOKEN_PATH || join(home, "token"))),
    offlineVariable: isEnabled(offlineVariable) ? offlineVariable : undefined,
    usesSymlinks: !isEnabled("HF_HUB_DISABLE_SYMLINKS"),
    metadataTimeoutMs: readTimeoutMs("HF_HUB_ETAG_TIMEOUT"),
    downloadTimeoutMs: readTimeoutMs("HF_HUB_DOWNLOAD_TIMEOUT"),
  };
}

function isEnabled(variable: string): boolean {
  return /^(1|on|yes|true)$/i.test(process.env[variable] ?? "");
}

/** Expands `~`, `$NAME` and `${NAME}`, which a Dockerfile or an environment file leaves unexpanded. */
function expandPath(path: string): string {
  return resolve(
    path
      .replace(/^~(?=$|[/\\])/, homedir)
      .replace(/\$(?:(\w+)|\{(\w+)\})/g, (text, bareName, bracedName) => process.env[bareName ?? bracedName] ?? text),
  );
}

/** The error omits `text`, which may hold a password. */
function parseEndpoint(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw createOptionError(`HF_ENDPOINT must be an HTTP URL without credentials, such as ${DEFAULT_ENDPOINT}.`);
  }
  return `${url.origin}${url.pathname}`.replace(/\/+$/, "");
}

async function readToken(tokenPath: string): Promise<string | undefined> {
  if (isEnabled("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return undefined;
  const variableToken = (process.env.HF_TOKEN || process.env.HUGGING_FACE_HUB_TOKEN)?.trim();
  const token = variableToken || (await readFile(tokenPath, "utf8").catch(() => "")).trim();
  // The error that `fetch` throws for an invalid header would quote the token.
  if (/[^!-~]/.test(token)) {
    const origin = variableToken ? "HF_TOKEN" : tokenPath;
    throw createOptionError(`The Hugging Face token in ${origin} has a space or a character that is not ASCII.`);
  }
  return token || undefined;
}

function readTimeoutMs(variable: string): number {
  const seconds = Number(process.env[variable]);
  return Math.min(Math.ceil(1000 * (seconds > 0 ? seconds : DEFAULT_TIMEOUT_SECONDS)), MAX_TIMEOUT_MS);
}
