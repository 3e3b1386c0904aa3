import { join } from "node:path";
import { expect, test } from "vitest";
import { check, readDocumentLinks, train } from "../../../lib/index.js";
import { measureTopicAgreement, selectLinkedArticles } from "../../support/example-news.ts";
import { createTempDirectory } from "../../support/files.ts";

const documents = selectLinkedArticles("en", "zh").map((article) => ({
  ...article,
  id: `${article.lang}-${article.id}`,
}));

test("links from a file align documents that share no id", async () => {
  const rows = selectLinkedArticles("en").map(({ id }) => `zh;zh-${id};English;en-${id};0,9\n`);
  const directory = createTempDirectory({
    "links.csv": `Source Lang;source_id;target_lang;target_id;Weight\n${rows.join("")}`,
  });
  const documentLinks = await readDocumentLinks(join(directory, "links.csv"));
  const model = await train(documents, { topics: 7, documentLinks });
  expect(model.summary.method).toMatch(/^softlink/);
  expect(await measureTopicAgreement(model)).toBeGreaterThan(0.9);
});

test("a link to an unknown id is rejected with its location", async () => {
  const documentLinks = [{ sourceLang: "en", sourceId: "none", targetLang: "zh", targetId: 1 }];
  await expect(train(documents, { documentLinks })).rejects.toMatchObject({
    message: 'Link 1: no "en" document has the id "none".',
    location: { kind: "Link", index: 1 },
  });
});

test("a link to an untagged document that was set aside is skipped, but not more ids than were set aside", async () => {
  const untagged = [...documents.map(({ id, text }) => ({ id, text })), { id: "url", text: "https://example.org/a" }];
  const createLink = (targetId) => ({ sourceLang: "en", sourceId: documents[0].id, targetLang: "zh", targetId });
  const { warnings } = await check(untagged, { documentLinks: [createLink("url")] });
  expect(warnings).toContainEqual(expect.stringMatching(/^Skipped 1 document link:/));
  await expect(check(untagged, { documentLinks: ["url", "none"].map(createLink) })).rejects.toThrow(/^Link 2: no "zh"/);
});
