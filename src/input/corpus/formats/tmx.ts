// Reads translation memories (TMX 1.1 to 1.4). A translation unit <tu> has a variant <tuv> for each language, whose
// segment <seg> becomes a document. The documents of a unit are linked.
import { createFileLocation } from "../../../io/readers/bytes.js";
import { parseXml, readRootName, type XmlHandler } from "../../../io/readers/xml.js";
import { resolveLanguage } from "../../languages/codes.js";
import type { DocumentEntry } from "../document.js";
import type { Translation } from "../translations.js";
import { type CorpusFile, createLinkedEntries, generateId, type ReadContext } from "./corpus-file.js";

/** These elements hold the formatting codes of the translated file. Only a <sub> inside them holds text. */
const INLINE_CODE_TAGS = new Set(["bpt", "ept", "it", "ph", "ut"]);

export async function isTmx(file: CorpusFile): Promise<boolean> {
  return (await readRootName(file)) === "tmx";
}

export async function* readTmx(file: CorpusFile, { columnMapper }: ReadContext): AsyncGenerator<DocumentEntry[]> {
  const entries: DocumentEntry[] = [];
  let unitCount = 0;
  let unit = { location: createFileLocation(file), translations: [] as Translation[] };
  let variant = { tag: "", lang: "" };
  let segment = "";
  /** The text of the segment's <sub> elements, such as footnotes. It follows the segment, so that it splits no word. */
  let subflows = "";
  /** For each open element, what its text is part of. */
  const roles: ("segment" | "subflow" | undefined)[] = [];

  const handler: XmlHandler = {
    root: /^tmx$/,
    rootName: "tmx",
    recordName: "tu",
    addText(text) {
      if (roles.at(-1) === "segment") segment += text;
      else if (roles.at(-1) === "subflow") subflows += text;
    },
    openTag(name, attributes, location) {
      if (name === "tu") {
        unit = { location, translations: [] };
      } else if (name === "tuv") {
        const tag = attributes["xml:lang"] ?? attributes.lang;
        variant = { tag, lang: resolveLanguage(tag, location) };
      } else if (name === "seg") {
        segment = subflows = "";
      } else if (name === "sub") {
        subflows += "\n";
      } else if (name === "ph" && segment) {
        // A placeholder, such as a line break or an image, separates words.
        handler.addText(" ");
      }
      if (name === "seg" || name === "sub") roles.push(name === "seg" ? "segment" : "subflow");
      else roles.push(INLINE_CODE_TAGS.has(name) ? undefined : roles.at(-1));
    },
    closeTag(name) {
      roles.pop();
      if (name === "seg") {
        unit.translations.push({ ...variant, text: segment + subflows });
      } else if (name === "tu") {
        const { declared } = file.language;
        const translations = unit.translations.filter(({ lang }) => !declared || lang === declared);
        const rawDocuments = columnMapper.selectTranslations(translations, unit.location);
        entries.push(...createLinkedEntries(file, rawDocuments, generateId(file, ++unitCount), unit.location));
      }
    },
  };
  for await (const _ of parseXml(file, handler)) yield entries.splice(0);
}
