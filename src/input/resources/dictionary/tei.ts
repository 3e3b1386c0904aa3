// Reads dictionaries in FreeDict's TEI. An <entry> has headwords in <form><orth>, and translations in
// <cit type="trans"><quote>, or in <trans><tr> before TEI P5.
import { createInputError } from "../../../core/errors.js";
import type { FileLocation } from "../../../core/location.js";
import { createFileLocation, readSignature } from "../../../io/readers/bytes.js";
import { parseXml, readRootName, type XmlHandler } from "../../../io/readers/xml.js";
import { createWordPairs, type Dictionary, splitSynonyms, type WordPair } from "./entries.js";
import { type DictionaryFile, requireFileLanguages } from "./languages.js";

type WordRole = "headword" | "translation" | "definition";

interface Entry extends Record<WordRole, Set<string>> {
  location: FileLocation;
}

const ROOT = /^TEI(\.2)?$/;
/** A related entry <re> has headwords of its own. */
const ENTRY_TAGS = new Set(["entry", "re"]);
/** These elements do not change what the elements inside them mean. */
const GROUP_TAGS = new Set(["hom", "sense", "hi"]);
/** Matches the path from an entry to each kind of word. So examples, notes, grammar and cross-references are skipped. */
const WORD_PATHS: [WordRole, RegExp][] = [
  ["headword", /^(\/form)+\/orth$/],
  ["translation", /^(\/translation\/(quote|form\/orth)|\/trans\/tr)$/],
  ["definition", /^\/def$/],
];

/** No other dictionary format is XML, so a declaration is enough: a long comment may precede the root. */
export async function isTei(file: DictionaryFile): Promise<boolean> {
  return ROOT.test((await readRootName(file)) ?? "") || /^.{0,3}<\?xml\s/.test(await readSignature(file));
}

export async function readTei(file: DictionaryFile): Promise<Dictionary> {
  const translationPairs: WordPair[] = [];
  // Some dictionaries give translations as a <def>. In the others, a <def> is a sentence in the source language.
  const definedEntries: Entry[] = [];
  const openEntries: Entry[] = [];
  /** For each open element, its path from the innermost entry. */
  const paths: string[] = [];
  let translatedCount = 0;
  let text = "";

  const handler: XmlHandler = {
    root: ROOT,
    rootName: "TEI",
    recordName: "entry",
    openTag(name, { type }, location) {
      if (ENTRY_TAGS.has(name))
        openEntries.push({ location, headword: new Set(), translation: new Set(), definition: new Set() });
      paths.push(ENTRY_TAGS.has(name) ? "" : (paths.at(-1) ?? "") + getPathStep(name, type));
    },
    addText(content) {
      if (findWordRole(paths.at(-1))) text += content;
    },
    closeTag(name) {
      const role = findWordRole(paths.pop());
      const entry = openEntries.at(-1);
      if (role && !GROUP_TAGS.has(name)) {
        for (const word of splitSynonyms(text.replace(/\s+/g, " "))) entry?.[role].add(word);
        text = "";
      } else if (entry && ENTRY_TAGS.has(name)) {
        openEntries.pop();
        for (const pair of createEntryPairs(entry, "translation")) translationPairs.push(pair);
        if (entry.translation.size === 0) definedEntries.push(entry);
        else translatedCount++;
      }
    },
  };
  await Array.fromAsync(parseXml(file, handler));
  const usesDefinitions = definedEntries.filter(({ definition }) => definition.size > 0).length > translatedCount;
  const definitionPairs = usesDefinitions
    ? definedEntries.flatMap((entry) => createEntryPairs(entry, "definition"))
    : [];
  const pairs = translationPairs.concat(definitionPairs);
  if (pairs.length === 0) {
    const problem = 'no <entry> has both a <form><orth> and a <cit type="trans"><quote>.';
    const hint = "If the file includes its entries from others, merge them with xmllint --xinclude.";
    throw createInputError(createFileLocation(file), `${problem} ${hint}`);
  }
  return { languages: requireFileLanguages(file), pairs };
}

function createEntryPairs(entry: Entry, role: WordRole): WordPair[] {
  return createWordPairs([...entry.headword], [...entry[role]], entry.location);
}

function findWordRole(path = ""): WordRole | undefined {
  return WORD_PATHS.find(([, pattern]) => pattern.test(path))?.[0];
}

function getPathStep(name: string, type = ""): string {
  if (GROUP_TAGS.has(name)) return "";
  if (name === "cit" && type.startsWith("trans")) return "/translation";
  return name === "form" && type.startsWith("infl") ? "/inflection" : `/${name}`;
}
