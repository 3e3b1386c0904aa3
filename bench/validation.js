// How often true and false supervision is rejected, over five seeds: DATA [tuning|test] [links|dictionaries]
import { join } from "node:path";
import seedrandom from "seedrandom";
import { getExecutionContext } from "../lib/core/binding.js";
import { readCorpus, readDictionary } from "../lib/index.js";
import { encodeCorpus } from "../lib/training/encoded-corpus.js";
import { resolveSettings } from "../lib/training/options.js";
import { planTraining } from "../lib/training/plan.js";
import { validateLinks } from "../lib/training/supervision/link-validation.js";
import { LINKED, listDictionaryCorpora, shuffleDictionary, shuffleItems } from "./support/supervision.js";
import { startTable } from "./support/table.js";

const SEEDS = [1, 2, 3, 4, 5];
/** Each trial takes this many consecutive links, in the order of the files. */
const LINK_COUNTS = [50, 90, 270, Infinity];
const PAIRINGS = {
  true: (partners) => partners,
  shuffled: shuffleItems,
  "off by one": (partners) => [...partners.slice(1), partners[0]],
  reversed: (partners) => partners.toReversed(),
};

function createSettings(options) {
  return resolveSettings({ learnLexicon: false, checkLanguage: false, ...options });
}

/** Returns, for example, `3/5`, followed by the number of trials that were too small to test. */
function formatOutcomes(outcomes) {
  const count = (expected) => outcomes.filter((outcome) => outcome === expected).length;
  const unverified = count("unverified") > 0 ? `, ${count("unverified")} unverified` : "";
  return `${count("rejected")}/${outcomes.length}${unverified}`;
}

async function measureLinks(data, part) {
  const print = startTable({ links: 9, ...Object.fromEntries(Object.keys(PAIRINGS).map((name) => [name, 10])) });
  for (const [name, [directory, langs]] of Object.entries(LINKED[part])) {
    const settings = createSettings({ verifyAlignment: false });
    const corpus = await readCorpus(langs.map((lang) => join(data, directory, `${lang}.jsonl.gz`)));
    const { languages, languagePairs } = await planTraining(await encodeCorpus(corpus, settings), settings);
    const [{ idLinks, identicalWordPairs: wordPairs }] = languagePairs;
    const [first, second] = languages.map(({ terms }) => terms.documents);
    const cells = [];
    for (const permute of Object.values(PAIRINGS)) {
      const outcomes = [];
      for (const [seed, linkCount] of SEEDS.flatMap((seed) => LINK_COUNTS.map((count) => [seed, count]))) {
        const start = 2 * Math.floor(seedrandom(`${seed}`)() * Math.max(0, idLinks.length / 2 - linkCount));
        const sample = [...idLinks.subarray(start, start + 2 * linkCount)];
        const partners = permute(
          sample.filter((_, index) => index % 2 === 1),
          seed,
        );
        const links = Uint32Array.from(sample, (document, index) =>
          index % 2 === 0 ? document : partners[index >> 1],
        );
        const { verdict, cause } = await validateLinks(
          langs,
          { first, second, links, wordPairs },
          getExecutionContext(),
        );
        outcomes.push(cause ? "rejected" : verdict);
      }
      cells.push(formatOutcomes(outcomes));
    }
    print(name, ...cells);
  }
}

async function measureDictionaries(data, part) {
  const print = startTable({ dictionary: 10, true: 17, shuffled: 17, "wrong language": 17 });
  // Each wrong dictionary has the script of the correct one where the data allow it.
  const wrongLanguages = { de: "es", es: "de", sw: "es", ay: "es", zh: "ja", ja: "zh" };
  for await (const { name, getDocuments, dictionary } of listDictionaryCorpora(data, part)) {
    const { languages } = dictionary;
    const [wrong] = await readDictionary([
      join(data, `dictionaries/en-${wrongLanguages[languages[1]] ?? "de"}.tsv.gz`),
    ]);
    const columns = [[], [], []];
    for (const seed of SEEDS) {
      const corpus = await encodeCorpus(getDocuments(seed), createSettings({ links: "none" }));
      const candidates = [dictionary, shuffleDictionary(dictionary, seed), { languages, pairs: wrong.pairs }];
      for (const [column, candidate] of candidates.entries()) {
        const settings = createSettings({ links: "none", dictionary: candidate });
        const plan = await planTraining({ ...corpus, languages: structuredClone(corpus.languages) }, settings);
        columns[column].push(
          plan.problems.length > 0 ? "rejected" : plan.unverified.length > 0 ? "unverified" : "trusted",
        );
      }
    }
    print(name, ...columns.map(formatOutcomes));
  }
}

export async function run([data, part = "test", kind]) {
  console.log("Each cell counts the trials that were rejected.\n");
  if (kind !== "dictionaries") await measureLinks(data, part);
  if (kind !== "links") await measureDictionaries(data, part);
}
