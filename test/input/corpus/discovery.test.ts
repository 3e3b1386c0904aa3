import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../../support/files.ts";
import { readDocumentSummaries, readDocuments } from "../../support/reading.ts";

test("each line is a document, even if empty, and only CR and LF end a line", async () => {
  const files = { "news.en.txt": "one\u2028still one\r\n\r\nthree\r\n", "other.txt": "eins\n\ndrei" };
  expect(await readDocumentSummaries(files, { inputs: ["news.en.txt", "de=other.txt"] })).toEqual([
    "en 1 one\u2028still one",
    "en 2 ",
    "en 3 three",
    "de 1 eins",
    "de 2 ",
    "de 3 drei",
  ]);
});

test("if a language has several text files, lines are linked by file name", async () => {
  const files = { "a.en.txt": "x", "b.en.txt": "y", "b_de.txt": "z", "c.en-aym.aym": "w" };
  expect(await readDocumentSummaries(files)).toEqual(["en a:1 x", "en b:1 y", "de b:1 z", "ay c.en-aym:1 w"]);
});

test("in a language's directory, each file is a document whose id is its path", async () => {
  const files = {
    "c/en/new/it.txt": "a\nb",
    "c/de/new/it.txt": "c",
    "c/de/.hidden.txt": "",
    "c/README.txt": "",
    "c/x.png": "",
  };
  const expected = ["de new/it c", "en new/it a\nb"];
  expect(await readDocumentSummaries(files, { inputs: ["c"] })).toEqual(expected);
  expect(await readDocumentSummaries(files, { inputs: ["c/de", "en=c/en"] })).toEqual(expected);
});

test("in any other directory, each file is a separate input", async () => {
  const files = { "c/de.txt": "a\nb", "c/en.csv": "id,text\n2,c" };
  expect(await readDocumentSummaries(files, { inputs: ["c"] })).toEqual(["de 1 a", "de 2 b", "en 2 c"]);
});

test("a directory in the path gives a language, but the working directory does not", () => {
  const cwd = createTempDirectory({ "it/story.txt": "pioggia vento\nbanca prezzi\n" });
  expect(JSON.parse(runCli(["check", "it/story.txt", "--json"], { cwd }).stdout).languages).toHaveProperty("it");
  expect(runCli(["check", "story.txt"], { cwd: join(cwd, "it") }).stderr).toMatch(/No language was identified/);
});

test("inputFormat overrides the extension", async () => {
  expect(await readDocumentSummaries({ "de.dat": "id,text\n7,a" }, { inputFormat: "csv" })).toEqual(["de 7 a"]);
  expect(await readDocumentSummaries({ "de.txt": "a\nb" }, { inputFormat: "text" })).toEqual(["de de a\nb"]);
});

test("rejects an unknown extension", async () => {
  await expect(readDocuments({ "paper.pdf": "" })).rejects.toThrow(/unknown file type/);
});
