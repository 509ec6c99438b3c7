/// <reference lib="esnext.disposable" preserve="true" />
// A TensorFlow 1.x graph and its session, built from JavaScript over the engine's own graph and
// executor.
import type { CoreBuilder, CoreOutput } from "#core";
import { type GpuHost, openGpu } from "../gpu.ts";
import { loadCore, nextTask, SLICE_MS } from "../job.ts";
import type { Backend } from "../report.ts";
import { checkOptions } from "../validate.ts";
import { type Operand, Tensor, Variable } from "./tensor.ts";
import {
  checkDType,
  checkShape,
  type Data,
  type DType,
  type Packed,
  pack,
  type Shape,
  unpack,
  type Value,
} from "./values.ts";

export interface GraphOptions {
  backend?: Backend | "auto";
  /** `memoryBytes` is for the nodes and all tensors together: 2 GB by default. */
  limits?: { memoryBytes?: number };
}

export interface NodeOptions {
  /** It is made unique as in TensorFlow, with `_1`, `_2` and so on. */
  name?: string;
}

export interface DataOptions<D extends DType> extends NodeOptions {
  /** By default that of a typed array, and "float32" for numbers. */
  dtype?: D;
  /** Rearranges the elements, or repeats a single one. */
  shape?: readonly number[];
}

/** By TensorFlow's names. Those that follow from the inputs, such as `T`, are left out. */
export type Attributes = Record<string, boolean | number | string | Shape | null>;

export interface RunOptions {
  /** A value for each placeholder that the fetches need. Any tensor outside a loop can be fed. */
  feeds?: Iterable<readonly [Tensor, Data]>;
  /** Abandons the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Counts {
  nodes: number;
  ops: Record<string, number>;
  /** The size of the serialised GraphDef. */
  graphBytes: number;
  /** What constants, variables and the executor's buffers hold now. */
  tensorBytes: number;
  /** The most that the live tensors of any run have held. */
  tensorPeakBytes: number;
}

/** What the engine refused. `type` is TensorFlow's class, such as "ValueError", or "LimitError". */
export class GraphError extends Error {
  override readonly name: string = "GraphError";
  readonly type: string;

  constructor(type: string, message: string) {
    super(message);
    this.type = type;
  }
}

type DTypeOf<T> = T extends Tensor<infer D> ? D : never;
type ValuesOf<T> = { -readonly [K in keyof T]: Value<DTypeOf<T[K]>> };
type StateOf<T> = { -readonly [K in keyof T]: Tensor<DTypeOf<T[K]>> };
type NextOf<T> = { readonly [K in keyof T]: Operand<DTypeOf<T[K]>> };

const DEFAULT_MEMORY_BYTES = 2 ** 31;

/** Frees the graphs that were dropped without being disposed of. */
const forgotten = new FinalizationRegistry<() => void>((free) => free());

/** Made apart from the Graph, so that the function does not keep it alive. */
const freeing = (builder: CoreBuilder, gpu: GpuHost | undefined) => (): void => {
  builder.delete();
  gpu?.close();
};

/** Made by `createGraph`. */
export class Graph implements Disposable {
  #builder: CoreBuilder | undefined;
  readonly #gpu: GpuHost | undefined;
  readonly #free: () => void;
  /** The assignments of variables' first values, which the next run makes. */
  readonly #initializers: Tensor[] = [];
  #lastRun: Promise<unknown> = Promise.resolve();
  #openLoops = 0;

  /** @internal */
  constructor(builder: CoreBuilder, gpu: GpuHost | undefined) {
    this.#builder = builder;
    this.#gpu = gpu;
    this.#free = freeing(builder, gpu);
    forgotten.register(this, this.#free, this);
  }

  /** The graph's size at this moment. */
  get counts(): Counts {
    return this.call("counts");
  }

  constant<D extends DType>(data: Data, options: DataOptions<D> & { dtype: D }): Tensor<D>;
  constant(data: Data, options?: DataOptions<DType>): Tensor;
  constant(data: Data, { dtype, shape, name = "Const" }: DataOptions<DType> = {}): Tensor {
    return this.#tensors("constant", { ...pack(data, dtype, shape), name: String(name) })[0];
  }

  /** Without a shape, it takes a value of any rank. */
  placeholder<D extends DType>(dtype: D, shape?: Shape, options?: NodeOptions): Tensor<D> {
    checkDType(dtype);
    if (shape) checkShape(shape, true);
    const attrs = { dtype, shape: shape ?? null };
    return this.op("Placeholder", [], { ...options, attrs })[0] as Tensor<D>;
  }

  /** It has its initial value from the next run on. */
  variable<D extends DType>(initial: Data, options: DataOptions<D> & { dtype: D }): Variable<D>;
  variable(initial: Data, options?: DataOptions<DType>): Variable;
  variable(initial: Data, { name = "Variable", ...options }: DataOptions<DType> = {}): Variable {
    if (this.#openLoops > 0)
      throw new GraphError("ValueError", "Make variables outside whileLoop.");
    const value = this.constant(initial, { ...options, name: `${name}/initial_value` });
    const attrs = { dtype: value.dtype, shape: value.shape };
    const variable = new Variable(this, this.op("VariableV2", [], { name, attrs })[0].output);
    this.#initializers.push(variable.assign(value));
    return variable;
  }

  /**
   * Adds any op by its TensorFlow name, such as "Softmax", and gives its outputs. An input that is
   * data becomes a constant with the dtype of the first tensor among the inputs.
   */
  op(
    op: string,
    inputs: readonly Operand[] = [],
    { name = op, attrs = {} }: NodeOptions & { attrs?: Attributes } = {},
  ): [Tensor, ...Tensor[]] {
    const dtype = inputs.find((input) => input instanceof Tensor)?.dtype;
    return this.#tensors("add", {
      op: String(op),
      name: String(name),
      inputs: inputs.map((input) => this.#outputOf(input, dtype)),
      attrs: Object.entries(attrs),
    });
  }

  /**
   * A loop inside the graph, as `tf.while_loop` is. `condition` and `body` are each called once,
   * now, so the graph has the same size however many turns the loop runs.
   */
  whileLoop<const T extends readonly Tensor[]>(
    condition: (...state: StateOf<T>) => Tensor<"bool">,
    body: (...state: StateOf<T>) => NextOf<T>,
    initial: T,
    { name = "while" }: NodeOptions = {},
  ): StateOf<T> {
    const outputsOf = (operands: readonly Operand[]) =>
      operands.map((operand, i) => this.#outputOf(operand, initial[i]?.dtype));
    const state = (method: string, operands: readonly Operand[]) =>
      this.#tensors(method, outputsOf(operands)) as unknown as StateOf<T>;
    if (!Array.isArray(initial) || initial.length === 0) {
      throw new TypeError("whileLoop needs an array of one or more initial tensors.");
    }
    this.call("enterScope", String(name));
    this.#openLoops++;
    try {
      const holds = condition(...state("beginLoop", initial));
      if (!(holds instanceof Tensor) || holds.dtype !== "bool") {
        throw new TypeError("The condition must return a tensor of bool, such as i.less(10).");
      }
      const next = body(...state("beginBody", [holds]));
      if (!Array.isArray(next) || next.length !== initial.length) {
        throw new TypeError(`The body must return an array of ${initial.length}, as it was given.`);
      }
      return state("endLoop", next);
    } finally {
      this.#openLoops--;
      this.call("leaveScope");
    }
  }

  /** Computes what the fetches depend on, and nothing else. Runs take place in order of call. */
  run<D extends DType>(fetch: Tensor<D>, options?: RunOptions): Promise<Value<D>>;
  run<const T extends readonly Tensor[]>(fetches: T, options?: RunOptions): Promise<ValuesOf<T>>;
  async run(fetches: Tensor | Tensor[], { feeds = [], signal }: RunOptions = {}): Promise<unknown> {
    const wanted = [fetches].flat().map((fetch) => this.#own(fetch));
    for (const { dtype } of wanted) checkDType(dtype);
    const fed = new Map(Array.from(feeds, ([tensor, data]) => [tensor, this.#feed(tensor, data)]));
    const run = this.#lastRun.then(async () => {
      const initializers = [...this.#initializers];
      if (initializers.length > 0) await this.#execute(initializers, new Map(), signal);
      this.#initializers.splice(0, initializers.length);
      return (await this.#execute(wanted, fed, signal)).map(unpack);
    });
    this.#lastRun = run.then(
      () => {},
      () => {},
    );
    const values = await run;
    return Array.isArray(fetches) ? values : values[0];
  }

  /** The contents of a .pb file, which `tf.import_graph_def` takes. */
  toGraphDef(): Uint8Array {
    return this.call("graphDef");
  }

  /** Frees the graph now, and not when it is collected. A run that is under way rejects. */
  dispose(): void {
    if (!this.#builder) return;
    this.#builder = undefined;
    forgotten.unregister(this);
    this.#free();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  call<T>(method: string, argument?: unknown): T {
    if (!this.#builder) throw new GraphError("RuntimeError", "The graph has been disposed of.");
    const result = this.#builder.call(method, argument) as { error?: string; message: string };
    if (result?.error) throw new GraphError(result.error, result.message);
    return result as T;
  }

  #tensors(method: string, argument: unknown): [Tensor, ...Tensor[]] {
    const outputs = this.call<CoreOutput[]>(method, argument);
    return outputs.map((output) => new Tensor(this, output)) as [Tensor, ...Tensor[]];
  }

  #own(tensor: Tensor): Tensor {
    if (!(tensor instanceof Tensor)) throw new TypeError(`Expected a Tensor, not ${tensor}.`);
    if (tensor.graph === this) return tensor;
    throw new GraphError("ValueError", "That tensor belongs to another graph.");
  }

  #outputOf(operand: Operand, dtype: DType | undefined): CoreOutput {
    return (operand instanceof Tensor ? this.#own(operand) : this.constant(operand, { dtype }))
      .output;
  }

  #feed(tensor: Tensor, data: Data): Packed {
    const { shape, dtype } = this.#own(tensor);
    const packed = pack(data, dtype);
    const fits = (size: number | null, axis: number) =>
      size === null || size === packed.shape[axis];
    if (shape === null || (shape.length === packed.shape.length && shape.every(fits)))
      return packed;
    throw new GraphError(
      "ValueError",
      `Cannot feed a value of shape [${packed.shape}] for ${tensor.name}, ` +
        `which has shape [${shape.map((size) => size ?? "?")}].`,
    );
  }

  async #execute(fetches: Tensor[], feeds: Map<Tensor, Packed>, signal?: AbortSignal) {
    this.call("start", {
      fetches: fetches.map(({ output }) => output),
      fed: Array.from(feeds.keys(), ({ output }) => output),
      values: [...feeds.values()],
    });
    try {
      for (;;) {
        signal?.throwIfAborted();
        const outcome = this.call<Packed[] | "paused" | "waiting">("step", SLICE_MS);
        if (typeof outcome !== "string") return outcome;
        await (outcome === "waiting" && this.#gpu ? this.#gpu.settled() : nextTask());
      }
    } finally {
      this.#builder?.call("endRun", undefined);
    }
  }
}

/** An empty graph. With `backend: "webgpu"` it rejects if there is no device, and says why. */
export async function createGraph(options: GraphOptions = {}): Promise<Graph> {
  checkOptions(options);
  const { backend = "auto", limits } = options;
  const core = await loadCore();
  const gpu = backend === "webgpu" ? await openGpu() : undefined;
  if (typeof gpu === "string") throw new GraphError("UnavailableError", `No WebGPU: ${gpu}.`);
  const memoryBytes = Math.min(limits?.memoryBytes ?? DEFAULT_MEMORY_BYTES, 2 ** 53);
  return new Graph(new core.Builder({ backend, memoryBytes, gpu }), gpu);
}
