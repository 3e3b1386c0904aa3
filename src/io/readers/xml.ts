// Streams XML files through a SAX parser, in the encoding that they declare.
import { createInputError } from "../../core/errors.js";
import { checkLimit } from "../../core/limits.js";
import type { FileLocation } from "../../core/location.js";
import { createFileLocation, type InputFile, readBytes, readSignature } from "./bytes.js";
import { readText, type TextFile } from "./text.js";

export interface XmlHandler {
  /** Matches the name of the root element. */
  root: RegExp;
  /** The root element, for messages. */
  rootName: string;
  /** The element whose content is held in memory, and is therefore limited in size. */
  recordName: string;
  openTag(name: string, attributes: Record<string, string>, location: FileLocation): void;
  closeTag(name: string): void;
  addText(text: string): void;
}

/** Returns the name of the root element, if `file` starts as an XML document does. */
export async function readRootName(file: InputFile): Promise<string | undefined> {
  // Removing NULs makes UTF-16 readable. A byte order mark, a declaration and a doctype may precede the root.
  const signature = (await readSignature(file)).replaceAll("\0", "");
  return /^[^<]{0,3}(?:<[?!][^>]*>\s*)*<([\w.:-]+)/.exec(signature)?.[1];
}

/** Passes the events of `file` to `handler`, and yields after each chunk of the file. */
export async function* parseXml(file: TextFile, handler: XmlHandler): AsyncGenerator<void> {
  // saxes expands no entity that a file defines, and fetches no DTD.
  const { SaxesParser } = await import("saxes");
  const parser = new SaxesParser();
  const getLocation = () => createFileLocation(file, parser.line);
  let depth = 0;
  let recordStartOffset = 0;
  parser.on("text", handler.addText);
  parser.on("cdata", handler.addText);
  parser.on("error", ({ message }) => {
    throw createInputError(getLocation(), `this is not valid XML: ${message.replace(/^[\d:]+ /, "")}`);
  });
  parser.on("opentag", ({ name, attributes }) => {
    const location = getLocation();
    checkLimit("xmlDepth", ++depth, location);
    if (depth === 1 && !handler.root.test(name)) {
      throw createInputError(location, `expected <${handler.rootName}>, found <${name}>.`);
    }
    handler.openTag(name, attributes, location);
  });
  parser.on("closetag", ({ name }) => {
    depth--;
    handler.closeTag(name);
    if (name === handler.recordName) recordStartOffset = parser.position;
  });

  const encoding = (await readDeclaredEncoding(file)) ?? file.encoding;
  // The bytes are read through `file` itself, because a pipe's buffer is keyed by that object.
  for await (const text of readText({ ...file, encoding }, readBytes(file))) {
    parser.write(text);
    checkLimit("characters", parser.position - recordStartOffset, getLocation());
    yield;
  }
  parser.close();
}

/** Returns the encoding in the XML declaration, unless it is a UTF, which `readText` identifies by itself. */
async function readDeclaredEncoding(file: InputFile): Promise<string | undefined> {
  return /^<\?xml[^>]*encoding=["'](?!utf)([\w-]+)/i.exec(await readSignature(file))?.[1];
}
