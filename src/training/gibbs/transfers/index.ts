// The registry of transfer mechanisms. A new one needs a file in this directory, an entry here, and a name in `Method`.
import { addSoftLinks, MATCHING_OPTION_NAMES } from "./softlink.js";
import type { Transfer } from "./transfer.js";
import { addWordPairs } from "./voclink.js";

/** The order of the entries is the order of the parts of a method's canonical name, such as `doclink+voclink`. */
export const TRANSFERS = {
  doclink: { supervisionKinds: ["ids"] },
  cbilda: {
    supervisionKinds: ["ids"],
    optionNames: ["chi"],
    addToInput({ transfers }, { settings }) {
      transfers.chi = settings.chi;
    },
  },
  softlink: {
    supervisionKinds: ["links", "words"],
    optionNames: MATCHING_OPTION_NAMES,
    addToInput: addSoftLinks,
  },
  voclink: { supervisionKinds: ["words"], addToInput: addWordPairs },
} satisfies Record<string, Transfer>;

export const TRANSFER_NAMES = Object.keys(TRANSFERS) as (keyof typeof TRANSFERS)[];
