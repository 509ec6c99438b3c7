// What the report on a saved graph has beside the usual fields.
import type { Finding, Report } from "../report.ts";

/** Some nodes, and what they take of the serialised GraphDef. */
export interface Share {
  name: string;
  nodes: number;
  bytes: number;
}

/** Copies of the same nodes, or traces of the same function. `name` is that of one of them. */
export interface Series extends Share {
  title: string;
  /** The last three are by design, and break no rule. */
  form:
    | "repeated"
    | "rebuilt"
    | "models"
    | "chain"
    | "side-by-side"
    | "datasets"
    | "traces"
    | "pipelines"
    | "layers"
    | "for-each"
    | "gradient";
  /** The op that each copy leads to. */
  op?: string;
  turns: number;
  /** That of its finding, if it has one. */
  rule?: string;
  /** Since the earlier file. */
  addedTurns?: number;
}

/** What was added since an earlier file. */
export interface Growth {
  since: string;
  nodes: number;
  bytes: number;
  ops: Share[];
  /** The training steps of the two files. */
  steps?: [earlier: number, later: number];
  /** A forecast: the step at which the GraphDef reaches 2 GB. */
  stepAtLimit?: number;
}

/** The lists hold only their heaviest rows, in that order. */
export interface Saved {
  /** Unset if it is none of them. */
  format?: "GraphDef" | "MetaGraphDef" | "SavedModel" | "event file";
  text: boolean;
  fileBytes: number;
  /** The version that wrote it, where the file says. */
  tensorflow?: string;
  /** These add up to `fileBytes`, and come in a fixed order. */
  parts: { name: string; bytes: number }[];
  ops: Share[];
  /** Outermost name scopes, without their counters. */
  scopes: Share[];
  constants: { name: string; type: string; bytes: number }[];
  series: Series[];
  growth?: Growth;
}

export interface SavedFinding extends Finding {
  /** The Python that usually makes such nodes. A saved graph has no lines to blame. */
  usualCause: string;
}

export interface SavedReport extends Report {
  basis: "saved";
  findings: SavedFinding[];
  saved: Saved;
}
