// Seeded mutations of values and text. CROSSTOPIC_FUZZ multiplies the number of rounds, for a longer fuzzing run.
import seedrandom from "seedrandom";
import { CrosstopicError } from "../../lib/index.js";

const NUMBERS = [0, 1, 2, 7, -1, 0.5, 1e-40, 255, 65_535, 1e6, 2 ** 31, 2 ** 32 - 1, 1e12, 1e38, 1e300, NaN, Infinity];
const VALUES = [null, true, "", "en", "de", "__proto__", "constructor", "\0", "../x", [], [[]], {}, ...NUMBERS];
const CHARACTERS = ["\n", "\r", " ", "\t", "\0", "\\", "#", "-"];
const TEXT_FRAGMENTS = ["", ...CHARACTERS, "e99", "nan", "é", ...NUMBERS.map(String), "16000000"];

/** Yields each round's index and its seeded `randomInt(bound)`, which returns an integer from 0 to `bound - 1`. */
export function* generateRounds(seed, roundCount) {
  for (let round = 0; round < roundCount * Number(process.env.CROSSTOPIC_FUZZ ?? 1); round++) {
    const random = seedrandom(`${seed} ${round}`);
    yield { round, randomInt: (bound) => Math.floor(random() * bound) };
  }
}

export function pickRandom(items, randomInt) {
  return items[randomInt(items.length)];
}

/** Returns a copy of a typed array or a JSON value with one mutation. */
export function mutateValue(value, randomInt) {
  if (ArrayBuffer.isView(value)) {
    const items = [...value];
    return value.constructor.from(mutateList(items, randomInt, () => pickRandom([...NUMBERS, ...items], randomInt)));
  }
  if (typeof value !== "object" || value === null || randomInt(12) === 0) return pickRandom(VALUES, randomInt);
  if (Array.isArray(value)) return mutateList(value, randomInt, (item) => mutateValue(item, randomInt));
  const key = pickRandom(Object.keys(value), randomInt);
  return { ...value, [key]: randomInt(8) === 0 ? undefined : mutateValue(value[key], randomInt) };
}

/** Returns `text` with one mutation to its lines, its fields or its characters. */
export function mutateText(text, randomInt) {
  const parts = text.split(pickRandom([/(?<=\n)/, /(\s)/, ""], randomInt));
  return mutateList(parts, randomInt, () => pickRandom(TEXT_FRAGMENTS, randomInt)).join("");
}

function mutateList(items, randomInt, mutateItem) {
  const index = randomInt(items.length);
  const otherItem = pickRandom(items, randomInt);
  const replaceItem = () => items.toSpliced(index, 1, mutateItem(items[index]));
  const mutations = [
    replaceItem,
    replaceItem,
    replaceItem,
    () => items.toSpliced(index, 1, otherItem),
    () => items.toSpliced(index, 1),
    () => items.toSpliced(index, 0, otherItem),
    () => items.toReversed(),
    () => items.map(() => otherItem),
    () => (randomInt(2) ? [] : new Array(items.length).fill(mutateItem(otherItem))),
  ];
  return pickRandom(mutations, randomInt)();
}

/**
 * Returns "accepted" if `call` succeeds, and "rejected" if it throws a `CrosstopicError`. Any other error, including a
 * native panic, fails the test with `description`.
 */
export async function getOutcome(call, description) {
  try {
    await call();
    return "accepted";
  } catch (cause) {
    if (cause instanceof CrosstopicError) return "rejected";
    throw new Error(`Expected success or a CrosstopicError for ${description}.`, { cause });
  }
}

/** The distinct outcomes of a fuzzing run that exercises both validation and the code behind it. */
export const BOTH_OUTCOMES = new Set(["accepted", "rejected"]);
