// What `import ... from "graphloop"` gives: the API over Python source and saved graphs, and the
// graph builder.
export { checkRecord } from "../record/check.ts";
export type {
  Attributes,
  Counts,
  DataOptions,
  Graph,
  GraphOptions,
  NodeOptions,
  RunOptions,
} from "./builder/graph.ts";
export { createGraph, GraphError } from "./builder/graph.ts";
export type { Operand, Tensor, Variable } from "./builder/tensor.ts";
export type { Data, DType, Shape, Value } from "./builder/values.ts";
export * from "./index.ts";
export * from "./saved/inspect.ts";
export type * from "./saved/report.ts";
