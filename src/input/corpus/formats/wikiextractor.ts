// Reads WikiExtractor's <doc> files. They resemble XML, but have no root element and need not escape their text.
import { createInputError } from "../../../core/errors.js";
import { formatValue } from "../../../core/format.js";
import { checkLimit } from "../../../core/limits.js";
import type { FileLocation } from "../../../core/location.js";
import { createFileLocation } from "../../../io/readers/bytes.js";
import { readLines } from "../../../io/readers/text.js";
import { type FileLanguage, findStandardLanguageCode } from "../../languages/codes.js";
import { stripMarkup } from "../../markup.js";
import { createDocumentEntry, type DocumentEntry, type RawDocument } from "../document.js";
import type { CorpusFile } from "./corpus-file.js";

interface Article {
  startTag: string;
  location: FileLocation;
  text: string;
}

/** Captures the subdomain, which is the wiki's language. */
const ARTICLE_URL = /^https?:\/\/([\w-]+)\.wik\w+\.org\/wiki\?curid=\d+$/;
/** The wikis whose subdomain is not their language's code: https://meta.wikimedia.org/wiki/Special_language_codes */
const LANGUAGES_BY_SUBDOMAIN = new Map(
  Object.entries({
    als: "gsw",
    "bat-smg": "sgs",
    "be-tarask": "be",
    "be-x-old": "be",
    "cbk-zam": "cbk",
    eml: "egl",
    "fiu-vro": "vro",
    "map-bms": "jv",
    "nds-nl": "nds",
    nrm: "nrf",
    "roa-rup": "rup",
    "roa-tara": "nap",
    simple: "en",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
    "zh-yue": "yue",
  }),
);

export function looksLikeWikiExtractor(head: string): boolean {
  return /^\s*<doc\s[^>]*\bid="/.test(head);
}

export async function* readWikiExtractor(file: CorpusFile): AsyncGenerator<DocumentEntry[]> {
  let article: Article | undefined;
  for await (const { firstLine, lines } of readLines(file)) {
    const entries: DocumentEntry[] = [];
    for (const [index, line] of lines.entries()) {
      if (line.trim() === "") continue;
      if (!article) {
        const location = createFileLocation(file, firstLine + index);
        if (!/^\s*<doc\s/.test(line))
          throw createInputError(location, `expected <doc ...>, found ${formatValue(line)}.`);
        article = { startTag: line, location, text: "" };
      } else if (line.trim() === "</doc>") {
        entries.push(createArticleEntry(article, file.language));
        article = undefined;
      } else if (line.startsWith('<doc id="')) {
        throw createUnclosedError(article);
      } else {
        article.text += article.text ? `\n${line}` : line;
      }
    }
    if (article) checkLimit("characters", article.text.length, article.location);
    yield entries;
  }
  if (article) throw createUnclosedError(article);
}

/** Takes the language from an article's URL if nothing else gives one, as WikiExtractor's file names do not. */
export function addLanguageFromUrl(raw: RawDocument, { declared, infer }: FileLanguage): RawDocument {
  if (raw.lang || declared) return raw;
  const url = raw.metadata?.url;
  const subdomain = typeof url === "string" ? ARTICLE_URL.exec(url)?.[1] : undefined;
  if (!subdomain || infer?.()) return raw;
  return { ...raw, lang: LANGUAGES_BY_SUBDOMAIN.get(subdomain) ?? findStandardLanguageCode(subdomain) };
}

function createArticleEntry({ startTag, location, text }: Article, language: FileLanguage): DocumentEntry {
  const [id, url, title = ""] = ["id", "url", "title"].map((name) => getAttribute(startTag, name));
  const metadata = { title: stripMarkup(title), ...(url && { url }) };
  return createDocumentEntry(addLanguageFromUrl({ id, text, metadata }, language), location, language);
}

/** A value may contain unescaped quotation marks, so it ends only before the next attribute or the end of the tag. */
function getAttribute(startTag: string, name: string): string | undefined {
  return new RegExp(`\\s${name}="(.*?)"(?=\\s+\\w+="|\\s*>\\s*$)`, "s").exec(startTag)?.[1];
}

function createUnclosedError({ location }: Article): Error {
  return createInputError(location, "this <doc> is never closed. The file may be truncated.");
}
