// A tokenized input: a manifest with the strings and ids of each language, and a ragged array of its tokens.
// The tokens are in text order, because held-out perplexity predicts the second half of a document from the first.
import * as v from "valibot";
import { getRowCount } from "../../core/math/sparse.js";
import { integerInRange, UINT32 } from "../../core/schema.js";
import type { Subset } from "../../evaluation/subset.js";
import { Container, toJsonSection, toRaggedSections, writeContainer } from "../../io/container/container.js";
import { LATEST_TEXT_VERSION } from "../../model/text-rules.js";

const TOKENS_FORMAT = { name: "tokens", version: 1 };

const MANIFEST = v.array(
  v.object({
    language: v.object({
      lang: v.string(),
      readyTokens: v.boolean(),
      textVersion: v.optional(integerInRange(1, LATEST_TEXT_VERSION), 1),
      spellings: v.array(v.string()),
    }),
    members: v.array(
      v.object({ document: UINT32, id: v.optional(v.string()), labels: v.optional(v.array(v.string())) }),
    ),
  }),
);

export function writeTokenFile(path: string, subsets: Subset[]): Promise<void> {
  const manifest: v.InferInput<typeof MANIFEST> = subsets.map(({ lang, table, documents }) => ({
    language: { lang, readyTokens: table.pretokenized, textVersion: table.textVersion, spellings: table.surfaceForms },
    members: documents.map(({ row, id, labels }) => ({ document: row, id, labels })),
  }));
  const sections = { manifest: toJsonSection(manifest) };
  for (const { lang, table } of subsets) Object.assign(sections, toRaggedSections(lang, table.tokens));
  return writeContainer(path, TOKENS_FORMAT, sections);
}

export async function readTokenFile(path: string): Promise<Subset[]> {
  const container = await Container.open(path, TOKENS_FORMAT);
  return container.readJson("manifest", MANIFEST).map(({ language, members }) => {
    const { lang, readyTokens, textVersion, spellings } = language;
    const tokens = container.readRagged(lang, spellings.length);
    const documents = members.map(({ document, id, labels }) => ({ row: document, id, labels }));
    const rows = Uint32Array.from(documents, ({ row }) => row);
    container.checkBelow("manifest", rows, getRowCount(tokens), "document index");
    return { lang, table: { pretokenized: readyTokens, textVersion, surfaceForms: spellings, tokens }, documents };
  });
}
