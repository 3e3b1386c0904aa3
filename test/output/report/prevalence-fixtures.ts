// Two reports with prevalence charts: one of a model with a marked topic, and one whose charts omit documents.
import { DIFFICULT_NAMES } from "../../support/figures.ts";
import { trainOneLanguageTopic } from "../../support/one-language-topic.ts";
import { writeReport } from "../../support/report.ts";

export const { model, documents, markedTopic } = await trainOneLanguageTopic();
export const path = await writeReport(model, { documents, period: "month" });

const LONG_NAMES = DIFFICULT_NAMES.slice(4, 6);
const english = documents.filter(({ lang }) => lang === "en").slice(0, 60);
/** The first 60 documents have a date and an outlet unless they are among the first few, which test each omission. */
export const sparseDocuments = [
  ...english.map(({ id, lang, tokens }, index) => ({
    id,
    lang,
    tokens,
    date: index < 4 ? ["1970-01-01", "", "", ""][index] : `2025-${["01", "02", "11", "12"][index % 4]}-15`,
    outlet: index < 7 ? ["", "", "", "", "", "", "=1+1"][index] : LONG_NAMES[index % 3 === 0 ? 0 : 1],
    email: index < 59 ? `user${index % 5}@example.com` : "",
  })),
  { id: "unknown", lang: "en", tokens: ["zzz"] },
  ...documents.filter(({ lang }) => lang !== "en").slice(0, 2),
];
export const sparseOptions = { documents: sparseDocuments, languages: ["en"], fields: ["date", "outlet"] };
export const sparsePath = await writeReport(model, sparseOptions);
