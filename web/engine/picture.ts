// A graph folded into nested boxes, few enough to draw however many nodes it has.

export interface Box {
  /**
   * "loop" is what a Python loop made, and "while" the scope of a 1.x in-graph loop. "rest" stands
   * for turns or boxes that are left out. The children of a "node" are the graphs of its functions.
   */
  kind: "graph" | "loop" | "turn" | "line" | "scope" | "while" | "rest" | "node";
  label: string;
  /** It holds the nodes numbered from `first` up to `end`, in the order that they were made. */
  first: number;
  end: number;
  bytes: number;
  /** The lines of the main file that made its nodes. */
  lines: number[];
  /** Those of other files, by their paths among the `files`. */
  moduleLines?: { path: string; line: number }[];
  /** The turns that it stands for. */
  repeats?: number;
  /** No session run needed any of its nodes. */
  pruned?: boolean;
  node?: { name: string; op: string; inputs: string[]; outputs: string[] };
  /** Of a graph: the edges between its innermost boxes, each box named by its `first`. */
  edges?: [from: number, to: number][];
  children: Box[];
}

export interface Picture extends Box {
  /** Its index in the report's `graphs` and then `library`. Of a great many, only the largest are pictured. */
  graph: number;
  /** The graph's size after some of the turns of its heaviest Python loop. */
  growth?: { turn: number; nodes: number; bytes: number }[];
}
