// The metadata fields whose text an index holds besides `text`.
import * as v from "valibot";
import { createInputError, createOptionError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import { checkLimit } from "../../core/limits.js";
import type { Location } from "../../core/location.js";
import { type Option, suggestName } from "../../core/options.js";
import { isRecord, numberInRange } from "../../core/schema.js";
import type { DocumentEntry } from "../../input/corpus/document.js";
import { convertZawgyiText } from "../../input/languages/zawgyi.js";

export type FieldWeights = Readonly<Record<string, number>>;

/** The weight of a term is `1 + 0.3 ln(weighted count)`, which must be positive. */
const WEIGHT = numberInRange(0.1, 100);
/** The fields of a document that are not metadata. */
const RESERVED_NAMES = ["id", "lang", "text", "tokens", "labels"];

export const FIELD_WEIGHTS = v.custom<FieldWeights>(
  (fields) =>
    isRecord(fields) &&
    !(Symbol.iterator in fields) &&
    Object.entries(fields).every(([name, weight]) => !RESERVED_NAMES.includes(name) && v.is(WEIGHT, weight)),
  "expected weights from 0.1 to 100 by the name of a metadata field",
);

export const FIELDS_OPTION: Option<FieldWeights | undefined> = {
  expected: 'an object of weights from 0.1 to 100 by metadata field, such as { title: 3 } ("text" always has weight 1)',
  schema: FIELD_WEIGHTS,
};

/** Extracts the contents to index from documents, and records which of the fields they have. */
export class FieldReader {
  /** The weight of `text`, and then of each field. */
  readonly weights: Float32Array;
  readonly #names: string[];
  readonly #metadataNames = new Set<string>();

  constructor(fields: FieldWeights = {}) {
    this.#names = Object.keys(fields);
    this.weights = Float32Array.of(1, ...Object.values(fields));
  }

  /** Returns a content for each of `weights`, for each of `entries`. */
  readContents(entries: DocumentEntry[]): (string | string[])[] {
    const contents: (string | string[])[] = [];
    for (const { document, location } of entries) {
      const { lang, tokens, text = "", metadata = {} } = document;
      contents.push(tokens ?? text);
      if (this.#names.length === 0) continue;
      for (const name in metadata) this.#metadataNames.add(name);
      for (const name of this.#names) {
        const fieldText = Object.hasOwn(metadata, name) ? toText(metadata[name], name, location) : "";
        checkLimit("characters", fieldText.length, location);
        contents.push(convertZawgyiText(fieldText, lang));
      }
    }
    return contents;
  }

  /** Throws if no document that was read has one of the fields. */
  assertAllFound(): void {
    const missingName = this.#names.find((name) => !this.#metadataNames.has(name));
    if (missingName === undefined) return;
    const names = [...this.#metadataNames];
    const suggestion = suggestName(missingName, names);
    const nameList = names.length > 0 ? `Their metadata fields are ${formatValue(names)}.` : "They have no metadata.";
    throw createOptionError(
      `The option ${formatOption("fields")} names ${formatValue(missingName)}, which none of the documents has. ` +
        (suggestion ? `Did you mean ${formatValue(suggestion)}?` : nameList),
    );
  }
}

function toText(value: unknown, name: string, location: Location): string {
  const items = [value].flat().filter((item) => item !== undefined && item !== null);
  if (items.every((item) => typeof item === "string" || typeof item === "number")) return items.join("\n");
  const problem = `the indexed field ${formatValue(name)} must be a string, a number or a list of them`;
  throw createInputError(location, `${problem}, not ${formatValue(value)}.`);
}
