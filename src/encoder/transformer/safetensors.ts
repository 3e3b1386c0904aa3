// Reads tensors from a safetensors file: a 64-bit length, a JSON header of that length, and the data.
import * as v from "valibot";
import { CrosstopicError } from "../../core/errors.js";
import { integerInRange } from "../../core/schema.js";
import { openRandomAccess, type RandomAccessFile } from "../../io/readers/bytes.js";

const LENGTH_BYTES = 8;
/** The limit of the format's reference implementation. */
const MAX_HEADER_BYTES = 100_000_000;

const FLOAT_TYPES = {
  F32: { bytes: 4, decode: (buffer: ArrayBuffer) => new Float32Array(buffer) },
  F16: { bytes: 2, decode: (buffer: ArrayBuffer) => new Float32Array(new Float16Array(buffer)) },
  BF16: {
    bytes: 2,
    decode: (buffer: ArrayBuffer) =>
      new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer),
  },
};

const SIZE = integerInRange(0, Number.MAX_SAFE_INTEGER);
const TENSOR = v.object({ dtype: v.string(), shape: v.array(SIZE), data_offsets: v.strictTuple([SIZE, SIZE]) });
const HEADER = v.pipe(v.string(), v.parseJson(), v.objectWithRest({ __metadata__: v.optional(v.unknown()) }, TENSOR));

/** A vector or a matrix in the file. */
export interface Tensor {
  rowCount: number;
  /** Reads the rows from `start` to before `end`. Default: all. Throws if a row is missing or not finite. */
  readRows(start?: number, end?: number): Promise<Float32Array>;
}

export class SafetensorsFile implements AsyncDisposable {
  private constructor(
    private readonly path: string,
    private readonly file: RandomAccessFile,
    private readonly dataOffset: number,
    private readonly tensors: Map<string, v.InferOutput<typeof TENSOR>>,
  ) {}

  static async open(path: string): Promise<SafetensorsFile> {
    await using cleanup = new AsyncDisposableStack();
    const file = cleanup.use(await openRandomAccess({ path }));
    const [headerBytes = 0n] =
      file.byteLength < LENGTH_BYTES ? [] : new BigUint64Array(await file.slice(0, LENGTH_BYTES));
    if (headerBytes > MAX_HEADER_BYTES) {
      const hint = 'If it is a Git LFS pointer, run "git lfs pull"';
      throw createFormatError(path, `it is not a safetensors file. ${hint}`);
    }
    const dataOffset = LENGTH_BYTES + Number(headerBytes);
    const requireLength = (byteCount: number) => {
      if (file.byteLength < byteCount) throw createFormatError(path, "it is truncated. Download it again");
    };
    requireLength(dataOffset);
    const header = v.safeParse(HEADER, new TextDecoder().decode(await file.slice(LENGTH_BYTES, dataOffset)));
    if (!header.success) throw createFormatError(path, "its header is corrupt. Download it again");
    const { __metadata__, ...tensors } = header.output;
    for (const tensor of Object.values(tensors)) requireLength(dataOffset + tensor.data_offsets[1]);
    cleanup.move();
    return new SafetensorsFile(path, file, dataOffset, new Map(Object.entries(tensors)));
  }

  has(name: string): boolean {
    return this.tensors.has(name);
  }

  /** Throws unless the tensor has floats and `expectedShape`, in which `undefined` matches any size. */
  getTensor(name: string, expectedShape: (number | undefined)[]): Tensor {
    const tensor = this.tensors.get(name);
    if (!tensor) throw createFormatError(this.path, `it has no tensor "${name}"`);
    const { dtype, shape, data_offsets: offsets } = tensor;
    if (!Object.hasOwn(FLOAT_TYPES, dtype)) {
      throw createFormatError(this.path, `the tensor "${name}" has the type ${dtype}, expected F32, F16 or BF16`);
    }
    const { bytes, decode } = FLOAT_TYPES[dtype as keyof typeof FLOAT_TYPES];
    const [rowCount, columnCount = 1] = shape;
    const rowBytes = bytes * columnCount;
    const expected = expectedShape.map((size, axis) => size ?? shape[axis]);
    if (String(shape) !== String(expected) || rowCount === 0 || offsets[1] - offsets[0] !== rowCount * rowBytes) {
      const found = `the shape [${shape}] and ${offsets[1] - offsets[0]} bytes`;
      throw createFormatError(this.path, `the tensor "${name}" has ${found}, expected the shape [${expected}]`);
    }
    const getOffset = (row: number) => this.dataOffset + offsets[0] + row * rowBytes;
    const readRows = async (start = 0, end = rowCount) => {
      if (end > rowCount) {
        throw createFormatError(this.path, `the tensor "${name}" has ${rowCount} rows, expected at least ${end}`);
      }
      const values = decode(await this.file.slice(getOffset(start), getOffset(end)));
      const invalidValue = findNonFiniteValue(values);
      if (invalidValue === undefined) return values;
      throw createFormatError(this.path, `the tensor "${name}" has the value ${invalidValue}, expected finite values`);
    };
    return { rowCount, readRows };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.file[Symbol.asyncDispose]();
  }
}

/** Uses three native searches, to avoid a callback for each of a model's millions of values. */
export function findNonFiniteValue(values: Float32Array): number | undefined {
  return [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY].find((value) => values.includes(value));
}

function createFormatError(path: string, problem: string): CrosstopicError {
  return new CrosstopicError("BAD_ENCODER", `Cannot read the weights in ${path}: ${problem}.`);
}
