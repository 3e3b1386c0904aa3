// The corpora on which features are timed. Files and models are built when a case first needs them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel, readCorpus, readDictionary, train } from "../../lib/index.js";
import { md5 } from "../support/splits.js";
import { createTempDirectory } from "../support/tokens.js";

const WORKLOADS = {
  small: { directory: "unesco-heritage", other: "fr", topics: 30, iterations: 500 },
  short: { directory: "ecnews/train", other: "zh", topics: 64, iterations: 100, dictionary: "en-zh.tsv.gz" },
  long: { directory: "wikipedia-kyoto-ja-en", other: "ja", topics: 100, iterations: 50 },
};
const TEST_FRACTION = 0.1;

export function once(compute) {
  let result;
  return () => (result ??= compute());
}

/** Converts options such as `{ learnLexicon: false, topics: 5 }` to flags. */
export function toFlags(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return value === false ? `--no-${flag}` : [`--${flag}`, value];
  });
}

function createWorkload(data, name, { directory, other, dictionary, ...options }) {
  const getDirectory = once(createTempDirectory);
  const path = (file) => join(getDirectory(), file);
  /** Plain JSON Lines for `training` and for `test`, English first. Documents keep their first label. */
  const files = once(async () => {
    const files = { training: [], test: [] };
    for (const lang of ["en", other]) {
      const lines = { training: [], test: [] };
      for await (const { id, text, labels } of await readCorpus(join(data, directory, `${lang}.jsonl.gz`))) {
        const part = Number.parseInt(md5(id).slice(0, 8), 16) < TEST_FRACTION * 2 ** 32 ? "test" : "training";
        lines[part].push(`${JSON.stringify({ id, lang, text, labels: labels?.slice(0, 1) })}\n`);
      }
      for (const part of Object.keys(files)) {
        files[part].push(path(`${part}.${lang}.jsonl`));
        writeFileSync(files[part].at(-1), lines[part].join(""));
      }
    }
    return files;
  });

  /** A case that trains from raw files to a saved model. */
  const createTrainCase = async (trainOptions, output = path("other.ctm")) => {
    const { training } = await files();
    const { dictionary: file, ...rest } = trainOptions;
    const words = file && { dictionary: join(data, "dictionaries", file) };
    return {
      async library() {
        const dictionary = words && (await readDictionary(words.dictionary));
        const model = await train(await readCorpus(training), { ...rest, dictionary });
        await model.save(output);
        return model.summary;
      },
      cli: ["train", ...training, "-o", output, ...toFlags({ ...rest, ...words })],
      note: ({ result }) => `K=${result.topics}, ${result.iterations} iterations`,
    };
  };
  const settings = { ...options, ...(dictionary && { dictionary }) };
  const getDefaultCase = once(async () => {
    const trainCase = await createTrainCase(settings, path("model.ctm"));
    return { ...trainCase, library: once(trainCase.library), repeats: 1 };
  });
  const trained = once(async () => {
    await (await getDefaultCase()).library();
    return { ...(await files()), file: path("model.ctm"), model: await loadModel(path("model.ctm")) };
  });
  return { name, other, settings, path, files, createTrainCase, getDefaultCase, trained };
}

export function createWorkloads(data) {
  return Object.fromEntries(Object.entries(WORKLOADS).map(([name, spec]) => [name, createWorkload(data, name, spec)]));
}

/** About 2,000 pairs of documents, as Hao and Paul train on. */
export function createPaperWorkload(data) {
  return createWorkload(data, "paper", { directory: "libreoffice-help", other: "de" });
}
