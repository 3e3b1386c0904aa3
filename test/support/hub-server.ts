// A loopback server with the protocol of the Hugging Face Hub, and a second origin that acts as its CDN.
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

export type Files = Record<string, Buffer>;

export interface HubRequest {
  /** `hub` for `/NAME/resolve/…`, `cache` for the hub's redirect for a small file, and `cdn` for a large file's. */
  route: "hub" | "cache" | "cdn";
  method: string;
  name: string;
  revision: string;
  file: string;
  headers: IncomingHttpHeaders;
}

/** Returns true if it has handled the request. `content` is the whole file. */
export type Interceptor = (request: HubRequest, response: ServerResponse, content?: Buffer) => unknown;

/** The variables that would override those of `getEnvironment`, or change a test. An empty one counts as unset. */
const CLEARED_VARIABLES =
  `HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_TOKEN HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_OFFLINE
  TRANSFORMERS_OFFLINE HF_HUB_DISABLE_SYMLINKS HF_HUB_DISABLE_IMPLICIT_TOKEN`.split(/\s+/);

const isLargeFile = (file: string) => file.endsWith(".safetensors");

/** Returns the hash by which the hub and its cache name the content of `file`. */
export function computeEtag(file: string, content: Buffer): string {
  return isLargeFile(file)
    ? hash("sha256", content)
    : hash("sha1", Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]));
}

/** Serves each of `models`, by a name such as `owner/model`, at the branch `main`. */
export async function startHubServer(models: Record<string, Files>) {
  /** By `NAME@REVISION`. */
  const commits = new Map<string, { commit: string; files: Files }>();
  const names = new Set<string>();

  const handleRequest: RequestListener = ({ url = "", method = "", headers }, response) => {
    const [, route = "hub", name, revision, file] = (
      /^(?:\/(cache|cdn))?\/([^/]+\/[^/]+)\/resolve\/([^/]+)\/(.+)$/.exec(url) ?? []
    ).map((part) => part && decodeURIComponent(part));
    const request = { route, method, name, revision, file, headers } as HubRequest;
    const { commit, files } = commits.get(`${name}@${revision}`) ?? {};
    const content = files?.[file];
    hub.requests.push(request);
    if (hub.intercept?.(request, response, content)) return;
    if (!names.has(name)) return response.writeHead(401, { "x-error-code": "RepoNotFound" }).end();
    if (!commit) return response.writeHead(404, { "x-error-code": "RevisionNotFound" }).end();
    if (!content) return response.writeHead(404, { "x-error-code": "EntryNotFound", "x-repo-commit": commit }).end();

    const etag = `"${computeEtag(file, content)}"`;
    if (route === "hub") {
      const path = `${name}/resolve/${commit}/${file}`;
      const redirectHeaders = { "x-repo-commit": commit, "x-linked-etag": etag, "content-length": 8 };
      if (!isLargeFile(file)) response.writeHead(307, { ...redirectHeaders, location: `/cache/${path}` });
      else
        response.writeHead(302, {
          ...redirectHeaders,
          location: `${cdn.url}/cdn/${path}`,
          "x-linked-size": content.length,
        });
      return response.end("Redirect");
    }
    const start = Number(/^bytes=(\d+)-$/.exec(headers.range ?? "")?.[1] ?? 0);
    if (headers.range && start >= content.length) return response.writeHead(416).end();
    response.writeHead(headers.range ? 206 : 200, {
      "content-length": content.length - start,
      ...(route === "cdn" ? { etag: '"multipart-7"' } : { etag, "x-repo-commit": commit }),
      ...(headers.range && { "content-range": `bytes ${start}-${content.length - 1}/${content.length}` }),
    });
    response.end(content.subarray(start));
  };

  const [origin, cdn] = await Promise.all([listen(handleRequest), listen(handleRequest)]);
  const hub = {
    url: origin.url,
    cdnUrl: cdn.url,
    requests: [] as HubRequest[],
    intercept: undefined as Interceptor | undefined,
    /** Adds a commit, points `branch` to it, and returns its hash. */
    publish(name: string, files: Files, branch = "main"): string {
      const commit = hash(
        "sha1",
        JSON.stringify(Object.entries(files).map(([file, content]) => [file, computeEtag(file, content)])),
      );
      names.add(name);
      for (const revision of [branch, commit]) commits.set(`${name}@${revision}`, { commit, files });
      return commit;
    },
    /** Returns the environment variables that select this server, and keep both caches in `directory`. */
    getEnvironment: (directory: string): Record<string, string> => ({
      ...Object.fromEntries(CLEARED_VARIABLES.map((variable) => [variable, ""])),
      HF_ENDPOINT: origin.url,
      HF_HOME: join(directory, "huggingface"),
      HF_HUB_ETAG_TIMEOUT: "60",
      HF_HUB_DOWNLOAD_TIMEOUT: "60",
      CROSSTOPIC_CACHE: join(directory, "crosstopic"),
    }),
    async [Symbol.asyncDispose]() {
      await Promise.all([origin.close(), cdn.close()]);
    },
  };
  for (const [name, files] of Object.entries(models)) hub.publish(name, files);
  return hub;
}

async function listen(handleRequest: RequestListener) {
  const server = createServer(handleRequest).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}
