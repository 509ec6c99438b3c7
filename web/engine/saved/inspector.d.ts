// The reader of saved graphs, as cpp/saved/shell/embind.cpp exposes it.

export interface Inspector {
  /** Starts a file. Of two, the earlier comes first. */
  open(name: string, wantsPicture: boolean): void;
  /** Where the next piece goes. The view is good until the next call of any method. */
  room(): Uint8Array;
  /** Reads this much of the room. False once more would be of no use. */
  take(bytes: number): boolean;
  nodes(): number;
  close(isWhole: boolean): void;
  /** A SavedReport, as JSON. Steps that are equal count as unknown. */
  report(earlierStep: number, laterStep: number): string;
  /** The Pictures, as JSON. */
  pictures(): string;
}

export default function createInspector(options: {
  instantiateWasm?(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<{ Inspector: new () => Inspector }>;
