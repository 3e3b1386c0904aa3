// KIND CALLS. Serves requests on the example stories, and gives the resident memory after each tenth of them.
import { readDemoCorpus } from "../../lib/api/demo.js";
import { demo } from "../../lib/index.js";
import { createRequests, sendRequests } from "../support/requests.js";

const [kind, calls] = process.argv.slice(2);
const documents = await Array.fromAsync(await readDemoCorpus());
const requests = await createRequests(await demo(), documents);
const megabytes = [];
for (let tenth = 0; tenth < 10; tenth++) {
  await sendRequests(requests[kind], (tenth * calls) / 10, ((tenth + 1) * calls) / 10);
  megabytes.push(Math.round(process.memoryUsage.rss() / 2 ** 20));
}
console.log(JSON.stringify({ megabytes }));
