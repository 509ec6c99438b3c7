// The lessons in web/site/lessons. Each is a folder with lesson.md, goal.json, start.py, solved.py
// and any further programs that its text quotes. The text holds no figures of its own:
// `{{start.nodes}}` is filled in from a run of start.py, kept in figures.json.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.js";

const FOLDER = "web/site/lessons";
export const FIGURES = `${FOLDER}/figures.json`;

/**
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} text Markdown, with its figures still to be filled in
 * @property {object} goal
 * @property {Record<string, string>} programs
 */

/** @returns {Lesson[]} */
export function readLessons() {
  return readdirSync(join(ROOT, FOLDER))
    .filter((folder) => /^\d+-/.test(folder))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((folder) => {
      const read = (/** @type {string} */ file) =>
        readFileSync(join(ROOT, FOLDER, folder, file), "utf8");
      const scripts = readdirSync(join(ROOT, FOLDER, folder))
        .filter((file) => file.endsWith(".py"))
        .sort();
      return {
        name: folder.replace(/^\d+-/, ""),
        text: read("lesson.md"),
        goal: JSON.parse(read("goal.json")),
        programs: Object.fromEntries(
          scripts.map((file) => [file.replace(/\.py$/, ""), read(file)]),
        ),
      };
    });
}

/**
 * Runs every program of every lesson.
 * @param {typeof import("../../web/engine/index.ts")} engine
 * @returns {Promise<string>} the text of figures.json
 */
export async function measureLessons({ run, formatBytes, formatCount, plural, totalNodes }) {
  /** @type {Record<string, Record<string, string | undefined>>} */
  const figures = {};
  for (const { name, programs } of readLessons()) {
    for (const [program, source] of Object.entries(programs)) {
      const report = await run(source);
      const { memory, graphs, error } = report;
      figures[`${name}.${program}`] = {
        nodes: plural(totalNodes(report), "node"),
        count: formatCount(totalNodes(report)),
        largest: plural(Math.max(...graphs.map(({ nodes }) => nodes), 0), "node"),
        traces: plural(graphs.length, "trace"),
        runs: plural(report.sessionRuns, "session run"),
        bytes: formatBytes(memory.graphBytes),
        memory: formatBytes(memory.tensorflowBytes),
        peak: formatBytes(memory.tensorPeakBytes),
        stdout: report.stdout,
        error: error ? `${error.type}: ${error.message}` : undefined,
      };
    }
  }
  return `${JSON.stringify(figures, null, 2)}\n`;
}

/**
 * The part of a program between its "shown from here" and "to here" comments, as a code block.
 * @param {string} source
 * @returns {string | undefined}
 */
function excerpt(source) {
  const [, indent, code] =
    source.match(/^( *)# shown from here\n([\s\S]*?)(?: *# to here|$(?![\s\S]))/m) ?? [];
  return code && `\`\`\`python\n${code.replace(new RegExp(`^${indent}`, "gm"), "")}\`\`\``;
}

/**
 * Fills in each `{{program.figure}}`. One that has not been measured stays as it is, so that
 * `npm run manual` can build before it measures; a test sees that none is left.
 * @param {Lesson} lesson
 * @param {string} text
 * @returns {string}
 */
export function withFigures({ name, programs }, text) {
  const figures = JSON.parse(readFileSync(join(ROOT, FIGURES), "utf8"));
  return text.replace(/\{\{(\w+)\.(\w+)\}\}/g, (whole, program, figure) => {
    const value =
      figure === "source"
        ? excerpt(programs[program] ?? "")
        : figures[`${name}.${program}`]?.[figure];
    return value ?? whole;
  });
}
