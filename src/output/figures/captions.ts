// The parts of a caption that the figures of `prevalence` and `effects` share.
import type { LeftOut } from "../../tasks/analysis/observations.js";
import { formatExclusion, IN_DROPPED_TOPICS, NO_KNOWN_WORD } from "../charts/breakdown.js";
import { embedLabel } from "../charts/text.js";

export const NOT_COMPARABLE_NOTE =
  "An estimate is not comparable, and not drawn, if it contrasts languages across which its topic is not aligned.";

/** Returns a phrase for each kind of document that an analysis left out. It needed a value in each of `fields`. */
export function listInputExclusions(leftOut: LeftOut, fields: string[]): string[] {
  const fieldList = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(new Set(fields.map(embedLabel)));
  return [
    ...formatExclusion(leftOut.otherLanguages, "in other languages"),
    ...formatExclusion(leftOut.wordless, NO_KNOWN_WORD),
    ...formatExclusion(leftOut.dropped, IN_DROPPED_TOPICS),
    ...formatExclusion(leftOut.blank, `with no ${fieldList}`),
  ];
}
