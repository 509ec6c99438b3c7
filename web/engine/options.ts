// What a caller may ask of the engine.
import type { Picture } from "./picture.ts";
import type { Backend, Progress, Report } from "./report.ts";

/** Modules and data, read on demand. Paths lead from the top of the project. */
export interface FileSource {
  read(path: string): Uint8Array | undefined;
  /** The names in a folder, "." being the top. */
  list(folder: string): string[] | undefined;
}

/** Each holds for one run of the program. `Infinity` lifts one. */
export interface Limits {
  /** 600 for `run` and `exportGraph`, and 20 for `check` and `fix`. */
  seconds?: number;
  /** 2 GB, for objects, graphs and tensors together. */
  memoryBytes?: number;
  /** 20,000,000, in all graphs together. */
  nodes?: number;
  /** 16 MB. */
  outputBytes?: number;
  /** 8 MB. */
  sourceBytes?: number;
  /** 1,000 calls deep, until the program calls `sys.setrecursionlimit`. */
  recursion?: number;
  /**
   * 1,000 levels of syntax, of which brackets may take a fifth and indentation a tenth.
   * At most 2,000, which is what `Infinity` gives.
   */
  nesting?: number;
  /** 1,048,576, for one Python integer. */
  integerBits?: number;
}

export interface Options {
  /** The program's name in reports and tracebacks. */
  file?: string;
  /** The TensorFlow to behave as. By default it is read from the program. */
  tf?: 1 | 2 | "auto";
  backend?: Backend | "auto";
  /** What the program may import and read. */
  files?: Record<string, string | Uint8Array> | FileSource;
  /** Where among the `files` the program is, such as "src/shop". By default, at their top. */
  folder?: string;
  /** The rules to leave out, by name or code. */
  ignore?: string[];
  /** `sys.argv[1:]`. */
  args?: string[];
  /**
   * Python to run after the program, such as a call of its `tf.function`. Left out, `check` and
   * `fix` make up a call for each one that nothing calls; "" has them make none.
   */
  example?: string;
  limits?: Limits;
  /** Called about every 10 ms of work. */
  onProgress?: (progress: Progress) => void;
  /** Ends the work early. The report then has `ending: "stopped"`, and all that was found. */
  signal?: AbortSignal;
}

export interface CheckOptions extends Options {
  /** Runs each fix, to compare its results with the program's. */
  verify?: boolean;
  /** Called with the findings before their fixes are verified, and again after each verdict. */
  onFindings?: (report: Report) => void;
  /** Called once the program has ended, with its graphs folded for drawing. */
  onPicture?: (pictures: Picture[]) => void;
  /** Reports an error if a graph has more nodes than this. */
  maxNodes?: number;
  /** The other sources of the same project, which count in choosing the mode. */
  project?: string[];
}

export interface FixOptions extends Options {
  /** Also applies fixes that could not be verified. One that failed is never applied. */
  unsafe?: boolean;
  project?: string[];
}

export interface ExportOptions extends Options {
  /** A binary GraphDef (the default), a GraphDef as text, or a picture. */
  format?: "pb" | "pbtxt" | "svg";
  /** An index into the report's `graphs`. By default, the last. */
  graph?: number;
}
