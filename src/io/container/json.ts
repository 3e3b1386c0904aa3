// Guarded parsing of stored JSON. Parsed objects take many times the size of their text, and V8 terminates the
// process when the heap is full.
import { getHeapCapacity, requireHeap } from "../../core/memory.js";

/** Estimates of the heap that is used by each array or object, and by each element or property. */
const HEAP_BYTES_PER_OBJECT = 64;
const HEAP_BYTES_PER_ITEM = 32;
/** Text up to this size skips the check: even the worst case, `[{},{},...]`, fits in any heap. */
const MAX_UNCHECKED_BYTES = 1 << 19;

/** Throws `OUT_OF_MEMORY` if the result of parsing `json`, which was read from `path`, may not fit in the heap. */
export function requireHeapToParse(json: Buffer, path: string): void {
  // The estimate scans the whole text, so it is skipped if the worst case fits.
  if (json.length <= MAX_UNCHECKED_BYTES || HEAP_BYTES_PER_OBJECT * json.length <= getHeapCapacity()) return;
  requireHeap(estimateParsedBytes(json), `Opening ${path}`);
}

/** Punctuation inside strings is counted too, so the result is an overestimate. */
function estimateParsedBytes(json: Buffer): number {
  const [COMMA, OPENING_BRACKET, OPENING_BRACE] = Buffer.from(",[{");
  let byteCount = 2 * json.length;
  for (let index = 0; index < json.length; index++) {
    if (json[index] === COMMA) byteCount += HEAP_BYTES_PER_ITEM;
    else if (json[index] === OPENING_BRACKET || json[index] === OPENING_BRACE) byteCount += HEAP_BYTES_PER_OBJECT;
  }
  return byteCount;
}

/** Returns the parsed value, or `undefined` if `json` is not valid JSON. */
export function tryParseJson(json: Buffer): unknown {
  try {
    return JSON.parse(json.toString());
  } catch {
    return undefined;
  }
}
