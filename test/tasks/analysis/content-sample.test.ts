import { expect, test } from "vitest";
import { ContentSampler } from "../../../lib/tasks/analysis/content-sample.js";
import { range } from "../../support/oracle.ts";

test.each([
  [1024, 1],
  [1025, 2],
  [5000, 8],
])("of %i documents, one in %i keeps the start of its text", (documentCount, stride) => {
  const sampler = new ContentSampler();
  const items = range(documentCount).map((index) => ({ index }));
  for (const item of items) sampler.add(item, { lang: "en", text: `${item.index} `.padEnd(3000, "x") });
  const sample = items.filter(({ content }) => content);
  expect(sample.map(({ index }) => index)).toEqual(range(documentCount).filter((index) => index % stride === 0));
  expect(sample.at(-1).content.text).toBe(`${sample.at(-1).index} `.padEnd(2000, "x"));
});
