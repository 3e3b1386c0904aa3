// The interface of a transfer mechanism: its options, the supervision that it reads, and the input that it extends.
import type { Language, Transfers } from "../../../core/binding.js";
import { choice, integer, number, type WithDefaults, withDefault } from "../../../core/options.js";
import type { RunOptions } from "../../../core/run-options.js";
import type { TransferOptions } from "../../../model/options.js";
import type { PreparedLanguage } from "../../preprocessing/prepare.js";
import type { LanguagePairSupervision } from "../../supervision/language-pair.js";

export const TRANSFER_OPTIONS = {
  linkSimilarity: withDefault("cosine", choice("how softlink compares documents", ["cosine", "overlap"])),
  focus: withDefault(0.5, number("keep the soft links above this fraction of the best score", 0, 0.999)),
  focusScope: withDefault("document", choice("the scope of the best score in --focus", ["document", "corpus"])),
  maxLinks: withDefault(20, integer("maximum soft links from a document to a language", 1, 10_000)),
  chi: withDefault(2, number("larger values make cbilda more like doclink", 1e-3, 1e9)),
};

export interface SamplerInput {
  corpus: Language[];
  transfers: Transfers;
  /**
   * With SOFTLINK, for both languages of each pair, the number of non-empty documents that have no link of any kind to
   * the other language.
   */
  unlinkedCounts: Map<LanguagePairSupervision, number[]>;
}

/** Documents with equal ids, weighted document links (supplied or mined), or pairs of translated words. */
export type SupervisionKind = "ids" | "links" | "words";

export interface TransferContext {
  languages: PreparedLanguage[];
  languagePairs: LanguagePairSupervision[];
  /** Whether documents with equal ids share a tuple. */
  usesIdLinks: boolean;
  settings: WithDefaults<TransferOptions, typeof TRANSFER_OPTIONS> & RunOptions;
}

export interface Transfer {
  /** Determines what is learned before training, which languages count as aligned, and which inputs are unused. */
  supervisionKinds: SupervisionKind[];
  /** The options that have no effect without this transfer. */
  optionNames?: readonly (keyof typeof TRANSFER_OPTIONS)[];
  /** Adds the transfer's data to `input`. Absent if the transfer needs only the tuples. */
  addToInput?(input: SamplerInput, context: TransferContext): void | Promise<void>;
}
