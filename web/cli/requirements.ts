// Which TensorFlow a project says that it needs.
import * as fs from "node:fs";
import { attempt, textOf } from "./disk.ts";

export type Version = 1 | 2;

const DECLARING =
  /^(pyproject\.toml|setup\.(cfg|py)|Pipfile|environment\.ya?ml|requirements.*\.txt)$/;
const CLAUSE = String.raw`(?:[<>=!~]=|===|[<>=^~])?\s*\d[\w.*+]*`;
/** As pip, conda, Poetry and Pipenv write it. */
const REQUIREMENT = new RegExp(
  String.raw`(?<![\w./-])tensorflow(?:[-_](?:gpu|cpu|macos))?(?:\[[\w, -]*\])?` +
    String.raw`(?:"?\s*=\s*(?:\{[^}\n]*?version\s*=\s*)?["']|[ \t]*\(?(?=[<>=!~]))` +
    String.raw`(${CLAUSE}(?:\s*,\s*${CLAUSE})*)`,
  "gi",
);

function allows(clause: string, version: Version): boolean {
  const [, sign = "", major = "", rest = ""] = clause.match(/([^\d\s]*)\s*(\d+)([\d.]*)/) ?? [];
  // 0.x is read as 1.x.
  const named = Math.max(1, +major);
  if (sign === "!=") return true;
  if (sign.startsWith(">")) return version >= named;
  if (sign === "<" && !/[1-9]/.test(rest)) return version < named;
  return sign.startsWith("<") ? version <= named : version === named;
}

/** The major version that a text's requirements allow, if they allow only one. */
export function versionIn(text: string): Version | undefined {
  const found = [...text.replace(/(^|\s)#.*/g, "").matchAll(REQUIREMENT)];
  const allowed = ([1, 2] as const).filter((version) =>
    found.some(([, clauses = ""]) => clauses.split(",").every((each) => allows(each, version))),
  );
  return allowed.length === 1 ? allowed[0] : undefined;
}

/** The version that the nearest of these folders declares. */
export function declaredVersion(folders: string[]): Version | undefined {
  for (const folder of folders) {
    const names = attempt(() => fs.readdirSync(folder)) ?? [];
    const texts = names.filter((name) => DECLARING.test(name)).map((name) => textOf(folder, name));
    const version = versionIn(texts.join("\n"));
    if (version) return version;
  }
  return undefined;
}
