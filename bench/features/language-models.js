// 4-grams of a workload's English, given to every implementation as the same lines of tokens.
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { buildLanguageModel, loadLanguageModel, readCorpus } from "../../lib/index.js";
import { hasIrstlm, prepareIrstlmBuild, toTokenLines } from "../support/irstlm.js";
import { createPythonPeer, findExecutable } from "../support/peers.js";
import { once } from "./workloads.js";

/** IRSTLM takes over a minute for a large text. */
const MAX_IRSTLM_LINES = 50_000;

async function writeLines(input, path) {
  const lines = toTokenLines(await Array.fromAsync(await readCorpus(input)));
  writeFileSync(path, `${lines.join("\n")}\n`);
  return lines;
}

function findBuildPeers(lines, text, arpa) {
  const [lmplz, directory] = [findExecutable("lmplz"), dirname(arpa)];
  if (!lmplz) console.error("KenLM's lmplz is missing: build it from KenLM's source, and put it on the path.");
  return [
    lmplz && {
      name: "KenLM lmplz",
      command: [lmplz, "-o", 4, "-S", "1G", "-T", directory, "--text", text, "--arpa", arpa],
    },
    hasIrstlm() &&
      lines.length <= MAX_IRSTLM_LINES && {
        name: "IRSTLM tlm",
        ...prepareIrstlmBuild(lines, directory, { pruneSingletons: false }),
      },
  ];
}

function* listWorkloadCases({ name, files, trained, path }) {
  const getTexts = once(async () => {
    const [{ training, test }, text, unseen] = [await files(), path("training.en.txt"), path("test.en.txt")];
    return { lines: await writeLines(training[0], text), sentences: await writeLines(test[0], unseen), text, unseen };
  });
  const buildArpa = once(async () => {
    await (await buildLanguageModel(await readCorpus((await getTexts()).text))).save(path("en.arpa"));
    return path("en.arpa");
  });
  const getLanguageModel = once(async () => loadLanguageModel(await buildArpa()));
  const getSourceDocuments = once(async () => Array.fromAsync(await readCorpus((await trained()).test[1])));

  const cases = {
    async build() {
      const { lines, text } = await getTexts();
      const peers = findBuildPeers(lines, text, path("theirs.arpa"));
      return { library: buildArpa, repeats: 1, cli: ["lm", "build", text, "-o", path("other.arpa")], peers };
    },
    async load() {
      const arpa = await buildArpa();
      const note = ({ result }) => `${result.summary.ngrams.reduce((a, b) => a + b)} n-grams`;
      return { library: () => loadLanguageModel(arpa), note, peers: [createPythonPeer("kenlm", "load_arpa", arpa)] };
    },
    async score() {
      const [lm, arpa, { unseen }] = [await getLanguageModel(), await buildArpa(), await getTexts()];
      return {
        library: async () => lm.score(await readCorpus(unseen)),
        cli: ["lm", "score", arpa, unseen],
        note: ({ result }) => `perplexity ${result.perplexity.toFixed(1)}`,
        peers: [createPythonPeer("kenlm", "score", arpa, unseen)],
      };
    },
    /** The command also loads both models and writes the result. */
    async "first adaptation"() {
      const [lm, { model, file }, [story]] = [
        await loadLanguageModel(await buildArpa()),
        await trained(),
        await getSourceDocuments(),
      ];
      const input = path(`story.${story.lang}.txt`);
      writeFileSync(input, story.text);
      return {
        library: () => lm.adapt(model, story, { to: "en" }),
        repeats: 1,
        cli: ["lm", "adapt", await buildArpa(), input, "--model", file, "--to", "en", "-o", path("other.arpa")],
      };
    },
    async "adapt and score"() {
      const [lm, { model }, sourceDocuments, { sentences }] = [
        await getLanguageModel(),
        await trained(),
        await getSourceDocuments(),
        await getTexts(),
      ];
      let callCount = 0;
      const library = async () =>
        (await lm.adapt(model, sourceDocuments[callCount++ % sourceDocuments.length], { to: "en" })).score(
          sentences.slice(0, 30),
        );
      await library();
      return { library, note: () => "a story, 30 sentences" };
    },
  };
  for (const [feature, prepare] of Object.entries(cases)) yield [`lm: ${feature}`, name, prepare];
}

export function* listLanguageModelCases({ small, long }) {
  for (const corpus of [small, long]) yield* listWorkloadCases(corpus);
}
