// Loads the weights of a BERT or XLM-RoBERTa model into the native transformer.
import { posix } from "node:path";
import { type LayerParameters, loadBinding, type Transformer } from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import { requireMemory } from "../../core/memory.js";
import type { ModelFiles } from "../source.js";
import { type Architecture, requireFile } from "./config.js";
import { SafetensorsFile, type Tensor } from "./safetensors.js";

export const WEIGHTS_FILE = "model.safetensors";
const TOKEN_EMBEDDINGS = "embeddings.word_embeddings.weight";
/** A model that was saved with a task's head has its encoder under one of these prefixes. */
const TENSOR_PREFIXES = ["bert.", "roberta."];
/** Longer sequences are truncated. Words and phrases rarely have half as many tokens. */
export const MAX_SEQUENCE_LENGTH = 32;

export interface LoadedWeights {
  transformer: Transformer;
  /** These stay in the file: they are four fifths of a multilingual model, and a vocabulary uses few of them. */
  tokenEmbeddings: Tensor;
}

/** Adds the open file and the native memory to `resources`. */
export async function loadWeights(
  files: ModelFiles,
  architecture: Architecture,
  resources: AsyncDisposableStack,
  signal?: AbortSignal,
): Promise<LoadedWeights> {
  const { hiddenSize, intermediateSize, layerCount, firstPosition, headCount, epsilon, pooling } = architecture;
  const openWeights = async (directory: string) =>
    resources.use(await SafetensorsFile.open(await requireFile(files, posix.join(directory, WEIGHTS_FILE))));
  const file = await openWeights(architecture.directory);
  const parameterCount = layerCount * hiddenSize * (4 * hiddenSize + 2 * intermediateSize);
  requireMemory(parameterCount * Float32Array.BYTES_PER_ELEMENT, `The encoder ${files.name}`);

  const prefix = TENSOR_PREFIXES.find((candidate) => file.has(candidate + TOKEN_EMBEDDINGS)) ?? "";
  const getEmbeddings = (name: string) => file.getTensor(prefix + name, [undefined, hiddenSize]);
  const readLinear = (name: string, ...shape: number[]) => readParameters(file, prefix + name, shape);
  const readNorm = (name: string) => readParameters(file, `${prefix}${name}.LayerNorm`, [hiddenSize]);

  const positions = getEmbeddings("embeddings.position_embeddings.weight");
  const transformer = new (loadBinding().Transformer)({
    positionEmbeddings: {
      columnCount: hiddenSize,
      values: await positions.readRows(firstPosition, firstPosition + MAX_SEQUENCE_LENGTH),
    },
    typeEmbedding: await getEmbeddings("embeddings.token_type_embeddings.weight").readRows(0, 1),
    embeddingNorm: await readNorm("embeddings"),
    headCount,
    epsilon,
    pooling,
  });
  resources.defer(() => transformer.dispose());

  for (let layer = 0; layer < layerCount; layer++) {
    throwIfAborted(signal);
    const name = `encoder.layer.${layer}`;
    transformer.addLayer({
      query: await readLinear(`${name}.attention.self.query`, hiddenSize, hiddenSize),
      key: await readLinear(`${name}.attention.self.key`, hiddenSize, hiddenSize),
      value: await readLinear(`${name}.attention.self.value`, hiddenSize, hiddenSize),
      attentionOutput: await readLinear(`${name}.attention.output.dense`, hiddenSize, hiddenSize),
      attentionNorm: await readNorm(`${name}.attention.output`),
      intermediate: await readLinear(`${name}.intermediate.dense`, intermediateSize, hiddenSize),
      output: await readLinear(`${name}.output.dense`, hiddenSize, intermediateSize),
      outputNorm: await readNorm(`${name}.output`),
    });
  }
  let inputSize = hiddenSize;
  for (const { directory, outputSize, hasBias, hasTanh } of architecture.projections) {
    const parameters = await readParameters(await openWeights(directory), "linear", [outputSize, inputSize], hasBias);
    transformer.addProjection(parameters, hasTanh);
    inputSize = outputSize;
  }
  return { transformer, tokenEmbeddings: getEmbeddings(TOKEN_EMBEDDINGS) };
}

async function readParameters(
  file: SafetensorsFile,
  name: string,
  shape: number[],
  hasBias = true,
): Promise<LayerParameters> {
  // Google's original BERT models have TensorFlow's names for the parameters of a layer normalization.
  const [weight, bias] = file.has(`${name}.gamma`) ? ["gamma", "beta"] : ["weight", "bias"];
  return {
    weight: await file.getTensor(`${name}.${weight}`, shape).readRows(),
    bias: hasBias ? await file.getTensor(`${name}.${bias}`, [shape[0]]).readRows() : new Float32Array(shape[0]),
  };
}
