// The report of the bundled news, and the queries that several suites make of it.
import { parse } from "csv-parse/sync";
import { demo, readCorpus } from "../../../../lib/index.js";
import { getText, getTexts } from "../../../support/browser.ts";
import { NEWS_FILES } from "../../../support/files.ts";
import { writeReport } from "../../../support/report.ts";

export const news = await Array.fromAsync(await readCorpus(NEWS_FILES));
export const model = await demo();
export const newsReportPath = await writeReport(model, { documents: news });

export const getListedTopics = async (page) => (await getTexts(page, ".topic-list .topic-number")).map(Number);
export const getSelectedTopic = async (page) => Number(/\d+/.exec(await getText(page, ".topic-id")));
export const clickTopic = (page, topic) => page.click(`.topic-list button[value="${topic}"]`);
export const getShownDocument = (page) => getText(page, ".map aside figcaption");

/** Returns the rows of a CSV file as objects. */
export function parseCsv(text) {
  return parse(text, { columns: true, bom: true });
}
