// What the engine itself tells the manual: its rules, its supported names, and the lessons' figures.
import { builtEngine } from "./engine.js";
import { FIGURES, measureLessons } from "./lessons.js";

const HEADER = "<!-- Written by `npm run manual`. Change the code, not this page. -->";

/** Asks for every name that `dir` gives, so a name that is listed but broken fails here. */
const LISTING = `
import json
import numpy as np
import tensorflow as tf

def walk(path, namespace, found):
    found[path] = []
    for name in dir(namespace):
        if name.startswith("_") or name == "compat":
            continue
        member = getattr(namespace, name)
        if repr(member).startswith("<module"):
            walk(path + "." + name, member, found)
        else:
            found[path].append(name)
    return found

roots = [("tf", tf.compat.v1), ("tf", tf.compat.v2), ("np", np)]
print(json.dumps([walk(path, root, {}) for path, root in roots]))
`;

/**
 * @param {string} title
 * @param {Record<string, string[]>} namespaces
 * @returns {string}
 */
function section(title, namespaces) {
  const rows = Object.entries(namespaces)
    .filter(([, names]) => names.length > 0)
    .map(([path, names]) => `| \`${path}\` | ${names.map((name) => `\`${name}\``).join(" ")} |`);
  return `## ${title}\n\n| Namespace | Names |\n|---|---|\n${rows.join("\n")}\n`;
}

/** @returns {Promise<Record<string, string>>} each page's text, by its path */
export async function generatedPages() {
  const engine = await builtEngine();
  const { rules, run } = engine;
  const { stdout, error } = await run(LISTING);
  if (error) throw new Error(`The API could not be listed: ${error.type}: ${error.message}`);
  const [v1, v2, numpy] = JSON.parse(stdout);
  const pages = (await rules()).map(
    ({ name, code, summary, page }) => `## ${name}\n\n\`${code}\`. ${summary}\n\n${page.trim()}\n`,
  );
  return {
    [FIGURES]: await measureLessons(engine),
    "docs/rules.md": [`${HEADER}\n\n# Rules\n`, ...pages].join("\n"),
    "docs/supported-api.md": [
      `${HEADER}\n\n# Supported API\n`,
      "Any other name raises an error that says so. Both versions of TensorFlow are also under",
      "`tf.compat.v1` and `tf.compat.v2`. [Python](python.md) lists the standard modules.\n",
      section("TensorFlow 1.x", v1),
      section("TensorFlow 2.x", v2),
      section("NumPy", numpy),
    ].join("\n"),
  };
}
