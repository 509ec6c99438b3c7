// A project's files as they were first read. A fix is made against those bytes, and not against
// what the files hold by the time it is done.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FileSource, FixReport } from "../engine/index.ts";
import { loadCore } from "../engine/job.ts";
import { Notebook } from "../engine/notebook.ts";
import { Snapshot } from "../engine/snapshot.ts";
import { CliError } from "./arguments.ts";
import { decodeFile, encodeLike } from "./codec.ts";
import { attempt, filesUnder, linksToHidden, realPath, reasonOf } from "./disk.ts";
import { relativePath } from "./roots.ts";
import { isExcluded, type Layout, type Target } from "./targets.ts";
import type { Change } from "./writing.ts";

type Fixed = Pick<FixReport, "source" | "changedFiles">;

export interface Input {
  /** As the user named it, or "<stdin>". */
  file: string;
  /** The file's folder, relative to the project's root. */
  folder: string;
  source: string;
  notebook: Notebook | undefined;
  shared: Snapshot;
  /** What a fix of this input does to each file. */
  changes(report: Fixed): Required<Change>[];
}

const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

class Project {
  readonly snapshot: Snapshot;
  readonly #disk: FileSource;

  constructor(
    private readonly layout: Layout,
    private readonly seen: Map<string, Uint8Array>,
  ) {
    const { root, programs, declaredTf } = layout;
    this.#disk = filesUnder(root);
    const files = { read: (way: string) => this.#read(way), list: this.#disk.list };
    this.snapshot = new Snapshot({ files, programs, declaredTf });
  }

  #readOnce<T extends Uint8Array | undefined>(real: string, read: () => T): Uint8Array | T {
    const bytes = this.seen.get(real) ?? read();
    if (bytes) this.seen.set(real, bytes);
    return bytes;
  }

  /** The engine reads only UTF-8 and Python, and a program may be saved in any encoding. */
  #read(way: string): Uint8Array | undefined {
    const onDisk = this.#disk.read(way);
    if (!onDisk) return undefined;
    if (isNotebook(way))
      return attempt(() => Buffer.from(new Notebook(decodeFile(onDisk)).source)) ?? onDisk;
    if (!way.endsWith(".py")) return onDisk;
    const bytes = this.#readOnce(realPath(join(this.layout.root, way)), () => onDisk);
    return attempt(() => Buffer.from(decodeFile(bytes))) ?? bytes;
  }

  #change(file: string, real: string, fixed: () => string): Required<Change> {
    try {
      const before = this.seen.get(real);
      if (!before) throw new Error("it is not the file that was read");
      return { file, real, before, after: encodeLike(before, fixed()) };
    } catch (failure) {
      throw new CliError("OutputError", `cannot fix ${file}: ${reasonOf(failure)}`);
    }
  }

  open(path: string, file: string): Input {
    if (linksToHidden(path))
      throw new Error("it is a link to a hidden file or into a hidden folder");
    const home = realPath(dirname(path));
    const own = path === "-" ? file : realPath(path);
    const text = decodeFile(this.#readOnce(own, () => fs.readFileSync(path === "-" ? 0 : path)));
    const notebook = isNotebook(path) ? new Notebook(text) : undefined;
    const source = notebook?.source ?? text;

    const changes = (report: Fixed): Required<Change>[] => {
      const all = Object.entries(report.changedFiles).map(([way, fixed]) =>
        this.#change(join(dirname(path), way), realPath(join(home, way)), () => {
          if (!isExcluded(this.layout.settings, join(home, way))) return fixed;
          throw new Error(`it is excluded, so ${file} was left as it is`);
        }),
      );
      const fixed = () => notebook?.withSource(report.source) ?? report.source;
      if (report.source !== source) all.unshift(this.#change(file, own, fixed));
      if (new Set(all.map(({ real }) => real)).size === all.length) return all;
      throw new CliError("OutputError", `cannot fix ${file}: it edits one file under two names`);
    };
    const folder = relativePath(home, this.layout.root) || ".";
    return { file, folder, source, notebook, shared: this.snapshot, changes };
  }
}

/** What cannot be read as text or as a notebook can still be searched for these. */
function mayHaveTensorflow(path: string): boolean {
  const text = linksToHidden(path) ? undefined : attempt(() => fs.readFileSync(path, "latin1"));
  return text === undefined || /tensorflow|keras|\btf\./.test(text.replaceAll("\0", ""));
}

/** The projects that one thread has opened. */
export class Projects {
  readonly #byRoot = new Map<string, Project>();
  /** By real path. */
  readonly #seen = new Map<string, Uint8Array>();

  open({ path, layout }: Target): Input {
    const file = path === "-" ? "<stdin>" : path;
    try {
      const project = this.#byRoot.get(layout.root) ?? new Project(layout, this.#seen);
      this.#byRoot.set(layout.root, project);
      return project.open(path, file);
    } catch (failure) {
      throw new CliError("InputError", `cannot read ${file}: ${reasonOf(failure)}`);
    }
  }

  /** As `open`, but gives nothing for a file that is passed over. */
  async openIfNeeded(target: Target): Promise<Input | undefined> {
    if (!target.isOptional || target.path === "-") return this.open(target);
    const input = attempt(() => this.open(target));
    if (!input) return mayHaveTensorflow(target.path) ? this.open(target) : undefined;
    const way = relativePath(join(input.folder, basename(target.path)), ".");
    const project = input.shared.in(await loadCore());
    // A link that leaves the project can be named, though the project cannot read it.
    const isOutside = relativePath(realPath(target.path), target.layout.root).startsWith("../");
    return isOutside || project.needsChecking(way) ? input : undefined;
  }

  /** From now on these files are read as changed, whether or not they were written. */
  async accept(changes: Change[]): Promise<void> {
    if (changes.length === 0) return;
    for (const { real, after } of changes) this.#seen.set(real, after);
    const core = await loadCore();
    for (const { snapshot } of this.#byRoot.values()) snapshot.drop(core);
  }
}
