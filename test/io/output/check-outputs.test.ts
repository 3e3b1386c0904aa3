// Before the work starts, every command and library call rejects an output that is unwritable or is one of its inputs.
import * as fs from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { createProgram } from "../../../lib/cli/program.js";
import {
  buildLanguageModel,
  check,
  demo,
  experiment,
  loadLanguageModel,
  loadModel,
  readCorpus,
  readDictionary,
  readStopwords,
  train,
} from "../../../lib/index.js";
import { readDirectoryContents } from "../../support/directories.ts";
import { createTempDirectory, createTempPath, NEWS_FILES, ROOT } from "../../support/files.ts";

const MODEL_PATH = createTempPath("model.ctm");
const SAME_FILE_ERROR = { code: "CANNOT_WRITE", message: expect.stringContaining("is the same file as") };

beforeAll(async () => {
  await (await demo({ iterations: 20 })).save(MODEL_PATH);
});

// In each command line, `@` marks an input that must not be overwritten, and `OUT` is the output under test.
describe.each([
  "train @in.jsonl -o OUT",
  "train @directory -o OUT",
  "train @in.jsonl --dictionary @en-de.tsv --stopwords @stop.txt --seed-words @seeds.txt -o OUT",
  "train @in.jsonl --document-links @links.csv -o m2 --checkpoint OUT",
  "train @in.jsonl -o m2 --state OUT",
  "train @in.jsonl -o m2 --output-topic-keys OUT",
  "train @in.jsonl -o m2 --output-doc-topics OUT",
  "check @in.jsonl --dictionary @en-de.tsv --words-to-translate OUT",
  "infer @model @in.jsonl -o OUT",
  "index @model @in.jsonl -o OUT",
  "search @model --in @in.jsonl --queries @directory -o OUT",
  "search @model --index @other --queries @in.jsonl -o OUT",
  "pair @model @in.jsonl -o OUT",
  "classify @model --train @in.jsonl --predict @directory --save OUT",
  "classify @model --classifier @other --predict @in.jsonl -o OUT",
  "classify @model --classifier @other --save OUT",
  "lexicon @model --from en --to de -o OUT",
  "name model --from-file @links.csv -o OUT",
  "prevalence @model @in.jsonl -o OUT",
  "report @model @in.jsonl -o OUT",
  "export @model @in.jsonl -o OUT",
  "import @other --topic-keys @stop.txt -o OUT",
  "import @other -o m2 --state OUT",
  "lm build @in.jsonl -o OUT",
  "lm adapt @other @directory --model @model --to en -o OUT",
])("%s", (commandLine) => {
  // The documents are malformed, so a command that started its work would fail with another error.
  const createFixture = () =>
    createTempDirectory({
      "in.jsonl": "{",
      "directory/en.jsonl": "{",
      other: "{",
      "en-de.tsv": "rain\tRegen\n",
      "stop.txt": "rain",
      "seeds.txt": "Weather: rain",
      "links.csv": "sourceLang,sourceId,targetLang,targetId\nen,1,de,1\n",
      model: fs.readFileSync(MODEL_PATH),
    });

  async function runCommand(directory, output) {
    const args = commandLine.split(" ").map((arg) => {
      if (arg === "OUT") return join(directory, output);
      return /^@|^(m2|model)$/.test(arg) ? join(directory, arg.replace("@", "")) : arg;
    });
    await (await createProgram(args[0])).parseAsync(args, { from: "user" });
  }

  test("rejects an unwritable path", async () => {
    const directory = createFixture();
    fs.mkdirSync(join(directory, "directory.csv"));
    fs.symlinkSync("loop.csv", join(directory, "loop.csv"));
    fs.symlinkSync("none/out.csv", join(directory, "dangling.csv"));
    const tooLongName = `${"x".repeat(300)}.csv`;
    for (const output of ["none/out.csv", "other/out.csv", "directory.csv", "loop.csv", "dangling.csv", tooLongName]) {
      await expect(runCommand(directory, output), output).rejects.toMatchObject({ code: "CANNOT_WRITE" });
    }
  });

  test("rejects a symbolic or hard link to an input", async () => {
    const directory = createFixture();
    const aliasPath = join(directory, "alias.csv");
    for (const input of commandLine.match(/(?<=@)\S+/g)) {
      for (const createLink of [fs.symlinkSync, fs.linkSync]) {
        createLink(join(directory, input.replace("directory", "directory/en.jsonl")), aliasPath);
        await expect(runCommand(directory, "alias.csv"), input).rejects.toMatchObject(SAME_FILE_ERROR);
        fs.rmSync(aliasPath);
      }
    }
    expect(readDirectoryContents(directory)).toEqual(readDirectoryContents(createFixture()));
  });
});

test("two outputs may not be the same file, even through a link to a file that does not exist yet", async () => {
  const directory = createTempDirectory();
  fs.symlinkSync("state", join(directory, "link"));
  const options = { state: join(directory, "state"), checkpoint: join(directory, "link") };
  await expect(train(await readCorpus(NEWS_FILES), options)).rejects.toMatchObject(SAME_FILE_ERROR);
});

test("an experiment does not overwrite its spec", async () => {
  const spec = JSON.stringify({
    corpora: { news: { pairs: [["en", "de"]], training: join(ROOT, "examples/news/{lang}.jsonl") } },
    grids: { one: {} },
  });
  const output = createTempDirectory({ "summary.md": spec });
  await expect(experiment(join(output, "summary.md"), { output })).rejects.toMatchObject(SAME_FILE_ERROR);
});

test("the library tracks the source files of every object", async () => {
  const directory = createTempDirectory({
    "en.jsonl": fs.readFileSync(NEWS_FILES[0]),
    "de.jsonl": fs.readFileSync(NEWS_FILES[1]),
    "en-de.csv": "bank,Bank\n",
    "stop.txt": "rain",
  });
  const englishPath = join(directory, "en.jsonl");
  const germanPath = join(directory, "de.jsonl");
  const dictionaryPath = join(directory, "en-de.csv");
  const stopwordsPath = join(directory, "stop.txt");
  // The extension makes this a valid name for an exported table too.
  const modelPath = join(directory, "m.csv");
  const arpaPath = join(directory, "lm");

  const corpus = await readCorpus([englishPath, germanPath]);
  const dictionary = await readDictionary(dictionaryPath);
  const trainedModel = await train(corpus, {
    dictionary,
    stopwords: await readStopwords(stopwordsPath),
    iterations: 5,
  });
  await trainedModel.save(modelPath);
  const builtLm = await buildLanguageModel(corpus, { lang: "en" });
  await builtLm.save(arpaPath);
  const loadedModel = await loadModel(modelPath);
  const loadedLm = await loadLanguageModel(arpaPath);
  const index = await loadedModel.index(corpus);
  const classifier = await loadedModel.classifier(corpus, { cost: 1 });
  const adaptedLm = await loadedLm.adapt(loadedModel, { lang: "de", text: "Regen" }, { to: "en" });
  const originalContents = readDirectoryContents(directory);

  for (const overwriteSource of [
    ...[englishPath, dictionaryPath, stopwordsPath].map(
      (path) => () => trainedModel.named({ 0: "Weather" }).save(path),
    ),
    () => train(corpus, { dictionary, state: dictionaryPath }),
    () => check(corpus, { dictionary, wordsToTranslate: dictionaryPath }),
    () => trainedModel.export(modelPath),
    () => loadedModel.named({ 0: "Weather" }).report(modelPath),
    () => loadedModel.writeResults(germanPath, loadedModel.inferEach(corpus)),
    async () => loadedModel.writeResults(germanPath, await loadedModel.infer(corpus)),
    () => loadedModel.writeResults(germanPath, index.searchEach([{ lang: "en", text: "rain" }])),
    () => loadedModel.writeResults(germanPath, classifier.classifyEach(corpus)),
    ...[index, classifier].flatMap((derived) => [() => derived.save(modelPath), () => derived.save(germanPath)]),
    () => builtLm.save(englishPath),
    () => adaptedLm.save(arpaPath),
    () => adaptedLm.save(modelPath),
  ]) {
    await expect(overwriteSource(), String(overwriteSource)).rejects.toMatchObject(SAME_FILE_ERROR);
  }
  expect(readDirectoryContents(directory)).toEqual(originalContents);

  // A model may be saved over the file from which it was loaded.
  await loadedModel.named({ 0: "Weather" }).save(modelPath);
  expect((await loadModel(modelPath)).topics()[0].name).toBe("Weather");
});

test.skipIf(!fs.existsSync("/proc/self"))(
  "a directory is tested by writing to it, not by its permissions",
  async () => {
    await expect(demo({ checkpoint: "/proc/checkpoint", iterations: 1e9 })).rejects.toMatchObject({
      code: "CANNOT_WRITE",
    });
  },
);
