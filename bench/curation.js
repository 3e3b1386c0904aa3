// The estimates of coherence, and inference after an edit, against the alternatives: DATA [NAME...]
import { join } from "node:path";
import { TopicModel } from "../lib/api/model.js";
import { computeCorrelation, mean, sum } from "../lib/core/math/statistics.js";
import { evaluate, readCorpus, train } from "../lib/index.js";
import { startTable } from "./support/table.js";

/** The file and the number of topics. */
const CORPORA = {
  libre: ["libreoffice-help/en.jsonl.gz", 30],
  masakhane: ["masakhanews/test/en.jsonl.gz", 20],
  amazon: ["amazon-review/train/en.jsonl.gz", 50],
  ecnews: ["ecnews/train/zh.jsonl.gz", 50],
};
const EDITED_DOCUMENT_COUNT = 2000;

const toRanks = (values) => values.map((value) => values.filter((other) => other < value).length);

/** Returns the model without the field `name` of its languages. */
function omitLanguageField(model, name) {
  const data = TopicModel.getData(model);
  return new TopicModel({ ...data, languages: data.languages.map((language) => ({ ...language, [name]: undefined })) });
}

/** Returns the rank correlation of the model's coherence with `expected`, and how many topics have one. */
function formatAgreement(model, expected) {
  const scored = model.topics({ diagnostics: true }).filter(({ coherence }) => coherence !== undefined);
  const ranks = [scored.map(({ coherence }) => coherence), scored.map(({ topic }) => expected[topic])].map(toRanks);
  return `${computeCorrelation(...ranks)?.toFixed(2)} (${scored.length})`;
}

/** Returns the mean total variation distance from the summed proportions, if inference uses the edited counts. */
async function measureEditedCounts(model, edit, documents) {
  const edited = model.edit(edit);
  const [expected, actual] = [
    await edited.infer(documents),
    await omitLanguageField(edited, "unedited").infer(documents),
  ];
  const distances = expected.map(
    ({ topics }, index) => sum(topics.map((value, topic) => Math.abs(value - actual[index].topics[topic]))) / 2,
  );
  const isAffected = (_, index) => !edit.drop || expected[index].dropped > 0.5;
  return `${mean(distances).toFixed(3)}${edit.drop ? ` (${mean(distances.filter(isAffected)).toFixed(2)})` : ""}`;
}

export async function run([dataDirectory, ...names]) {
  const printRow = startTable({ Corpus: 10, Documents: 9, K: 3, Stored: 9, Anchors: 9, Merge: 5, Drop: 12 });
  for (const name of names.length > 0 ? names : Object.keys(CORPORA)) {
    const [file, topics] = CORPORA[name];
    const documents = await Array.fromAsync(await readCorpus(join(dataDirectory, file)));
    const model = await train(documents, { topics, iterations: 200 });
    const evaluation = await evaluate(model, { reference: documents, top: 10 });
    const expected = evaluation.topics.map(({ npmi }) => Object.values(npmi)[0]);
    const [first, second, third] = model
      .topics({ diagnostics: true })
      .sort((a, b) => a.coherence - b.coherence)
      .map(({ topic }) => topic);
    const sample = documents.slice(0, EDITED_DOCUMENT_COUNT);
    printRow(
      name,
      documents.length,
      topics,
      formatAgreement(model, expected),
      formatAgreement(omitLanguageField(model, "coherence"), expected),
      await measureEditedCounts(model, { merge: [[first, second, third]] }, sample),
      await measureEditedCounts(model, { drop: [first, second, third] }, sample),
    );
  }
}
