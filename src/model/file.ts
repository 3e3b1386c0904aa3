// Reading and writing of the model file. docs/architecture.md describes its sections.
import * as v from "valibot";
import { endStep, mapSteps, runSteps, runStepsSync, type Steps } from "../core/steps.js";
import { Container, type Section, toCsrSections, toJsonSection, writeContainer } from "../io/container/container.js";
import { type LanguageData, loadTerms, type ModelData, type TermLexicon, type TopicCounts } from "./data.js";
import { encodeManifest, MANIFEST, type Manifest } from "./manifest.js";
import { WORD_LIST } from "./manifest-schema.js";
import type { Summary } from "./summary.js";
import { encodeSurfaceFormLexicons, readSurfaceFormLexicons } from "./surface-form-tables.js";
import { encodeTermLexicon, readTermLexicon } from "./term-lexicon.js";

/** Version 1 has no `LANG/transferred` sections: its `LANG/counts` include the transferred counts. */
const MODEL_FORMAT = { name: "model", version: 2 };

export async function writeModel(path: string, model: ModelData): Promise<void> {
  const sections = {
    manifest: toJsonSection(encodeManifest(model)),
    ...encodeTermLexicon(await loadTerms(model)),
    ...encodeSurfaceFormLexicons(model.lexicon),
  };
  for (const language of model.languages) Object.assign(sections, encodeLanguage(language));
  await writeContainer(path, MODEL_FORMAT, sections);
}

export async function readModel(path: string): Promise<ModelData> {
  const file = await Container.open(path, MODEL_FORMAT);
  const { languages, lexiconPairs, unedited, ...manifest } = file.readJson("manifest", MANIFEST);
  return {
    ...manifest,
    languages: await runSteps(
      mapSteps(languages, (language) => readLanguage(file, language, manifest.summary, unedited)),
    ),
    lexicon: readSurfaceFormLexicons(file, lexiconPairs),
    ...createTermReaders(file, languages.length),
  };
}

function createTermReaders(file: Container, languageCount: number): Pick<ModelData, "getTerms" | "decodeTerms"> {
  let terms: TermLexicon | undefined;
  let decoding: Promise<void> | undefined;
  const decodeTerms = async () => {
    const decoded = terms ?? (await runSteps(readTermLexicon(file, languageCount)));
    terms ??= decoded;
  };
  return {
    getTerms: () => (terms ??= runStepsSync(readTermLexicon(file, languageCount))),
    // A failure is not cached, because a later call may have enough memory.
    decodeTerms: () => (decoding ??= decodeTerms().finally(() => (decoding = undefined))),
  };
}

function encodeLanguage(language: LanguageData): Record<string, Section> {
  const { rules, words, surfaceForms, unedited, isNew, trainingDocumentHashes, orderedDocumentHashes } = language;
  const { lang } = rules;
  return {
    [`${lang}/words`]: toJsonSection(words),
    [`${lang}/spellings`]: toJsonSection(surfaceForms),
    ...encodeCounts(lang, language),
    ...(unedited && encodeCounts(`${lang}/unedited`, unedited)),
    ...(isNew && { [`${lang}/isNew`]: isNew }),
    ...(orderedDocumentHashes && { [`${lang}/trained`]: orderedDocumentHashes }),
    ...(trainingDocumentHashes && { [`${lang}/documentHashes`]: trainingDocumentHashes }),
  };
}

function encodeCounts(prefix: string, { counts, transferredCounts }: TopicCounts): Record<string, Section> {
  return {
    ...toCsrSections(`${prefix}/counts`, counts),
    ...(transferredCounts && toCsrSections(`${prefix}/transferred`, transferredCounts)),
  };
}

function* readCounts(file: Container, prefix: string, vocabularySize: number, topicCount: number): Steps<TopicCounts> {
  const readMatrix = (name: string) => endStep(file.readCsr(`${prefix}/${name}`, vocabularySize, topicCount));
  return {
    counts: yield* readMatrix("counts"),
    transferredCounts: file.hasCsr(`${prefix}/transferred`) ? yield* readMatrix("transferred") : undefined,
  };
}

function* readLanguage(
  file: Container,
  { rules, beta, coherence }: Manifest["languages"][number],
  summary: Summary,
  unedited: Manifest["unedited"],
): Steps<LanguageData> {
  const { lang } = rules;
  const { vocabulary: vocabularySize, earlierVocabularies } = summary.languages[lang];
  const vocabulary = v.pipe(WORD_LIST, v.nonEmpty(), v.length(vocabularySize));
  const readHashes = (name: string) => (file.has(name) ? file.readArray(name, "U32") : undefined);
  return {
    rules,
    words: yield* endStep(file.readJson(`${lang}/words`, vocabulary)),
    surfaceForms: yield* endStep(file.readJson(`${lang}/spellings`, vocabulary)),
    beta,
    ...(yield* readCounts(file, lang, vocabularySize, summary.topics)),
    unedited: unedited && {
      ...unedited,
      ...(yield* readCounts(file, `${lang}/unedited`, vocabularySize, unedited.alpha.length)),
    },
    coherence,
    isNew: summary.blsa && file.readArray(`${lang}/isNew`, "U8", vocabularySize),
    trainingDocumentHashes: readHashes(`${lang}/documentHashes`),
    orderedDocumentHashes: readHashes(`${lang}/trained`),
    earlierVocabularies,
  };
}
