import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readDictionary } from "../../../lib/index.js";
import { createTempDirectory, DATA_DIRECTORY } from "../../support/files.ts";
import { createParquet, writeTempFile } from "../../support/reading.ts";

const TEI = `<?xml version="1.0"?>
<!DOCTYPE TEI SYSTEM "freedict-P5.dtd">
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Words</title></teiHeader><text><body>
<entry><form><orth>house</orth><pron>haʊs</pron><form type="infl"><orth>houses</orth></form></form>
  <sense><cit type="trans"><quote>Haus</quote><gramGrp><gen>neut</gen></gramGrp></cit>
    <cit type="example"><quote>my house</quote><cit type="trans"><quote>mein Haus</quote></cit></cit></sense>
  <sense><cit type="trans"><quote>H<hi>e</hi>im</quote></cit><xr><ref>hut</ref></xr></sense>
</entry>
<entry><form><orth>bag</orth></form><def>a container</def><re><form><orth>big</orth></form><trans><tr>groß</tr></trans></re></entry>
</body></text></TEI>`;
const ENTRY_ROWS = [
  ["house", "Haus; Heim"],
  ["big", "groß"],
];

/** Writes `content` to the file that `input` names, and returns each dictionary in it as "en:de word=Wort ...". */
async function readAsText(input, content, options = {}) {
  const fileName = input.replace(/.*=/, "");
  const path = join(createTempDirectory({ [fileName]: content }), fileName);
  const dictionaries = await readDictionary(input.replace(fileName, path), options);
  return dictionaries.map(
    ({ languages, pairs }) => `${languages.join(":")} ${pairs.map((pair) => pair.join("=")).join(" ")}`,
  );
}

test.each([
  ["en-de.tsv", "house\tHaus\nhouse\tHeim\nbig\tgroß\n"],
  ["my_en_de.tsv.gz", gzipSync("house\tHaus, Heim\r\n\r\nbig\tgroß")],
  ["en:de=words", "# mine\nhouse Haus\nhouse Heim\nbig groß\n"],
  ["words.csv", '\uFEFFMy words\n\nEnglish,German\nhouse,"Haus; Heim"\n,\nbig (size),groß\n'],
  ["en:de=three.csv", "id,en,es,de\n1,house,casa,Haus; Heim\n2,big,grande,groß\n"],
  ["en-de.csv", ",word,translation\n0,house,Haus; Heim\n1,big,groß\n"],
  ["eng-deu.csv", "Source;Target\nhouse;Haus\nhouse;Heim\nbig;groß\n"],
  ["words.csv", "From,Word,To,Translation\nen,house,de,Haus\nen,the,de,\nEN,house,de,Heim\nen,big,de,groß\n"],
  [
    "ding-en-de.txt",
    "# Version :: 1\nhouse {n} /haʊs/ (a (large) home) | big :: Haus {n}; Heim [geh.] | groß\nhut SEE: house ::\n",
  ],
  ["eng-deu.tei", TEI],
  [
    "eng-deu.xml",
    `<TEI><entry><form><orth>house</orth></form><sense><def>Haus, Heim <note>n.</note></def></sense></entry>
    <entry><form><orth>big</orth></form><sense><def>groß</def></sense></entry></TEI>`,
  ],
  ["words.parquet", createParquet([["en", "de"], ...ENTRY_ROWS])],
  ["en-de.parquet", createParquet([["a", "b"], ...ENTRY_ROWS])],
])("%s, case %#, yields the same three entries", async (input, content) => {
  expect(await readAsText(input, content)).toEqual(["en:de house=Haus house=Heim big=groß"]);
});

test("placeholders for objects, and Ding's marker of verbs, are not part of an entry", async () => {
  const ding = "jdm. etw. geben {vt} :: to give sb. sth.\njdn./etw. sehen :: to see sb./sth.\netw. :: sth.\n";
  expect(await readAsText("de-en.txt", ding)).toEqual(["de:en geben=give sehen=see etw.=sth."]);
  expect(await readAsText("de-en.tsv", "jds. Hilfe\tsb.'s help\n")).toEqual(["de:en Hilfe=help"]);
});

test("dictionaryFormat overrides the detected format, and the result names the format", async () => {
  const path = writeTempFile("en-de.txt", "1,000 1.000\n2,000 2.000\n");
  expect(await readDictionary(path)).toMatchObject([{ format: "csv" }]);
  const pairs = [
    ["1,000", "1.000"],
    ["2,000", "2.000"],
  ];
  expect(await readDictionary(path, { dictionaryFormat: "muse" })).toMatchObject([{ format: "muse", pairs }]);
  await expect(readDictionary(path, { dictionaryFormat: "ding" })).rejects.toThrow(/:1: expected a word/);
});

test("CC-CEDICT yields both scripts, without notes and cross-references", async () => {
  const content =
    "# CC-CEDICT\n書 书 [shu1] /book (bound)/to write; to pen/CL:本[ben3]/\n王 王 [Wang2] /surname Wang/\n";
  expect(await readAsText("cedict_ts.u8", content)).toEqual([
    "zh:en 书=book 书=to write 书=to pen 書=book 書=to write 書=to pen",
  ]);
});

test("a first entry that resembles two language codes is not a header", async () => {
  expect(await readAsText("en-de.tsv", "it\tes\nbig\tgroß\n")).toEqual(["en:de it=es big=groß"]);
});

test("a table may have weights, or more than two languages", async () => {
  expect(await readAsText("en-de.tsv", "bank\tBank\t0.9\nbank\tUfer\t0.1\n")).toEqual([
    "en:de bank=Bank=0.9 bank=Ufer=0.1",
  ]);
  expect(await readAsText("w.csv", "id,en,de,es\n1,dog,Hund,perro\n")).toEqual([
    "en:de dog=Hund",
    "en:es dog=perro",
    "de:es Hund=perro",
  ]);
});

test.each([
  ["words.tsv", "house\tHaus\n", /languages are not known/],
  ["en-de.tsv", "a\tb\nc\td\nlonely\n", /en-de.tsv:3: expected a word and its translation, found "lonely"/],
  ["en-de.tsv", "a\tb\t1\nc\td\tmuch\n", /en-de.tsv:2: a weight must be a number/],
  ["en-de.tei", "<TEI><text/></TEI>", /no <entry> has both/],
  ["en-de.xml", '<?xml version="1.0"?><xdxf/>', /expected <TEI>, found <xdxf>/],
  ["en=en-de.tsv", "", /two languages/],
])("%s, case %#, is rejected with the cause", async (input, content, message) => {
  await expect(readAsText(input, content)).rejects.toThrow(message);
});

describe("published dictionaries in their original formats", { tags: ["corpora"] }, () => {
  test.each([
    ["cedict-excerpt.u8", ["zh", "en"], ["房檐", "eaves"]],
    ["muse-ja-en-excerpt.txt", ["ja", "en"], ["日本", "japan"]],
    ["wiktionary-en-es-excerpt.txt", ["en", "es"], ["abolish", "suprimir"]],
  ])("%s is read", async (name, languages, expectedPair) => {
    const [dictionary] = await readDictionary(join(DATA_DIRECTORY, "native-formats", name));
    expect(dictionary.languages).toEqual(languages);
    expect(dictionary.pairs).toContainEqual(expectedPair);
  });
});
