// The programs that a command's paths stand for, each with its project and the options that hold
// there. They are plain data, which another thread can be given.
import { dirname, join } from "node:path";
import { type CheckOptions, type Rule, rules } from "../engine/index.ts";
import { CliError, type Invocation } from "./arguments.ts";
import { isFolder, realPath } from "./disk.ts";
import { declaredVersion, type Version } from "./requirements.ts";
import {
  isLeftOut,
  patternsFrom,
  programsIn,
  programsOf,
  relativePath,
  rootOf,
  upFrom,
} from "./roots.ts";
import { ignoredRules, rulesNamed, type Settings, settingsFor } from "./settings.ts";

export interface Layout {
  /** A real path. */
  root: string;
  /** Paths relative to the root. */
  programs: string[];
  declaredTf: Version | undefined;
  settings: Settings;
}

export interface Target {
  /** As the user would name it, or "-". */
  path: string;
  layout: Layout;
  options: CheckOptions;
  /** Whether it is passed over if it has no TensorFlow in it. */
  isOptional: boolean;
}

/** Whether the command is about one file, and so gives one report. */
export const isAboutOneFile = (paths: string[]): boolean =>
  paths.length === 1 && !paths.some(isFolder);

export function isExcluded({ folder, exclude }: Settings, real: string): boolean {
  if (exclude.length === 0 || relativePath(real, folder).startsWith("../")) return false;
  return isLeftOut([patternsFrom(folder, exclude)], real);
}

class Layouts {
  readonly #byRoot = new Map<string, Layout>();
  readonly #byFolder = new Map<string, Layout>();

  constructor(
    private readonly rules: Rule[],
    private readonly listsPrograms: boolean,
  ) {}

  of(folder: string, named = folder): Layout {
    const layout = this.#byFolder.get(folder) ?? this.#find(folder, named);
    this.#byFolder.set(folder, layout);
    return layout;
  }

  #find(folder: string, named: string): Layout {
    const root = rootOf(folder, named);
    const known = this.#byRoot.get(root.folder);
    if (known) return known;
    const settings = settingsFor(root.folder, this.rules);
    const around = root.isMarked ? upFrom(root.folder) : [root.folder];
    const layout = {
      root: root.folder,
      programs: this.listsPrograms ? programsOf(root) : [],
      declaredTf: settings.version ?? declaredVersion(around),
      settings,
    };
    this.#byRoot.set(root.folder, layout);
    return layout;
  }
}

/** For `run` and `export`, to which the settings give only the version. */
export async function targetOf({ paths: [path = "-"], options }: Invocation): Promise<Target> {
  const layout = new Layouts(await rules(), false).of(realPath(dirname(path)));
  return { path, layout, options, isOptional: false };
}

/** For `check` and `fix`. A file that is named counts even if it is excluded, as in Ruff. */
export async function targetsOf({ paths, flags, options }: Invocation): Promise<Target[]> {
  const all = await rules();
  const listed = (text?: string) =>
    text === undefined ? undefined : rulesNamed(text.trim().split(/[\s,]+/), all);
  const choice = { select: listed(flags.select), ignore: listed(flags.ignore) };
  const layouts = new Layouts(all, true);
  const isOptional = !isAboutOneFile(paths);
  const targets = new Map<string, Target>();
  const add = (path: string, real: string, layout: Layout): void => {
    const ignore = ignoredRules(choice, layout.settings, all);
    const limits = { ...layout.settings.limits, ...options.limits };
    if (!targets.has(real))
      targets.set(real, { path, layout, options: { ...options, ignore, limits }, isOptional });
  };

  for (const path of paths) {
    if (!isFolder(path)) {
      add(path, realPath(path), layouts.of(realPath(dirname(path))));
      continue;
    }
    const top = realPath(path);
    const ways = programsIn(top);
    if (ways.length === 0) throw new CliError("InputError", `no .py or .ipynb file under ${path}`);
    for (const way of ways) {
      const real = join(top, way);
      const layout = layouts.of(way === "." ? top : dirname(real), top);
      const inProject = relativePath(real, layout.root);
      if (!layout.programs.includes(inProject)) layout.programs.push(inProject);
      if (!isExcluded(layout.settings, real)) add(join(path, way), real, layout);
    }
  }
  return [...targets.values()];
}
