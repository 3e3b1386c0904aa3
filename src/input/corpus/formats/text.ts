// Reads plain text, with a document on each line or one in each file.
import { createFileLocation, getDisplayPath } from "../../../io/readers/bytes.js";
import { readLines, readWholeText } from "../../../io/readers/text.js";
import { createDocumentEntry, type DocumentEntry, type RawDocument } from "../document.js";
import { type CorpusFile, generateId, type ReadContext } from "./corpus-file.js";

/** MALLET's default pattern for a name, a label and the text. As in Java, only ASCII counts as white space. */
const MALLET_LINE = /^([^\t-\r ]*)[\t-\r ,]*([^\t-\r ]*)[\t-\r ,]*(.*)$/s;

export async function* readDocumentPerLine(file: CorpusFile, context: ReadContext): AsyncGenerator<DocumentEntry[]> {
  const path = getDisplayPath(file);
  for await (const { firstLine, lines } of readLines(file)) {
    yield lines.map((text, index) => {
      const line = firstLine + index;
      const id = generateId(file, line);
      const raw = context.malletLines ? { id, ...parseMalletLine(text) } : { id, text };
      const { document, location, isLanguageFromPath } = createDocumentEntry(raw, { path, line }, file.language);
      return { document, location, isLanguageFromPath, isFromTextFile: true };
    });
  }
}

export async function* readDocumentPerFile(file: CorpusFile): AsyncGenerator<DocumentEntry[]> {
  const raw = { id: file.idBase, text: await readWholeText(file) };
  yield [createDocumentEntry(raw, createFileLocation(file), file.language)];
}

/** The name becomes metadata and not the id, because MALLET links documents by line number. */
function parseMalletLine(line: string): RawDocument {
  const [, name, label, text] = MALLET_LINE.exec(line) ?? [];
  return { labels: label || undefined, text, metadata: { name } };
}
