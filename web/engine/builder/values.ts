// Values on their way into and out of a graph: from numbers and arrays, and to typed arrays.

/** The typed array that holds each dtype. */
export interface Arrays {
  float32: Float32Array;
  float64: Float64Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  bool: Uint8Array;
}

export type DType = keyof Arrays;

/** `null` is a dimension that is not known until the graph runs. */
export type Shape = readonly (number | null)[];

/** What a run gives. It is plain data, in row-major order, and outlives its graph. */
export interface Value<D extends DType = DType> {
  dtype: D;
  shape: number[];
  data: Arrays[D];
}

type Scalar = number | bigint | boolean;
type Nested = Scalar | readonly Nested[];

/** A number, nested arrays of numbers, a typed array, or the result of a run. */
export type Data = Nested | Arrays[DType] | Value;

/** @internal */
export interface Packed {
  dtype: DType;
  shape: number[];
  bytes: Uint8Array<ArrayBuffer>;
}

const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
};

const DTYPES = Object.keys(ARRAYS) as DType[];

/** @internal */
export function checkDType(dtype: string): asserts dtype is DType {
  if (!Object.hasOwn(ARRAYS, dtype)) {
    throw new TypeError(`The dtype must be one of ${DTYPES.join(", ")}, not ${dtype}.`);
  }
}

/** @internal */
export function checkShape(shape: Shape, open: boolean): void {
  const isSize = (size: number | null) =>
    size === null ? open : Number.isSafeInteger(size) && size >= 0;
  if (!Array.isArray(shape) || !shape.every(isSize)) {
    const sizes = open ? "whole numbers and nulls" : "whole numbers";
    throw new TypeError(`A shape must be an array of ${sizes}, not ${JSON.stringify(shape)}.`);
  }
}

interface Elements {
  items: ArrayLike<unknown>;
  shape: number[];
  dtype: DType | undefined;
}

function elementsOf(data: Data): Elements {
  if (ArrayBuffer.isView(data)) {
    const dtype = DTYPES.find((name) => data instanceof ARRAYS[name]);
    return { items: data, shape: [data.length], dtype };
  }
  if (typeof data === "object" && data !== null && "data" in data) {
    checkShape(data.shape, false);
    return { items: data.data, shape: data.shape, dtype: data.dtype };
  }
  const shape: number[] = [];
  let items: unknown[] = [data];
  while (Array.isArray(items[0])) {
    const { length } = items[0];
    if (items.some((row) => !Array.isArray(row) || row.length !== length)) {
      throw new TypeError(`Every row along axis ${shape.length} must have ${length} elements.`);
    }
    shape.push(length);
    items = items.flat();
  }
  const byType: Record<string, DType> = { boolean: "bool", bigint: "int64" };
  return { items, shape, dtype: byType[typeof items[0]] };
}

/** Refuses what an integer or a bool could hold only by changing it. */
function store(array: Arrays[DType], index: number, item: unknown, dtype: DType): void {
  const isBig = dtype === "int64" || dtype === "uint64";
  const isNumeric = typeof item === "number" || typeof item === "bigint";
  if (dtype === "bool") {
    array[index] = Number(item);
    if (typeof item === "boolean" || item === 0 || item === 1) return;
  } else if (isNumeric && dtype.startsWith("float")) {
    array[index] = Number(item);
    return;
  } else if (isNumeric && Number.isInteger(Number(item))) {
    array[index] = isBig ? BigInt(item) : Number(item);
    if (BigInt(array[index] ?? 0) === BigInt(item)) return;
  }
  const shown = typeof item === "string" || Array.isArray(item) ? JSON.stringify(item) : item;
  throw new TypeError(`A tensor of ${dtype} cannot hold ${shown}.`);
}

/**
 * A `shape` rearranges the elements, or repeats a single one.
 * @internal
 */
export function pack(data: Data, wanted?: DType, shape?: readonly number[]): Packed {
  const given = elementsOf(data);
  const dtype = wanted ?? given.dtype ?? "float32";
  checkDType(dtype);
  if (shape) checkShape(shape, false);
  const sizes = [...(shape ?? given.shape)];
  const count = sizes.reduce((product, size) => product * size, 1);
  const { items } = given;
  if (items.length !== count && items.length !== 1) {
    throw new TypeError(`The shape [${sizes}] needs ${count} elements, not ${items.length}.`);
  }
  const array = new ARRAYS[dtype](count);
  if (items instanceof ARRAYS[dtype] && dtype !== "bool" && items.length === count) {
    array.set(items as never);
  } else {
    for (let i = 0; i < Math.min(items.length, count); i++) store(array, i, items[i], dtype);
    if (items.length < count) array.fill(array[0] as never);
  }
  return { dtype, shape: sizes, bytes: new Uint8Array(array.buffer) };
}

/** @internal */
export function unpack({ dtype, shape, bytes }: Packed): Value {
  return { dtype, shape, data: new ARRAYS[dtype](bytes.buffer) };
}
