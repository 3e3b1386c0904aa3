import { expect, test } from "vitest";
import { CrosstopicError, train } from "../../lib/index.js";
import { generateCorpus } from "../support/corpora.ts";

test.each([
  [{ topic: 5 }, /no option "topic". Did you mean "topics"/],
  [{ topics: 0 }, /"topics" must be a whole number from 1/],
  [{ topics: "5" }, /not "5"/],
  [{ alpha: Number.NaN }, /"alpha" must be a number/],
  [{ method: "plsa" }, /one of: auto, lda/],
])("the invalid option %o is rejected", async (options, message) => {
  const error = await train(generateCorpus(), options).catch((error) => error);
  expect(error).toBeInstanceOf(CrosstopicError);
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringMatching(message) });
});

test.each([
  [{ method: "doclink", focus: 0.2, chi: 1 }, ["chi", "focus"]],
  [{ maxLinks: 3 }, ["maxLinks"]],
  [{ method: "cbilda+softlink", focus: 0.2, chi: 1 }, []],
  [{ method: "doclink", preset: "hao-paul" }, []],
])("training with %j warns that %j have no effect", async (options, unusedOptions) => {
  const notices = [];
  await train(generateCorpus(), { ...options, iterations: 1, onNotice: (notice) => notices.push(notice) });
  expect(notices.flatMap((notice) => /ignores the option "(\w+)"/.exec(notice)?.[1] ?? [])).toEqual(unusedOptions);
});
