// Search beside a neural encoder, and queries against a large index.
import { join } from "node:path";
import { readCorpus, train } from "../lib/index.js";
import { findPythonPackage, PEER_DIRECTORY, PYTHON, runMeasurement } from "./support/peers.js";
import { measureSearchPrecision } from "./support/precision.js";
import { readSplit, SPLITS } from "./support/splits.js";
import { startTable } from "./support/table.js";
import { writeTempFile } from "./support/tokens.js";

async function measureSeconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const PARTS = {
  async encoder(data, names = Object.keys(SPLITS.test).join()) {
    const hasPeer = findPythonPackage("sentence-transformers");
    if (!hasPeer) console.log("sentence-transformers is missing.");
    console.log("Precision at 1, and the seconds to index both languages from raw text, on all cores.\n");
    const print = startTable({
      corpus: 7,
      crosstopic: 10,
      MiniLM: 6,
      "our seconds": 11,
      "its seconds": 11,
      speedup: 8,
    });
    for (const name of names.split(",")) {
      const { training, test } = await readSplit(data, SPLITS.test[name]);
      const model = await train(training.flat());
      // Like the peer's, the time of loading the model is left out.
      await model.index();
      const seconds = await measureSeconds(() => model.index(test.flat()));
      const pairs = writeTempFile(test.map((pair) => `${JSON.stringify(pair.map(({ text }) => text))}\n`).join(""));
      const peer = hasPeer && runMeasurement(PYTHON, join(PEER_DIRECTORY, "encoder.py"), pairs);
      const peerCells = peer
        ? [peer.precision.toFixed(1), peer.seconds.toFixed(1), `${(peer.seconds / seconds).toFixed(0)}x`]
        : ["", "", ""];
      print(
        name,
        (await measureSearchPrecision(model, test)).toFixed(1),
        peerCells[0],
        seconds.toFixed(2),
        ...peerCells.slice(1),
      );
    }
  },

  /** The cost of `minTermDocuments: 2`, in the model, in the saved index, and in both. */
  async "rare-terms"(data, names = "unesco,mlqa") {
    console.log("Precision at 1 from the first language to the second, in an index that was saved and loaded.\n");
    const print = startTable({ corpus: 7, neither: 7, model: 6, index: 6, both: 6 });
    for (const name of names.split(",")) {
      const { training, test } = await readSplit(data, SPLITS.test[name]);
      const [queries, targets] = [0, 1].map((language) => test.map((pair) => pair[language]));
      const models = [await train(training.flat()), await train(training.flat(), { minTermDocuments: 2 })];
      const cells = [];
      for (const minTermDocuments of [1, 2]) {
        for (const model of models) {
          const path = writeTempFile("");
          await (await model.index(targets, { minTermDocuments })).save(path);
          const results = await (await model.loadIndex(path)).search(queries, { top: 1 });
          const hitCount = results.filter(({ id, matches }) => matches[0]?.id === id).length;
          cells.push(((100 * hitCount) / queries.length).toFixed(1));
        }
      }
      print(name, ...cells);
    }
  },

  /** Kyoto's Japanese in passages of four sentences, queried by English passages. */
  async latency(data) {
    const { training, test } = await readSplit(data, SPLITS.test.kyoto);
    const splitPassages = ({ id, lang, text }) =>
      text.match(/(.+\n?){1,4}/g).map((text, position) => ({ id: `${id} ${position}`, lang, text }));
    const passages = [];
    for await (const document of await readCorpus(join(data, "wikipedia-kyoto-ja-en/ja.jsonl.gz")))
      passages.push(...splitPassages(document));
    const model = await train(training.flat(), { iterations: 100 });
    const index = await model.index();
    const seconds = await measureSeconds(() => index.add(passages));
    const [times, queries] = [[], test.slice(0, 500).map(([english]) => splitPassages(english)[0])];
    let hits = 0;
    for (const query of queries) {
      const start = performance.now();
      const { matches } = await index.search(query);
      times.push(performance.now() - start);
      if (matches[0]?.id === query.id) hits++;
    }
    const formatPercentile = (fraction) => times.sort((a, b) => a - b)[Math.floor(fraction * times.length)].toFixed(1);
    console.log(
      `${index.size} passages indexed in ${seconds.toFixed(1)} s. A query from raw text: median ${formatPercentile(0.5)} ms,`,
    );
    console.log(
      `99th percentile ${formatPercentile(0.99)} ms, precision at 1 ${((100 * hits) / queries.length).toFixed(1)}%.`,
    );
  },
};

export async function run([data, part, ...rest]) {
  for (const name of part ? [part] : Object.keys(PARTS)) {
    await PARTS[name](data, ...rest);
    console.log();
  }
}
