import { expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { createWorkbook, MINIMAL_TRAINING, readDocuments } from "../../support/reading.ts";

test.each([
  ["en.jsonl", '{"tokens":"a b"}', /"tokens" must be a list of strings/],
  ["en.jsonl", '{"id":1.2e19,"text":""}', /Put it in quotes/],
  ["a.jsonl", '{"text":"a","lang":"?"}', /"\?" is not a language/],
  ["en.json", '{"id":{"0":7},"text":{"0":"a"}}', /holds columns.*orient="records"/],
])("rejects %s with the content %j", async (name, content, pattern) => {
  await expect(readDocuments({ [name]: content })).rejects.toThrow(pattern);
});

const ROWS = [
  ["lang", "text"],
  ["?", "a"],
];

test.each([
  ["en.csv:2", "en.csv", "lang,text\n?,a", { line: 2 }],
  ["en.xlsx[A]:2", "en.xlsx", createWorkbook({ A: ROWS }), { sheet: "A", line: 2 }],
  ["en.json:1, item 2", "en.json", '{"data": [{"text": "a"}, {"lang": "?", "text": "b"}]}', { line: 1, item: 2 }],
])("an error at %s has that location as text and as data", async (prefix, name, content, position) => {
  const error = await readDocuments({ [name]: content }).catch((error) => error);
  expect(error.message).toContain(`${prefix}: "?" is not a language`);
  expect(error.location).toEqual({ path: expect.stringContaining(name), ...position });
});

test("an error in a program's documents has the document's index", async () => {
  const documents = ["en", "?"].map((lang) => ({ lang, text: "rain" }));
  await expect(train(documents, MINIMAL_TRAINING)).rejects.toMatchObject({
    message: expect.stringMatching(/^Document 2: /),
    location: { kind: "Document", index: 2 },
  });
});
