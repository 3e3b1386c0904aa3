// The type of an indexed document, derived from the type that a program passed in.
import type { DocumentInput } from "../input/corpus/document.js";

/** The type of `Value` after a round trip through JSON: a `Date` or a BigInt becomes a string. */
export type JsonOf<Value> = unknown extends Value
  ? Value
  : Value extends { toJSON: () => infer Json }
    ? JsonOf<Json>
    : Value extends bigint
      ? string
      : Value extends string | number | boolean | null | undefined
        ? Value
        : Value extends readonly (infer Item)[]
          ? (undefined extends Item ? Exclude<JsonOf<Item>, undefined> | null : JsonOf<Item>)[]
          : { -readonly [Key in keyof Value]: JsonOf<Value[Key]> };

/** The document field that each lower-case key denotes. */
interface FieldsByKey {
  id: "id";
  lang: "lang";
  language: "lang";
  text: "text";
  tokens: "tokens";
  labels: "labels";
  label: "labels";
}

/** The keys of `Input` that are not metadata. A variant such as `language` is metadata if `Input` also has `lang`. */
type FieldKey<Input, Key = keyof Input> = Key extends FieldsByKey[keyof FieldsByKey]
  ? Key
  : Lowercase<Key & string> extends infer Name extends keyof FieldsByKey
    ? FieldsByKey[Name] extends keyof Input
      ? never
      : Key
    : never;

/** `Fields`, with the fields of its `metadata` object at the top level. */
type Flatten<Fields> = Fields extends { metadata: infer Nested extends object }
  ? Omit<Fields, "metadata"> & Nested
  : "metadata" extends keyof Fields
    ? NonNullable<Fields["metadata"]> extends object
      ? Omit<Fields, "metadata"> & Partial<NonNullable<Fields["metadata"]>>
      : Fields
    : Fields;

/** The `metadata` that an index returns for a document of type `Input`: its other fields, as JSON. */
export type MetadataOf<Input> = Input extends unknown
  ? string extends keyof Input
    ? Record<string, unknown>
    : JsonOf<Flatten<Omit<Input, FieldKey<Input>>>>
  : never;

/**
 * The fields that an index keeps for a document of type `Input`. It does not keep the text. Metadata is kept as JSON: a
 * `Date` becomes an ISO 8601 string, and a value that JSON would lose, such as a `Set`, a `Map` or `NaN`, is a
 * `BAD_INPUT` error. `metadata` is optional unless `Input` has a required metadata field.
 */
export type Indexed<Input = DocumentInput> = { id: string; lang: string; labels?: string[] } & (Record<
  never,
  never
> extends MetadataOf<Input>
  ? { metadata?: MetadataOf<Input> }
  : { metadata: MetadataOf<Input> });
