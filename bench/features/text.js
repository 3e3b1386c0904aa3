// Reading files, and tokenising each script.
import { statSync } from "node:fs";
import { join } from "node:path";
import { readCorpus } from "../../lib/index.js";
import { tokenizeCorpus } from "../../lib/training/preprocessing/tokenize.js";
import { createPythonPeer } from "../support/peers.js";

const SCRIPTS = {
  en: "wikipedia-kyoto-ja-en",
  ru: "libreoffice-help",
  ar: "wikipedia-ar-arz",
  am: "bible",
  zh: "wikipedia-bios-zh-en/train",
  ja: "wikipedia-kyoto-ja-en",
  km: "libreoffice-help",
  my: "bible",
};
const SAMPLE_BYTES = 3e6;

const formatThroughput =
  (bytes) =>
  ({ seconds }) =>
    `${(bytes / seconds / 1e6).toFixed(0)} MB/s`;

/** Segments line by line, since the time of `Intl.Segmenter` is quadratic in the length of a string. */
function segmentWithIntl(documents, lang) {
  const [segmenter, words] = [new Intl.Segmenter(lang, { granularity: "word" }), new Set()];
  for (const line of documents.flatMap(({ text }) => text.split("\n"))) {
    for (const { segment } of segmenter.segment(line)) words.add(segment);
  }
}

async function createTokenizeCase(path, lang) {
  const documents = [];
  let bytes = 0;
  for await (const { text } of await readCorpus(path)) {
    documents.push({ lang, text });
    bytes += Buffer.byteLength(text);
    if (bytes >= SAMPLE_BYTES) break;
  }
  return {
    library: async () => (await tokenizeCorpus(documents, { method: "lda", threads: 1 }))[0].tokens.dispose(),
    note: (timing) => `${formatThroughput(bytes)(timing)}, one thread`,
    peers: [{ name: "Intl.Segmenter", call: () => segmentWithIntl(documents, lang) }],
  };
}

async function createReadCase({ files }) {
  const [path] = (await files()).training;
  return {
    library: async () => (await Array.fromAsync(await readCorpus(path))).length,
    note: formatThroughput(statSync(path).size),
    peers: [createPythonPeer("json", "read", path)],
  };
}

export function* listTextCases({ short, long }, data) {
  for (const corpus of [short, long]) yield ["read", corpus.name, () => createReadCase(corpus)];
  for (const [lang, directory] of Object.entries(SCRIPTS)) {
    yield ["tokenize", lang, () => createTokenizeCase(join(data, directory, `${lang}.jsonl.gz`), lang)];
  }
}
