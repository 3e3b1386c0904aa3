// Reads text files with a sentence on each line, grouped into documents by a parallel file of ids.
import { CrosstopicError, createInputError } from "../../../core/errors.js";
import { formatCount, formatValue } from "../../../core/format.js";
import { createFileLocation, getDisplayPath } from "../../../io/readers/bytes.js";
import { readLines, type TextFile } from "../../../io/readers/text.js";
import { createDocumentEntry, type DocumentEntry, normalizeIdentifier } from "../document.js";
import { type CorpusFile, generateId } from "./corpus-file.js";

/** The consecutive lines of one document. */
interface LineRange {
  id: string;
  firstLine: number;
  lastLine: number;
}

export async function* readGroupedLines(file: CorpusFile, idsPath: string): AsyncGenerator<DocumentEntry[]> {
  const ranges = await readLineRanges({ path: idsPath, encoding: file.encoding });
  let rangeIndex = 0;
  let sentences: string[] = [];
  let lineCount = 0;
  let lastNonBlankLine = 0;
  for await (const { lines } of readLines(file)) {
    const entries: DocumentEntry[] = [];
    for (const sentence of lines) {
      lineCount++;
      if (sentence.trim()) lastNonBlankLine = lineCount;
      if (rangeIndex === ranges.length) continue;
      const { id, firstLine, lastLine } = ranges[rangeIndex];
      sentences.push(sentence);
      if (lineCount < lastLine) continue;
      const raw = { id: generateId(file, id), text: sentences.join("\n") };
      const entry = createDocumentEntry(raw, createFileLocation(file, firstLine), file.language);
      entries.push({ ...entry, isFromTextFile: true });
      rangeIndex++;
      sentences = [];
    }
    yield entries;
  }
  const idCount = ranges.at(-1)?.lastLine ?? 0;
  if (lastNonBlankLine <= idCount && idCount <= lineCount) return;
  throw new CrosstopicError(
    "UNEQUAL_LINES",
    `${getDisplayPath(file)} has ${formatCount(lineCount, "line")} and ${idsPath} has ${formatCount(idCount, "id")}. ` +
      "Give each line of the text an id, on the same line of that file.",
  );
}

/** Reads a file with an id on each line. Blank lines are allowed only at its end. */
async function readLineRanges(file: TextFile): Promise<LineRange[]> {
  const rangesById = new Map<string, LineRange>();
  let line = 0;
  for await (const { firstLine, lines } of readLines(file)) {
    for (const [index, id] of lines.map(normalizeIdentifier).entries()) {
      if (id === "") continue;
      line++;
      if (line !== firstLine + index) {
        throw createInputError(createFileLocation(file, line), "the id is missing. Give every line an id.");
      }
      const range = rangesById.getOrInsert(id, { id, firstLine: line, lastLine: line });
      if (range.lastLine < line - 1) {
        const problem = `the document ${formatValue(id)} already ended at line ${range.lastLine}`;
        throw createInputError(createFileLocation(file, line), `${problem}. Keep a document's lines together.`);
      }
      range.lastLine = line;
    }
  }
  return [...rangesById.values()];
}
