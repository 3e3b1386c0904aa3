// The encoder against sentence-transformers, on tiny models of each supported variant and on the real MiniLM.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, ROOT } from "../../support/files.ts";
import { writeTinyEncoder } from "../../support/tiny-encoder.ts";
import { embedWords, MINILM_NAME } from "../../support/word-vectors.ts";

/** The distance between unit vectors. Rounding in 32 bits gives about 1e-6. */
const MAX_DISTANCE = 1e-5;

function embedWithPython(requests): number[][][] {
  const options = { input: JSON.stringify(requests), encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 };
  return JSON.parse(execFileSync(process.env.ENCODER_PYTHON, [join(ROOT, "test/support/embed-words.py")], options));
}

/** Induction ignores the length of a vector, so the encoder omits a final Normalize module. */
function computeDistance(first: number[], second: number[]): number {
  const [firstNorm, secondNorm] = [Math.hypot(...first), Math.hypot(...second)];
  return Math.hypot(...first.map((value, index) => value / firstNorm - second[index] / secondNorm));
}

function expectSameVectors(actual: number[][], expected: number[][], words: string[], description: string): void {
  expect(actual.map(({ length }) => length)).toEqual(expected.map(({ length }) => length));
  for (const [row, word] of words.entries()) {
    expect.soft(computeDistance(actual[row], expected[row]), `${description}: ${word}`).toBeLessThan(MAX_DISTANCE);
  }
  // A negative control: the tolerance distinguishes words.
  expect(computeDistance(actual[0], expected[1])).toBeGreaterThan(1000 * MAX_DISTANCE);
}

function renameTensors(tensors, rename): void {
  for (const [name, tensor] of Object.entries(tensors)) {
    delete tensors[name];
    tensors[rename(name)] = tensor;
  }
}

const VARIANTS = {
  "BERT with mean pooling": {},
  "CLS, Dense and tanh": { pooling: "cls", hasDense: true },
  "XLM-RoBERTa": { modelType: "xlm-roberta" },
  "XLM-RoBERTa with a prefix": {
    modelType: "xlm-roberta",
    editTensors: (tensors) => renameTensors(tensors, (name) => `roberta.${name}`),
  },
  F16: { dtype: "F16", hasDense: true },
  BF16: { dtype: "BF16" },
  "TensorFlow's names": {
    editTensors: (tensors) =>
      renameTensors(tensors, (name) =>
        `bert.${name}`.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"),
      ),
  },
  "no modules.json": { pooling: "cls" },
};

test("each variant gives the vectors of sentence-transformers, also when that has saved it", {
  tags: "pretrained",
}, async () => {
  // The last word is truncated to 32 tokens.
  const words = ["bank", "storms", "演员", "central bank", "größe", "covid-19", "x", "l'eau", "zq".repeat(30)];
  const requests = Object.entries(VARIANTS).map(([name, options]) => {
    const model = writeTinyEncoder(createTempDirectory(), options);
    if (name !== "no modules.json") return { model, words, saveDirectory: createTempDirectory() };
    rmSync(join(model, "modules.json"));
    return { model, words: words.slice(0, -1), saveDirectory: createTempDirectory() };
  });
  const expected = embedWithPython(requests);
  for (const [index, name] of Object.keys(VARIANTS).entries()) {
    const { model, words, saveDirectory } = requests[index];
    expectSameVectors(await embedWords(model, words), expected[index], words, name);
    expectSameVectors(await embedWords(saveDirectory, words), expected[index], words, `${name}, saved again`);
  }
});

test("MiniLM gives the vectors of sentence-transformers in many scripts", { tags: "pretrained" }, async () => {
  const words = `government,central bank,Berlin,covid-19,2025,aujourd'hui,straßenbahnhaltestelle,inflación,źródło,ırmak,
    chính phủ,serikali,правительство,ёлка,україна,κυβέρνηση,կառավարություն,მთავრობა,ממשלה,الحكومة,كِتَاب,می\u200Cخواهم,حکومت,
    सरकार,ज़िंदगी,সরকার,સરકાર,அரசாங்கம்,ప్రభుత్వం,സർക്കാർ,රජය,รัฐบาล,น้ำ,ລັດຖະບານ,រដ្ឋាភិបាល,အစိုးရ,መንግሥት,政府,中央银行,經濟,
    図書館,コンピューター,たべる,정부,대한민국,ｆｕｌｌ,ﬁnance,e\u0301cole,😀`.split(/,\s*/);
  const actual = await embedWords(MINILM_NAME, words);
  expectSameVectors(actual, embedWithPython([{ model: MINILM_NAME, words }])[0], words, "MiniLM");
});
