// Serialization of user data as JSON.

/** Like `JSON.stringify`, but writes a BigInt as a decimal string. */
export function stringifyWithBigInts(value: unknown): string {
  return JSON.stringify(value, (_, item) => (typeof item === "bigint" ? String(item) : item));
}
