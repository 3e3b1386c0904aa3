// The fixtures of stored formats, and a reader and writer of their layout that are independent of the product's.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromJsonLines, ROOT } from "./files.ts";

const FIXTURE_DIRECTORY = join(ROOT, "test/fixtures/stored");
const ARRAYS = { U8: Uint8Array, U16: Uint16Array, U32: Uint32Array, F32: Float32Array, F64: Float64Array };

export const RELEASES = readdirSync(FIXTURE_DIRECTORY)
  .filter((name) => /^\d/.test(name))
  .map((release) => {
    const path = (name) => join(FIXTURE_DIRECTORY, release, name);
    const stories = fromJsonLines(readFileSync(path("stories.jsonl"), "utf8"));
    const tokens = stories.map(({ text, ...story }) => ({ ...story, tokens: text.split(" ") }));
    return { release, path, stories, tokens, answers: JSON.parse(readFileSync(path("answers.json"), "utf8")) };
  });

/** Each section is a typed array, or the value that its JSON holds. */
export function unpackContainer(bytes) {
  const start = 8 + Number(bytes.readBigUInt64LE());
  const { __metadata__, ...entries } = JSON.parse(bytes.subarray(8, start));
  const sections = Object.entries(entries).map(([name, { dtype, data_offsets }]) => {
    const sectionBytes = bytes.subarray(start).subarray(...data_offsets);
    const isJson = dtype === "U8" && /^[[{]/.test(sectionBytes.toString());
    return [name, isJson ? JSON.parse(sectionBytes) : new ARRAYS[dtype](new Uint8Array(sectionBytes).buffer)];
  });
  return { format: __metadata__.format, version: __metadata__.version, sections: Object.fromEntries(sections) };
}

/** Writes valid checksums, whatever the sections hold. */
export function packContainer({ format, version, sections }, changeHeader = () => {}) {
  const header = { __metadata__: { format, version } };
  let end = 0;
  const parts = Object.entries(sections).map(([name, section]) => {
    const array = ArrayBuffer.isView(section) ? section : Buffer.from(JSON.stringify(section) ?? "");
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    const dtype = Object.keys(ARRAYS).find((type) => array instanceof ARRAYS[type]);
    header[name] = { dtype, shape: [array.length], data_offsets: [end, end + bytes.length] };
    header.__metadata__[`sha256:${name}`] = createHash("sha256").update(bytes).digest("hex");
    end += bytes.length;
    return bytes;
  });
  changeHeader(header);
  const [length, json] = [Buffer.alloc(8), Buffer.from(JSON.stringify(header))];
  length.writeBigUInt64LE(BigInt(json.length));
  return Buffer.concat([length, json, ...parts]);
}
