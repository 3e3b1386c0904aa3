// DATA: MRR@10 of unaccented, unfinished and misspelt queries, each beside a control without the feature.
import { train } from "../lib/index.js";
import { QUERY_KINDS } from "./support/short-queries.js";
import { md5, readSplit } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

/** Queries are in the second language, which has accents. None of these splits is used for tuning. */
const SPLITS = {
  "unesco fr": ["unesco-heritage", ["en", "fr"], 700, 300],
  "debian de": ["debian-descriptions", ["en", "de"], 2000, 1000],
  "mlqa es": ["wikipedia-mlqa/test", ["zh", "es"], 1200, 500],
};

const removeAccents = (word) => word.normalize("NFD").replace(/\p{M}/gu, "");

/** Deletes, inserts, replaces or transposes a letter at a pseudo-random position. */
function addTypo(word) {
  const hash = Number.parseInt(md5(word).slice(0, 8), 16);
  const at = (hash >>> 2) % (word.length - 1);
  const [deleteCount, ...inserted] = [[1], [0, "e"], [1, "x"], [2, word[at + 1], word[at]]][hash % 4];
  return [...word].toSpliced(at, deleteCount, ...inserted).join("");
}

/**
 * Each kind selects a word of a three-word query, and distorts it. Accent folding has no option, so its control is
 * the column "as written".
 */
const KINDS = {
  unaccented: { accepts: (word) => removeAccents(word) !== word, distort: removeAccents },
  prefix: { accepts: (word) => word.length >= 7, distort: (word) => word.slice(0, -3), control: { prefix: false } },
  typo: { accepts: (word) => word.length >= 6, distort: addTypo, control: { typos: false } },
};

async function measureRank(index, queries, options) {
  const results = await index.search(queries, options);
  const ranks = results.map(({ id, matches }) => matches.findIndex((match) => match.id === id) + 1);
  return mean(ranks.map((rank) => rank && 1 / rank)).toFixed(3);
}

export async function run([data]) {
  console.log("MRR@10 of one-word queries.\n");
  const columns = { queries: 7, "as written": 10, typed: 6, "feature off": 11, "no language": 11 };
  const print = startTable({ corpus: 9, target: 6, query: 10, ...columns });
  for (const [name, split] of Object.entries(SPLITS)) {
    const { training, test } = await readSplit(data, split);
    const model = await train(training.flat(), { iterations: 50 });
    const index = await model.index(test.flat());
    const sources = test.map(([, source]) => source);
    const samples = QUERY_KINDS["three words"](sources);
    for (const languages of split[1].toReversed()) {
      for (const [kind, { accepts, distort, control }] of Object.entries(KINDS)) {
        const written = sources.flatMap(({ id, lang }, row) => {
          const text = samples[row].split(" ").find(accepts);
          return text ? [{ id, lang, text }] : [];
        });
        const typed = written.map((query) => ({ ...query, text: distort(query.text) }));
        const untagged = typed.map(({ id, text }) => ({ id, text }));
        print(
          name,
          languages,
          kind,
          String(typed.length),
          await measureRank(index, written, { languages }),
          await measureRank(index, typed, { languages }),
          control ? await measureRank(index, typed, { languages, ...control }) : "",
          await measureRank(index, untagged, { languages }),
        );
      }
    }
  }
}
