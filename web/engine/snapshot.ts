// A project as the engine holds it between jobs, so that each file is read and parsed once.
import type { Core, CoreProject, CoreProjectSource } from "#core";

export class Snapshot {
  /** A trap ends an instance of the engine, and all that it held. */
  readonly #held = new WeakMap<Core, CoreProject>();

  constructor(private readonly source: CoreProjectSource) {}

  in(core: Core): CoreProject {
    const project = this.#held.get(core) ?? new core.Project(this.source);
    this.#held.set(core, project);
    return project;
  }

  /** Frees it. It is read afresh when it is next used. */
  drop(core: Core): void {
    this.#held.get(core)?.delete();
    this.#held.delete(core);
  }
}
