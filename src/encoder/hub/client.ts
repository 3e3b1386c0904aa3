// The HTTP requests for the files of one model on the Hugging Face Hub.
import { setTimeout as sleep } from "node:timers/promises";
import { rejectOnAbort, throwIfAborted } from "../../core/cancellation.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { VERSION } from "../../core/version.js";
import { createEncoderError } from "../source.js";
import type { HubEnvironment } from "./environment.js";

export const COMMIT_HASH = /^[0-9a-f]{40}$/;
/** The SHA-256 of a file in large file storage, or the git blob hash of any other. */
const CONTENT_HASH = /^([0-9a-f]{64}|[0-9a-f]{40})$/;
const MAX_REDIRECT_COUNT = 10;
const RETRY_DELAYS_MS = [100, 1000];

export interface RemoteFile {
  /** The path within the model, such as `1_Pooling/config.json`. */
  file: string;
  commit: string;
  hash: string;
  /** In bytes. It is unknown if the server compresses the file. */
  size?: number;
}

/** Only the hub's error code confirms that a commit lacks a file. A mirror that sends a bare 404 may serve it later. */
export type Absence = "confirmed" | "unconfirmed";

/** A failure that another attempt may not have. */
export class TransientError extends CrosstopicError {
  constructor(name: string, problem: string, cause?: unknown) {
    const hint =
      "Check the network, and run again to resume. Behind a proxy, set HTTPS_PROXY and NODE_USE_ENV_PROXY=1.";
    super("CANNOT_DOWNLOAD", `Cannot download the encoder ${name}: ${problem}. ${hint}`, { cause });
  }
}

export function createDownloadError(name: string, problem: string): CrosstopicError {
  return new CrosstopicError("CANNOT_DOWNLOAD", `Cannot download the encoder ${name}: ${problem}`);
}

export class HubClient {
  constructor(
    readonly name: string,
    private readonly environment: HubEnvironment,
    private readonly signal?: AbortSignal,
  ) {}

  /** Returns the commit that a branch or tag points to. */
  async fetchCommit(revision: string): Promise<string> {
    const { response, headers } = await this.fetchHeaders("config.json", revision);
    // The hub also names the commit if the model exists but lacks the file.
    if (response.status !== 404 || !headers.has("x-repo-commit")) this.assertSuccess(response, revision);
    return this.requireHash("X-Repo-Commit", headers.get("x-repo-commit"), COMMIT_HASH);
  }

  async fetchMetadata(file: string, commit: string): Promise<RemoteFile | Absence> {
    const { response, headers } = await this.retry(() => this.fetchHeaders(file, commit));
    const errorCode = response.headers.get("x-error-code");
    if (errorCode === "EntryNotFound") return "confirmed";
    if (response.status === 404 && !errorCode) return "unconfirmed";
    this.assertSuccess(response, commit);
    const servedCommit = headers.get("x-repo-commit") ?? commit;
    if (servedCommit !== commit) {
      const problem = `the server has ${file} of the commit ${formatValue(servedCommit)}, expected ${commit}.`;
      throw createDownloadError(this.name, problem);
    }
    const etag = headers.get("x-linked-etag") ?? response.headers.get("etag");
    const hash = this.requireHash("ETag", etag?.replace(/^(?:W\/)?"(.*)"$/, "$1"), CONTENT_HASH);
    const hasLength = response.ok && !response.headers.has("content-encoding");
    const size = headers.get("x-linked-size") ?? (hasLength ? response.headers.get("content-length") : null);
    return { file, commit, hash, size: size && /^\d+$/.test(size) ? Number(size) : undefined };
  }

  /** Yields the content from `start`, or from 0 if the server ignores the range. `offset` is the position of `bytes`. */
  async *fetchContent(
    { file, commit }: RemoteFile,
    start: number,
  ): AsyncGenerator<{ offset: number; bytes: Uint8Array }> {
    const url = this.getUrl(file, commit);
    const controller = new AbortController();
    const waitFor = <T>(work: Promise<T>) => this.waitForNetwork(work, file, this.environment.downloadTimeoutMs);
    try {
      // `fetch` removes the Authorization header when it follows a redirect to another origin.
      const headers = { ...this.getHeaders(url), ...(start > 0 && { range: `bytes=${start}-` }) };
      const response = await waitFor(fetch(url, { headers, signal: controller.signal }));
      // The range is not satisfiable if the previous attempt received the whole file.
      if (response.status === 416) return;
      this.assertAvailable(response, file);
      if (!response.ok) throw createDownloadError(this.name, `the server refused ${file} (HTTP ${response.status}).`);
      const reader = response.body?.getReader();
      for (let offset = response.status === 206 ? start : 0; reader;) {
        const { value: bytes } = await waitFor(reader.read());
        if (!bytes) return;
        yield { offset, bytes };
        offset += bytes.length;
      }
    } finally {
      controller.abort();
    }
  }

  /** Repeats `attempt` after a `TransientError`. Failures are counted from the last increase of `getProgress()`. */
  async retry<T>(attempt: () => Promise<T>, getProgress = () => 0): Promise<T> {
    let maxProgress = getProgress();
    for (let failureCount = 0; ; failureCount++) {
      try {
        return await attempt();
      } catch (error) {
        if (getProgress() > maxProgress) [maxProgress, failureCount] = [getProgress(), 0];
        if (!(error instanceof TransientError) || failureCount === RETRY_DELAYS_MS.length) throw error;
        await rejectOnAbort(this.signal, sleep(RETRY_DELAYS_MS[failureCount]));
      }
    }
  }

  /**
   * Returns the last response, and the headers of all. Redirects are followed here, because the hub describes a large
   * file in its redirect to the CDN, whose own ETag is not a hash of the content.
   */
  private async fetchHeaders(
    file: string,
    revision: string,
  ): Promise<{ response: Response; headers: Map<string, string> }> {
    const controller = new AbortController();
    const headers = new Map<string, string>();
    let url = this.getUrl(file, revision);
    try {
      for (let redirectCount = 0; redirectCount <= MAX_REDIRECT_COUNT; redirectCount++) {
        throwIfAborted(this.signal);
        const request = fetch(url, {
          method: "HEAD",
          redirect: "manual",
          headers: this.getHeaders(url),
          signal: controller.signal,
        });
        const response = await this.waitForNetwork(request, file, this.environment.metadataTimeoutMs);
        this.assertAvailable(response, file);
        for (const [name, value] of response.headers) headers.getOrInsert(name, value);
        const location = isRedirect(response) && response.headers.get("location");
        const target = location && URL.parse(location, url.href);
        if (!target || (headers.has("x-linked-etag") && target.origin !== url.origin)) return { response, headers };
        url = target;
      }
    } finally {
      controller.abort();
    }
    throw createDownloadError(this.name, `the request for ${file} has more than ${MAX_REDIRECT_COUNT} redirects.`);
  }

  private getUrl(file: string, revision: string): URL {
    const path = [revision, ...file.toWellFormed().split("/")].map(encodeURIComponent).join("/");
    return new URL(`${this.environment.endpoint}/${this.name}/resolve/${path}`);
  }

  private getHeaders(url: URL): Record<string, string> {
    const { endpoint, token } = this.environment;
    return {
      "user-agent": `crosstopic/${VERSION}`,
      "accept-encoding": "identity",
      ...(token && url.origin === new URL(endpoint).origin && { authorization: `Bearer ${token}` }),
    };
  }

  /** Settles as `work` does, unless the signal or the timeout fires first. */
  private async waitForNetwork<T>(work: Promise<T>, file: string, timeoutMs: number): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    using _timer = setTimeout(() => reject(new Error(`no data for ${timeoutMs / 1000} s`)), timeoutMs);
    work.then(resolve, reject);
    try {
      return await rejectOnAbort(this.signal, promise);
    } catch (error) {
      throwIfAborted(this.signal);
      const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const problem = `the request to ${this.environment.endpoint} for ${file} failed (${message || code})`;
      throw new TransientError(this.name, problem, error);
    }
  }

  private assertAvailable({ status }: Response, file: string): void {
    if (status < 500 && status !== 408 && status !== 429) return;
    throw new TransientError(this.name, `${this.environment.endpoint} answered HTTP ${status} for ${file}`);
  }

  private assertSuccess(response: Response, revision: string): void {
    if (response.ok || isRedirect(response)) return;
    const { endpoint, token } = this.environment;
    const errorCode = response.headers.get("x-error-code");
    const tokenHint = token ? "check that the token in HF_TOKEN or the token file has access" : "set HF_TOKEN";
    if (errorCode === "GatedRepo") {
      throw createEncoderError(
        this.name,
        `it is gated. Accept its terms at ${endpoint}/${this.name}, and ${tokenHint}.`,
      );
    }
    if (errorCode === "RevisionNotFound") throw createEncoderError(this.name, `it has no revision "${revision}".`);
    if (response.headers.get("x-error-message")?.startsWith("Invalid credentials")) {
      const hint = "Replace it, or set HF_HUB_DISABLE_IMPLICIT_TOKEN=1 for a public model.";
      throw createDownloadError(this.name, `${endpoint} rejected the token in HF_TOKEN or the token file. ${hint}`);
    }
    // The hub answers 401 for an unknown model, so as not to reveal the names of private ones.
    if ([401, 403, 404].includes(response.status)) {
      const problem = `it is not a local directory, and ${endpoint} has no such public model (HTTP ${response.status})`;
      throw createEncoderError(this.name, `${problem}. Check the name. For a private model, ${tokenHint}.`);
    }
    throw createDownloadError(this.name, `${endpoint} answered HTTP ${response.status}.`);
  }

  /** A hash becomes a file name in the cache, so no other value is accepted. */
  private requireHash(header: string, value: string | undefined, pattern: RegExp): string {
    if (value && pattern.test(value)) return value;
    const problem = `${this.environment.endpoint} sent ${value ? `the ${header} ${formatValue(value)}` : `no ${header}`}`;
    throw createDownloadError(this.name, `${problem}, expected a hash. Check HF_ENDPOINT and any proxy.`);
  }
}

function isRedirect({ status }: Response): boolean {
  return status >= 300 && status < 400;
}
