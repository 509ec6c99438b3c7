// The outputs of a graph's nodes, with the everyday ops as methods. `Graph.op` reaches the rest.
import type { CoreOutput } from "#core";
import type { Attributes, Graph } from "./graph.ts";
import type { Data, DType, Shape } from "./values.ts";

/** Data becomes a constant of the other operand's dtype. */
export type Operand<D extends DType = DType> = Tensor<D> | Data;

/** A tensor has no value until `Graph.run` fetches it. Each method adds a node. */
export class Tensor<D extends DType = DType> {
  readonly graph: Graph;
  readonly dtype: D;
  /** `null` if not even the rank is known. */
  readonly shape: Shape | null;
  /** @internal */
  readonly output: CoreOutput;

  /** @internal */
  constructor(graph: Graph, output: CoreOutput) {
    this.graph = graph;
    this.dtype = output.dtype as D;
    this.shape = output.shape;
    this.output = output;
  }

  /** As in TensorFlow: "Mul_7:0". */
  get name(): string {
    return this.graph.call("name", [this.output]);
  }

  add(other: Operand<D>): Tensor<D> {
    return this.apply("AddV2", [other]);
  }
  sub(other: Operand<D>): Tensor<D> {
    return this.apply("Sub", [other]);
  }
  mul(other: Operand<D>): Tensor<D> {
    return this.apply("Mul", [other]);
  }
  /** Integers are rounded down, as by Python's `//`. */
  div(other: Operand<D>): Tensor<D> {
    return this.apply(this.dtype.startsWith("float") ? "RealDiv" : "FloorDiv", [other]);
  }
  pow(other: Operand<D>): Tensor<D> {
    return this.apply("Pow", [other]);
  }
  matmul(other: Operand<D>): Tensor<D> {
    return this.apply("MatMul", [other]);
  }

  less(other: Operand<D>): Tensor<"bool"> {
    return this.apply("Less", [other]);
  }
  greater(other: Operand<D>): Tensor<"bool"> {
    return this.apply("Greater", [other]);
  }
  equal(other: Operand<D>): Tensor<"bool"> {
    return this.apply("Equal", [other]);
  }

  neg(): Tensor<D> {
    return this.apply("Neg");
  }
  abs(): Tensor<D> {
    return this.apply("Abs");
  }
  square(): Tensor<D> {
    return this.apply("Square");
  }
  sqrt(): Tensor<D> {
    return this.apply("Sqrt");
  }
  exp(): Tensor<D> {
    return this.apply("Exp");
  }
  log(): Tensor<D> {
    return this.apply("Log");
  }
  tanh(): Tensor<D> {
    return this.apply("Tanh");
  }

  /** Over these axes, or over all. */
  sum(axes?: number | readonly number[]): Tensor<D> {
    return this.apply("Sum", [this.#axes(axes)]);
  }
  mean(axes?: number | readonly number[]): Tensor<D> {
    return this.apply("Mean", [this.#axes(axes)]);
  }
  /** One size may be -1, to be worked out. */
  reshape(shape: readonly number[]): Tensor<D> {
    return this.apply("Reshape", [this.graph.constant(shape, { dtype: "int32" })]);
  }
  cast<To extends DType>(dtype: To): Tensor<To> {
    return this.apply("Cast", [], { DstT: dtype });
  }

  /** @internal */
  protected apply<R extends DType>(op: string, others: Operand[] = [], attrs?: Attributes) {
    return this.graph.op(op, [this, ...others], { attrs })[0] as Tensor<R>;
  }

  #axes(axes: number | readonly number[] | undefined): Tensor {
    const known = axes ?? this.shape?.map((_, axis) => axis);
    if (known !== undefined) return this.graph.constant(known, { dtype: "int32" });
    return this.graph.op("Range", [0, this.apply("Rank"), 1])[0];
  }
}

/** A tensor that keeps its value from run to run. An assignment happens when it is fetched. */
export class Variable<D extends DType = DType> extends Tensor<D> {
  /** Its value is the variable's new one. */
  assign(value: Operand<D>): Tensor<D> {
    return this.apply("Assign", [value]);
  }
  assignAdd(value: Operand<D>): Tensor<D> {
    return this.apply("AssignAdd", [value]);
  }
  assignSub(value: Operand<D>): Tensor<D> {
    return this.apply("AssignSub", [value]);
  }
}
