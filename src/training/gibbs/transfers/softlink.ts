// SOFTLINK: the prior of a document includes the weighted topic counts of the documents that it is linked to.
import type { CsrMatrix, Language } from "../../../core/binding.js";
import { yieldToEventLoop } from "../../../core/cancellation.js";
import {
  CooMatrixBuilder,
  forEachEntry,
  getRowCount,
  getRowLength,
  mergeMatrices,
  selectRows,
  transposeMatrix,
} from "../../../core/math/sparse.js";
import { computeTupleLengths } from "../../../core/math/tuples.js";
import { requireMemory } from "../../../core/memory.js";
import { hasWordPairs, type LanguagePairSupervision, MAX_LANGUAGE_PAIRS } from "../../supervision/language-pair.js";
import { capRowSums, findBestMatches, thresholdAndNormalizeRows } from "../../supervision/soft-links.js";
import { createCosineMatcherInput, createOverlapMatcherInput } from "../../supervision/word-pairs.js";
import { type SamplerInput, TRANSFER_OPTIONS, type TransferContext } from "./transfer.js";

export const MATCHING_OPTION_NAMES = ["linkSimilarity", "focus", "focusScope", "maxLinks"] as const;

/** The memory for matching one language pair: an index of each language, and the best matches of each document. */
const MATCHING_BYTES = { base: 16e6, perDocument: 800 };

/** The links of a language pair. Direction 0 is from its first language to its second, and direction 1 the reverse. */
interface PairLinks {
  /** For each direction, a source documents x target documents matrix. */
  weights: CsrMatrix[];
  /** For each direction, the number of non-empty source documents without any link. */
  unlinkedCounts: number[];
}

export async function addSoftLinks(input: SamplerInput, context: TransferContext): Promise<void> {
  const { corpus } = input;
  const { signal } = context.settings;
  const tupleLengths = computeTupleLengths(corpus);
  const builders = corpus.map(() => new CooMatrixBuilder());
  // A pair without supervision gets no link. Among few pairs it is still visited, for its `unlinkedCounts`.
  const languagePairs = context.languagePairs.filter(
    (pair, _, { length }) => length <= MAX_LANGUAGE_PAIRS || pair.documentLinks || hasWordPairs(pair),
  );
  for (const languagePair of languagePairs) {
    const { first, second } = languagePair;
    requireMatchingMemory(corpus[first].tuples.length + corpus[second].tuples.length);
    const { weights, unlinkedCounts } = await findPairLinks(languagePair, context);
    input.unlinkedCounts.set(languagePair, unlinkedCounts);
    await yieldToEventLoop(signal);
    addTupleLinks(builders[first], weights[0], corpus[second], tupleLengths);
    await yieldToEventLoop(signal);
    addTupleLinks(builders[second], weights[1], corpus[first], tupleLengths);
  }
  await yieldToEventLoop(signal);
  if (builders.every(({ size }) => size === 0)) return;
  input.transfers.softLinks = builders.map((builder, language) => builder.toCsr(corpus[language].tuples.length, "sum"));
}

function requireMatchingMemory(documentCount: number): void {
  const hint = "Use a sample of the documents, or give the program more memory.";
  requireMemory(MATCHING_BYTES.base + MATCHING_BYTES.perDocument * documentCount, "Finding soft links", hint);
}

/**
 * Adds the links in `weights` to `builder`, with each document of `target` replaced by its tuple. The sampler keeps
 * counts by tuple, so a weight is scaled by the document's fraction of the tuple's tokens.
 */
function addTupleLinks(builder: CooMatrixBuilder, weights: CsrMatrix, target: Language, tupleLengths: Float64Array) {
  forEachEntry(weights, (sourceDocument, targetDocument, weight) => {
    const tuple = target.tuples[targetDocument];
    const fraction = getRowLength(target.documents, targetDocument) / Math.max(1, tupleLengths[tuple]);
    builder.add(sourceDocument, tuple, weight * fraction);
  });
}

/** These options apply only to matching by words, so setting one selects it. */
function hasMatchingOptions(settings: TransferContext["settings"]): boolean {
  return MATCHING_OPTION_NAMES.some((name) => settings[name] !== TRANSFER_OPTIONS[name].default);
}

/** Combines the supplied links with induced ones, which are for documents that have no id link or supplied link. */
async function findPairLinks(languagePair: LanguagePairSupervision, context: TransferContext): Promise<PairLinks> {
  const { languages, usesIdLinks, settings } = context;
  const { first, second, idLinks, documentLinks, dictionary, embedding, inducedLexicon, minedLinks } = languagePair;
  const createInput = settings.linkSimilarity === "overlap" ? createOverlapMatcherInput : createCosineMatcherInput;
  const matcherInput = createInput(languagePair, languages[first], languages[second]);
  const documents = [matcherInput.first, matcherInput.second];
  const toDirectedLinks = (links: CsrMatrix) =>
    [links, transposeMatrix(links, getRowCount(documents[1]))].map(capRowSums);
  const suppliedLinks = documentLinks ? toDirectedLinks(documentLinks) : [];

  const hasIdLink = documents.map((rows) => new Uint8Array(getRowCount(rows)));
  if (usesIdLinks) for (const [index, document] of idLinks.entries()) hasIdLink[index % 2][document] = 1;
  const isUnlinked = (links: CsrMatrix[], direction: number, document: number) =>
    getRowLength(documents[direction], document) > 0 &&
    !hasIdLink[direction][document] &&
    (links.length === 0 || getRowLength(links[direction], document) === 0);

  const isQuery = (direction: number, document: number) => isUnlinked(suppliedLinks, direction, document);
  let matchedLinks: CsrMatrix[] = [];
  // Word vectors find documents on the same subject better, but words find the hidden translations that mining showed.
  if (embedding && !minedLinks?.count && !hasMatchingOptions(settings)) {
    matchedLinks = toDirectedLinks(embedding.documentLinks).map((links, direction) =>
      selectRows(links, (document) => isQuery(direction, document)),
    );
    // Identically spelled words alone, which are mostly names, are too weak to supplement supplied links.
  } else if (matcherInput.pairs.values.length > 0 && (dictionary || inducedLexicon || !settings.documentLinks)) {
    const scores = await findBestMatches(matcherInput, isQuery, settings);
    matchedLinks = scores.map((matrix) => thresholdAndNormalizeRows(matrix, settings));
  }
  await yieldToEventLoop(settings.signal);

  const weights = documents.map((rows, direction) =>
    mergeMatrices([suppliedLinks[direction], matchedLinks[direction]], getRowCount(rows), "max"),
  );
  const unlinkedCounts = hasIdLink.map(
    (flags, direction) => flags.filter((_, document) => isUnlinked(weights, direction, document)).length,
  );
  return { weights, unlinkedCounts };
}
