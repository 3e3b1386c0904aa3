import { expect, test } from "vitest";
import { createInitialTree, flattenTree } from "../../../lib/training/blsa/prior.js";

test("the initial tree is balanced, with the larger half on the left", () => {
  const expected = { parents: [5, 5, 6, 7, 7, 6, 8, 8], priors: [1, 1, 1, 1, 1, 2, 3, 2] };
  expect(createInitialTree("tree", 5, 1)).toEqual(expected);
});

test("a tree over one topic is flat", () => {
  expect(createInitialTree("tree", 1, 1)).toEqual(createInitialTree("flat", 1, 1));
});

test("flattening divides the prior of each inner node among its children", () => {
  expect(flattenTree({ parents: [3, 3, 4, 4], priors: [1, 3, 5, 2] }, 3)).toEqual([0.5, 1.5, 5]);
});
