// Writes a model and the files derived from it into a directory, repeatedly, until the process is killed.
import { join } from "node:path";
import { buildLanguageModel, loadModel } from "../../lib/index.js";

const [modelPath, outputDirectory, text] = process.argv.slice(2);
const model = await loadModel(modelPath);
const index = await model.index([{ id: 1, lang: "en", text }]);
const languageModel = await buildLanguageModel([text]);
while (true) {
  await Promise.all([
    model.save(join(outputDirectory, "model")),
    index.save(join(outputDirectory, "index")),
    languageModel.save(join(outputDirectory, "lm.arpa.gz")),
    model.export(join(outputDirectory, "words.csv")),
    model.report(join(outputDirectory, "report.html")),
  ]);
  console.log("written");
}
