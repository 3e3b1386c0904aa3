import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTempDirectory, NEWS_FILES, runCli } from "../../../support/files.ts";
import { readDocuments, writeTempFile } from "../../../support/reading.ts";

function readGroupedDocuments(files, ids) {
  return readDocuments(files, { documentIds: writeTempFile("ids", ids) });
}

test("any documents round-trip through their sentences and ids", async () => {
  const corpora = fc.array(fc.array(fc.constantFrom("a b", "", "c"), { minLength: 1 }), { minLength: 1 });
  const property = fc.asyncProperty(corpora, async (corpus) => {
    const text = `${corpus.flat().join("\n")}\n`;
    const ids = corpus.flatMap((sentences, index) => sentences.map(() => `s${index}`)).join("\r\n");
    const expected = ["en", "de"].flatMap((lang) =>
      corpus.map((sentences, index) => ({ id: `s${index}`, lang, text: sentences.join("\n") })),
    );
    expect(await readGroupedDocuments({ "a.en.txt": text, "a.de.txt": `${text}\n` }, ids)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ["x\nx\n", "UNEQUAL_LINES", /en\.txt has 3 lines and .*ids has 2 ids/],
  ["x\nx\ny\ny\n", "UNEQUAL_LINES", /en\.txt has 3 lines and .*ids has 4 ids/],
  ["", "UNEQUAL_LINES", /has 0 ids/],
  ["x\n\ny\n", "BAD_INPUT", /ids:2: the id is missing/],
  ["x\ny\nx\n", "BAD_INPUT", /ids:3: the document "x" already ended at line 1/],
])("rejects the ids %j for three lines", async (ids, code, pattern) => {
  const expectedError = { code, message: expect.stringMatching(pattern) };
  await expect(readGroupedDocuments({ "en.txt": "a\nb\nc\n" }, ids)).rejects.toMatchObject(expectedError);
});

test("--document-ids groups lines, protects the id file from output, and requires a text file", () => {
  const cwd = createTempDirectory({
    "en.txt": "cat\ndog\nbank\n",
    "de.txt": "Katze\nHund\nBank\n",
    ids: "pets\npets\nmoney\n",
  });
  const flags = ["--document-ids", "ids", "--method", "blsa", "--topics", "2", "--json"];
  const runTraining = (inputs, output) => runCli(["train", ...inputs, ...flags, "-o", output], { cwd });
  const { languages } = JSON.parse(runTraining(["en.txt", "de.txt"], "m.ctm").stdout);
  expect(languages.de).toEqual({ documents: 2, tokens: 3, vocabulary: 3 });
  expect(runTraining(["en.txt", "de.txt"], "ids").status).toBe(2);
  expect(runTraining([NEWS_FILES[0]], "m.ctm").stderr).toMatch(/--document-ids .* no input is a text file/);
});
