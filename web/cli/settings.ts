// `[tool.graphloop]` in pyproject.toml, and the choice of rules.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse, type TomlError } from "smol-toml";
import type { Limits, Rule } from "../engine/index.ts";
import { isObject, isStrings, MOST_NESTING } from "../engine/validate.ts";
import { CliError, LIMIT_FLAGS, limitIn } from "./arguments.ts";
import { textOf } from "./disk.ts";
import type { Version } from "./requirements.ts";
import { relativePath, upFrom } from "./roots.ts";

export interface Settings {
  /** The folder of pyproject.toml, to which `exclude` is relative. */
  folder: string;
  exclude: string[];
  select?: string[];
  ignore?: string[];
  version?: Version;
  baseline?: string;
  limits: Limits;
}

type Table = Record<string, unknown>;

const KEYS: Record<string, [expected: string, holds: (value: unknown) => boolean]> = {
  exclude: ["a list of patterns", isStrings],
  select: ["a list of rules", isStrings],
  ignore: ["a list of rules", isStrings],
  version: ["1 or 2", (value) => /^[12](\.[\dx]+)*$/.test(`${value}`) && !Array.isArray(value)],
  baseline: ["a file's name", (value) => typeof value === "string"],
  limits: ["a table", isObject],
};

/** Each is named and measured as its flag is, without "-limit". */
function limitsFrom(table: Table): Limits {
  const known = Object.entries(LIMIT_FLAGS).map(([name, flag]) => ({
    name: name as keyof Limits,
    key: flag.replace("-limit", ""),
  }));
  const limits: Limits = {};
  for (const [key, value] of Object.entries(table)) {
    const { name } = known.find((each) => each.key === key) ?? {};
    if (!name) throw new Error(`"${key}" is not a limit: ${known.map((k) => k.key).join(", ")}`);
    const most = name === "nesting" ? MOST_NESTING : Infinity;
    if (typeof value !== "number" || !(value > 0 && value <= most))
      throw new Error(
        `limits.${key} takes a number above 0${most < Infinity ? `, up to ${most}` : ""}`,
      );
    limits[name] = limitIn(name, value);
  }
  return limits;
}

function settingsFrom(folder: string, table: unknown, rules: Rule[]): Settings {
  if (!isObject(table)) throw new Error("it must be a table");
  for (const [key, value] of Object.entries(table)) {
    if (!Object.hasOwn(KEYS, key))
      throw new Error(`"${key}" is not a setting: ${Object.keys(KEYS).join(", ")}`);
    const [expected, holds] = KEYS[key] ?? [];
    if (!holds?.(value)) throw new Error(`${key} takes ${expected}`);
  }
  const { exclude = [], select, ignore, baseline, version } = table as Partial<Settings>;
  return {
    folder,
    exclude,
    select: select && rulesNamed(select, rules),
    ignore: ignore && rulesNamed(ignore, rules),
    version: version && (Number.parseInt(`${version}`, 10) as Version),
    baseline: baseline && resolve(folder, baseline),
    limits: limitsFrom((table.limits as Table | undefined) ?? {}),
  };
}

/** The settings of the nearest pyproject.toml that has any. */
export function settingsFor(root: string, rules: Rule[]): Settings {
  for (const folder of upFrom(root)) {
    const text = textOf(folder, "pyproject.toml");
    const file = relativePath(join(folder, "pyproject.toml"), process.cwd());
    if (text === undefined && existsSync(file))
      throw new CliError("InputError", `cannot read ${file}: it must be a file of UTF-8 text`);
    // Another tool's mistakes are not ours to report.
    if (!text?.includes("graphloop")) continue;
    try {
      const table = (parse(text).tool as Table | undefined)?.graphloop;
      if (table !== undefined) return settingsFrom(folder, table, rules);
    } catch (failure) {
      const { line, message } = failure as TomlError;
      const place = line ? `${file}:${line}` : `${file}: [tool.graphloop]`;
      throw new CliError("InputError", `${place}: ${message.split("\n")[0]}`);
    }
  }
  return { folder: root, exclude: [], limits: {} };
}

/** The names of the rules that these stand for: names, codes, or the starts of codes such as GL. */
export function rulesNamed(words: string[], rules: Rule[]): string[] {
  return words.flatMap((word) => {
    const isMeant = ({ name, code }: Rule) =>
      name === word || (/^GL/i.test(word) && code.startsWith(word.toUpperCase()));
    const names = rules.filter(isMeant).map(({ name }) => name);
    if (names.length > 0) return names;
    const all = rules.map(({ name, code }) => `${code} ${name}`).sort();
    throw new CliError("UsageError", `"${word}" is not a rule: ${all.join(", ")}`);
  });
}

type Choice = Pick<Settings, "select" | "ignore">;

/** As in Ruff, `--select` starts afresh, and `--ignore` adds to what the file ignores. */
export function ignoredRules(flags: Choice, file: Choice, rules: Rule[]): string[] {
  const { select, ignore = [] } = flags.select ? { select: flags.select } : file;
  const ignored = [...ignore, ...(flags.ignore ?? [])];
  return rules
    .map(({ name }) => name)
    .filter((name) => ignored.includes(name) || (select && !select.includes(name)));
}
