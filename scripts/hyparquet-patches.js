// A Rolldown plugin that patches hyparquet as it is bundled. hyparquet trusts the counts and lengths in a page, so
// one corrupt byte can make it loop forever or exhaust the heap. A worker thread would not contain that: a large
// allocation beyond its heap limit aborts the whole process.
import { basename } from "node:path";

/** For each source file, pairs of a statement and the code to insert before every occurrence of it. */
const INSERTIONS = {
  "column.js": [
    ["import { assembleColumn }", "import { crc32 } from 'node:zlib'"],
    [
      "// parse page data by type",
      `if (header.crc !== undefined && header.crc >>> 0 !== crc32(compressedBytes)) {
        throw new Error('a page does not match its checksum')
      }
      const isV2 = header.type === 'DATA_PAGE_V2'
      const counts = isV2 ? header.data_page_header_v2 : header.type === 'DATA_PAGE' ? header.data_page_header : header.dictionary_page_header
      const sizes = [header.compressed_page_size, header.uncompressed_page_size, counts?.num_values]
      if (isV2 && counts) {
        const { num_values, num_nulls, definition_levels_byte_length, repetition_levels_byte_length } = counts
        sizes.push(num_nulls, num_values - num_nulls, definition_levels_byte_length, repetition_levels_byte_length)
      }
      if (!sizes.every((size) => Number.isInteger(size) && size >= 0)) throw new Error('a page has an invalid header')
      columnDecoder.remainingValueCount ??= Number(columnDecoder.num_values)
      if (header.type !== 'DICTIONARY_PAGE' && !((columnDecoder.remainingValueCount -= counts.num_values) >= 0)) {
        throw new Error('a page has more values than its column')
      }`,
    ],
    [
      "const dictArray = readPlain(",
      "if (!(diph.num_values <= 8 * page.length)) throw new Error('a dictionary has an invalid value count')",
    ],
  ],
  "encoding.js": [
    // A writer may pad the last run, so an excessive length is not an error.
    ["// repeat value count times", "count = Math.min(count, output.length - seen)"],
    [
      "const mask = (1 << bitWidth) - 1",
      `if (header < 0 || header >= 1 << 28) throw new Error('a bit-packed run has an invalid length')
      if (bitWidth === 0) count = Math.min(count, output.length - seen)`,
    ],
  ],
  "delta.js": [
    [
      "const valuesPerMiniblock = ",
      `if (!(miniblockPerBlock > 0 && blockSize > 0 && blockSize % miniblockPerBlock === 0)) {
        throw new Error('a delta block has an invalid size')
      }`,
    ],
  ],
  "snappy.js": [
    ["if (pos + len > inputLength) {", "if (len <= 0) throw new Error('a Snappy literal has an invalid length')"],
  ],
  "convert.js": [
    [
      "output[i] = dictionary[data[i]]",
      "if (!(data[i] >= 0 && data[i] < dictionary.length)) throw new Error('a dictionary index is out of range')",
    ],
    // This adds a hook, because hyparquet has no option for most types. It would round large decimals, for example.
    [
      "// ConvertedType is deprecated",
      `const customParser = parsers.selectParser?.(element)
      if (customParser) return Array.from(data, customParser)`,
    ],
  ],
};

export const hyparquetPatches = {
  name: "hyparquet-patches",
  transform: {
    filter: { id: /[\\/]hyparquet[\\/]src[\\/]/ },
    handler(source, path) {
      return (INSERTIONS[basename(path)] ?? []).reduce((code, [statement, insertion]) => {
        if (!code.includes(statement)) throw new Error(`${path} has no "${statement}". Update its patch.`);
        return code.replaceAll(statement, () => `${insertion};\n${statement}`);
      }, source);
    },
  },
};
