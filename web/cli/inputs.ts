// The user's files: finding them, reading them, and replacing them.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { decodeSource } from "../engine/encoding.ts";
import type { FileSource } from "../engine/index.ts";
import { Notebook } from "../engine/notebook.ts";
import { CliError } from "./arguments.ts";
import { attempt, filesUnder, linksToHidden, reasonOf } from "./disk.ts";

export interface Input {
  /** As the user named it, or "<stdin>". */
  file: string;
  source: string;
  isNotebook: boolean;
  files: FileSource;
  /** The file's bytes, were this its source. */
  encode(source: string): Uint8Array;
}

/** The engine reads only UTF-8, and an imported module may be saved in any encoding. */
function withModulesDecoded({ read, list }: FileSource): FileSource {
  return {
    list,
    read(path) {
      const bytes = read(path);
      if (!bytes || !path.endsWith(".py")) return bytes;
      return attempt(() => Buffer.from(decodeSource(bytes).text)) ?? bytes;
    },
  };
}

export function readInput(path: string): Input {
  const file = path === "-" ? "<stdin>" : path;
  try {
    if (linksToHidden(path))
      throw new Error("it is a link to a hidden file or into a hidden folder");
    const { text, encode } = decodeSource(fs.readFileSync(path === "-" ? 0 : path));
    const notebook = /\.ipynb$/i.test(path) ? new Notebook(text) : undefined;
    return {
      file,
      source: notebook?.source ?? text,
      isNotebook: notebook !== undefined,
      files: withModulesDecoded(filesUnder(dirname(path))),
      encode: (source) => encode(notebook?.withSource(source) ?? source),
    };
  } catch (failure) {
    throw new CliError("InputError", `cannot read ${file}: ${reasonOf(failure)}`);
  }
}

/** Writes a file whole or not at all, keeping its permissions and any link to it. */
export function writeAtomically(path: string, bytes: Uint8Array): void {
  const target = attempt(() => fs.realpathSync(path)) ?? path;
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    const old = fs.statSync(target, { throwIfNoEntry: false });
    if (old) fs.accessSync(target, fs.constants.W_OK);
    fs.writeFileSync(draft, bytes, { flag: "wx", flush: true });
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, target);
  } catch (failure) {
    attempt(() => fs.rmSync(draft));
    throw new CliError("OutputError", `cannot write ${path}: ${reasonOf(failure)}`);
  }
}
