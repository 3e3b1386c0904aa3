// Links between documents that have the same id.
import { getRowLength } from "../../core/math/sparse.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";

/** Returns the interleaved indices of the pairs of non-empty documents that have the same id. */
export function findIdLinks(first: PreparedLanguage, second: PreparedLanguage): Uint32Array {
  const links: number[] = [];
  for (const [id, firstDocument] of first.documentIndexById) {
    const secondDocument = second.documentIndexById.get(id);
    if (secondDocument === undefined) continue;
    if (getRowLength(first.documents, firstDocument) > 0 && getRowLength(second.documents, secondDocument) > 0) {
      links.push(firstDocument, secondDocument);
    }
  }
  return Uint32Array.from(links);
}
