import { formatInteger, formatList } from "../../../core/format.js";

const MAX_LISTED_NAMES = 10;
const MAX_NAME_LENGTH = 60;

/** Lists the first of `names` for a message, each truncated, and counts the rest. */
export function formatShortList(names: string[]): string {
  const listed = names
    .slice(0, MAX_LISTED_NAMES)
    .map((name) => (name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH).toWellFormed()}...` : name));
  return formatList(
    names.length > listed.length ? [...listed, `${formatInteger(names.length - listed.length)} more`] : listed,
  );
}
