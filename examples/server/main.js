// node main.js [INPUT...]: imports the input files, and serves the articles on the port $PORT.
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { loadModel, readCorpus, train } from "crosstopic";
import { ArticleTable } from "./articles.js";
import { Catalog } from "./catalog.js";
import { createCatalogServer } from "./routes.js";

const MODEL_PATH = "articles.ctm";
const RETRAIN_HOUR = 3;

const articles = new ArticleTable("articles.db");
const inputs = process.argv.slice(2);
if (inputs.length > 0) for await (const article of await readCorpus(inputs)) articles.put(article);
if (!existsSync(MODEL_PATH)) await (await train(articles)).save(MODEL_PATH);

const model = await loadModel(MODEL_PATH);
const catalog = new Catalog(articles, model, await model.index(articles));
const server = createCatalogServer(catalog).listen(process.env.PORT ?? 8080, "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});

while (true) {
  const nextRun = Temporal.Now.zonedDateTimeISO().add({ days: 1 }).withPlainTime({ hour: RETRAIN_HOUR });
  await setTimeout(nextRun.epochMilliseconds - Date.now());
  // One thread leaves the other cores to the queries.
  await catalog.retrain(MODEL_PATH, { threads: 1 }).catch(console.error);
}
