// The HTTP interface of a catalog.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { CrosstopicError } from "crosstopic";

const ARTICLE_PATH = /^\/articles\/([^/]+)\/([^/]+)(\/related)?$/;
const PAGE_SIZE = 10;
const MAX_BODY_BYTES = 1 << 20;
const STATUS_BY_CODE = {
  BAD_INPUT: 400,
  BAD_OPTION: 400,
  UNKNOWN_ID: 404,
  TOO_LARGE: 413,
  NO_BRIDGE: 422,
  UNKNOWN_LANGUAGE: 422,
  WRONG_LANGUAGE: 422,
  OUT_OF_MEMORY: 503,
};

export function createCatalogServer(catalog) {
  return createServer(async (request, response) => {
    // Stops the search if the client disconnects.
    const controller = new AbortController();
    response.once("close", () => controller.abort());
    const [status, body] = await handleRequest(catalog, request, controller.signal).catch(toErrorResponse);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
}

/** Resolves to the status and the body of the response. */
async function handleRequest(catalog, request, signal) {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  const options = { ...parseSearchOptions(searchParams), signal };
  if (request.method === "GET" && pathname === "/search") {
    const query = { text: searchParams.get("q"), lang: searchParams.get("lang") };
    return [200, await catalog.index.search(query, options)];
  }
  const [, lang, id, suffix] = ARTICLE_PATH.exec(pathname)?.map((part = "") => decodeURIComponent(part)) ?? [];
  if (request.method === "GET" && suffix) return [200, await catalog.index.related(id, lang, options)];
  if (request.method === "PUT" && id && !suffix) {
    if (!request.headers["content-length"]) return [411, { message: "Content-Length is required." }];
    if (request.headers["content-length"] > MAX_BODY_BYTES) return [413, { message: "The body exceeds 1 MiB." }];
    await catalog.put({ ...(await json(request)), id, lang });
    return [204];
  }
  if (request.method === "DELETE" && id && !suffix && (await catalog.delete(id, lang))) return [204];
  return [404, { message: "Not found." }];
}

function parseSearchOptions(parameters) {
  const where = {};
  if (parameters.has("outlet")) where.outlet = parameters.getAll("outlet");
  if (parameters.has("from")) where.date = { $gte: parameters.get("from") };
  if (parameters.has("to")) where.date = { ...where.date, $lte: parameters.get("to") };
  const offset = PAGE_SIZE * (Number(parameters.get("page") ?? 1) - 1);
  return { top: PAGE_SIZE, offset, where, languages: parameters.get("languages")?.split(","), groupById: true };
}

function toErrorResponse(error) {
  const { code, message } = error;
  if (error instanceof CrosstopicError && code in STATUS_BY_CODE) return [STATUS_BY_CODE[code], { code, message }];
  if (error instanceof SyntaxError || error instanceof URIError) return [400, { message }];
  if (code !== "ABORTED" && code !== "ECONNRESET") console.error(error);
  return [500, { message: "Internal error." }];
}
