// Typical server requests, each with words that the model has never seen.
import { buildLanguageModel } from "../../lib/index.js";

/** For each kind of request, a function of the request's number. `documents` are labelled, in English and German. */
export async function createRequests(model, documents) {
  const [english, german] = ["en", "de"].map((lang) => documents.filter((document) => document.lang === lang));
  const [index, mutableIndex] = [await model.index(documents), await model.index(english.slice(0, 100))];
  const [classifier, lm] = [await model.classifier(english), await buildLanguageModel(english)];
  const createUnseenWord = (number) => `neu${number.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}ung`;
  const createDocument = (number) => {
    const words = Array.from({ length: 8 }, (_, offset) => createUnseenWord(8 * number + offset));
    return { lang: "de", text: `${german[number % german.length].text.slice(0, 100)} ${words.join(" ")}` };
  };
  const { signal } = new AbortController();
  return {
    infer: (number) => model.infer(createDocument(number), { signal }),
    search: (number) => index.search(createDocument(number), { signal, top: 3 }),
    classify: (number) => classifier.classify(createDocument(number), { signal }),
    score: (number) => lm.score([{ ...createDocument(number), lang: "en" }], { signal }),
    adapt: async (number) => (await lm.adapt(model, createDocument(number), { to: "en", signal })).score([english[0]]),
    replace: (number) => mutableIndex.add({ ...createDocument(number), id: number % 100 }, { signal }),
    "new index": async (number) => (await model.index([createDocument(number)], { signal })).search(english[0]),
  };
}

/** Makes the requests from `first` up to `end`, fifty at a time. */
export async function sendRequests(request, first, end) {
  let next = first;
  const runClient = async () => {
    while (next < end) await request(next++);
  };
  await Promise.all(Array.from({ length: 50 }, runClient));
}
