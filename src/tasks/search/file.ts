// The index file. The keys and section names in this module are the stored format, and must not change.
//
//   manifest          the fingerprint of the model, and since version 2 `minTermDocuments`, `fields` and `segmentCounts`
//   <segment>/cards   the stored fields of each document
//   <segment>/terms   the terms that the model does not know, and their surface forms; sorted since version 2
//   <segment>/bags    the term vectors
//   <segment>/topics  the topic vectors
//   <segment>/forms, <segment>/formBags      since version 2: sorted surface forms, and their weights
//   <segment>/symbols, <segment>/symbolBags  since version 2: sorted symbols such as "c++", and their weights
//
// A language's first segment is named by the language's index, such as "2", and the next ones "2.1", "2.2" and so on.
import * as v from "valibot";
import { loadBinding, type StringBags } from "../../core/binding.js";
import { rejectOnAbort, yieldToEventLoop } from "../../core/cancellation.js";
import { opaqueRecord, UINT32 } from "../../core/schema.js";
import {
  Container,
  type FileFormat,
  type Section,
  toCsrSections,
  toJsonSection,
  writeContainer,
} from "../../io/container/container.js";
import type { ModelData } from "../../model/data.js";
import { assertSameModel, computeFingerprint } from "../../model/fingerprint.js";
import type { Segment } from "./document-store.js";
import { FIELD_WEIGHTS } from "./fields.js";
import { IndexMemoryEstimate } from "./memory.js";
import type { IndexSettings } from "./options.js";

const INDEX_FORMAT: FileFormat = { name: "index", version: 2 };

const MANIFEST = v.object({
  model: v.string(),
  minTermDocuments: v.optional(UINT32, 1),
  fields: v.optional(FIELD_WEIGHTS),
  /** The number of segments of each language. A file of version 1 has one. */
  segmentCounts: v.optional(v.array(UINT32)),
});
const STRINGS = v.array(v.string());
const TERMS = v.object({ words: STRINGS, spellings: STRINGS });
const DOCUMENTS = v.array(
  v.object({ id: v.string(), labels: v.optional(v.array(v.string())), metadata: v.optional(opaqueRecord()) }),
);

export async function writeIndex(
  path: string,
  model: ModelData,
  segments: AsyncIterable<Segment>,
  { minTermDocuments, fields }: IndexSettings,
): Promise<void> {
  const segmentCounts = model.languages.map(() => 0);
  const sections: Record<string, Section> = {};
  for await (const segment of segments) {
    const name = getSegmentName(segment.language, segmentCounts[segment.language]++);
    Object.assign(sections, encodeSegment(name, segment));
  }
  const manifest: v.InferInput<typeof MANIFEST> = {
    model: computeFingerprint(model),
    minTermDocuments,
    fields,
    segmentCounts,
  };
  await writeContainer(path, INDEX_FORMAT, { manifest: toJsonSection(manifest), ...sections });
}

function getSegmentName(language: number, segmentIndex: number): string {
  return segmentIndex === 0 ? String(language) : `${language}.${segmentIndex}`;
}

function encodeSegment(name: string, { vectors: batch, documents }: Segment): Record<string, Section> {
  const vectors = batch.takeData();
  const { surfaceForms, symbols } = vectors;
  const storedDocuments: v.InferInput<typeof DOCUMENTS> = documents.map(({ id, labels, metadata }) => ({
    id,
    labels,
    metadata,
  }));
  const terms: v.InferInput<typeof TERMS> = { words: vectors.unknownTerms, spellings: vectors.unknownSurfaceForms };
  return {
    [`${name}/cards`]: toJsonSection(storedDocuments),
    [`${name}/terms`]: toJsonSection(terms),
    ...toCsrSections(`${name}/bags`, vectors.termVectors),
    ...toCsrSections(`${name}/topics`, vectors.topicVectors),
    [`${name}/forms`]: toJsonSection(surfaceForms.strings),
    ...toCsrSections(`${name}/formBags`, surfaceForms.bags),
    [`${name}/symbols`]: toJsonSection(symbols.strings),
    ...toCsrSections(`${name}/symbolBags`, symbols.bags),
  };
}

export async function readIndex(
  path: string,
  model: ModelData,
  signal?: AbortSignal,
): Promise<{ segments: Segment[]; settings: IndexSettings }> {
  const file = await rejectOnAbort(signal, Container.open(path, INDEX_FORMAT));
  const {
    model: fingerprint,
    segmentCounts = model.languages.map(() => 1),
    ...settings
  } = file.readJson("manifest", MANIFEST);
  assertSameModel(model, fingerprint, `The index ${path}`, "index again");
  const languageCount = model.languages.length;
  const problem = `has ${segmentCounts.length} segment counts, expected ${languageCount}`;
  file.check("manifest", segmentCounts.length === languageCount, problem);

  const memoryEstimate = new IndexMemoryEstimate(languageCount);
  const segments: Segment[] = [];
  for (const [language, segmentCount] of segmentCounts.entries()) {
    for (let segmentIndex = 0; segmentIndex < segmentCount; segmentIndex++) {
      await yieldToEventLoop(signal);
      const segment = decodeSegment(file, getSegmentName(language, segmentIndex), model, language);
      memoryEstimate.add(segment.documents, segment.vectors.entryCount);
      segments.push(segment);
    }
  }
  return { segments, settings };
}

function decodeSegment(file: Container, name: string, model: ModelData, language: number): Segment {
  const { words, spellings } = file.readJson(`${name}/terms`, TERMS);
  file.check(
    `${name}/terms`,
    spellings.length === words.length,
    `has ${spellings.length} spellings, expected ${words.length}`,
  );
  const documents = file.readJson(`${name}/cards`, DOCUMENTS);
  const termCount = model.getTerms().languages[language].words.length + words.length;
  const vectors = {
    language,
    termVectors: file.readCsr(`${name}/bags`, documents.length, termCount),
    topicVectors: file.readCsr(`${name}/topics`, documents.length, model.alpha.length),
    unknownTerms: words,
    unknownSurfaceForms: spellings,
    surfaceForms: decodeStringBags(file, `${name}/form`, documents.length),
    symbols: decodeStringBags(file, `${name}/symbol`, documents.length),
  };
  return { language, vectors: new (loadBinding().VectorBatch)(vectors), documents };
}

/** What a file of version 1 has of surface forms and symbols. */
const NO_STRINGS: StringBags = {
  strings: [],
  bags: { offsets: new Uint32Array(1), columns: new Uint32Array(), values: new Float32Array() },
};

/** Reads the sections `<prefix>s` and `<prefix>Bags`. */
function decodeStringBags(file: Container, prefix: string, documentCount: number): StringBags {
  if (!file.has(`${prefix}s`)) return NO_STRINGS;
  const strings = file.readJson(`${prefix}s`, STRINGS);
  return { strings, bags: file.readCsr(`${prefix}Bags`, documentCount, strings.length) };
}
