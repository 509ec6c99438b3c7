// The lessons in web/site/lessons. Each is a folder with lesson.md, goal.json, start.py, solved.py
// and any further programs that its text quotes. The text holds no figures of its own:
// `{{start.nodes}}` is filled in from a run of start.py, kept in figures.json. Nor does it
// hold code: `{{feeding.source}}` is the part of feeding.py that differs from start.py.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.js";

const FOLDER = "web/site/lessons";
export const FIGURES = `${FOLDER}/figures.json`;

/**
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} folder
 * @property {string} text Markdown, with its figures still to be filled in
 * @property {import("../../web/site/lessons/goals.ts").Goal} goal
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
        folder: join(ROOT, FOLDER, folder),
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
      const { memory, error } = report;
      const graphs = [...report.graphs, ...report.library];
      figures[`${name}.${program}`] = {
        nodes: plural(totalNodes(report), "node"),
        count: formatCount(totalNodes(report)),
        largest: plural(Math.max(...graphs.map(({ nodes }) => nodes), 0), "node"),
        traces: plural(graphs.length, "trace"),
        runs: plural(report.sessionRuns, "session run"),
        bytes: formatBytes(memory.graphBytes),
        memory: formatBytes(memory.tensorflowBytes),
        peak: formatBytes(memory.tensorPeakBytes),
        error: error ? `${error.type}: ${error.message}` : undefined,
      };
    }
  }
  return `${JSON.stringify(figures, null, 2)}\n`;
}

/**
 * What a program has in place of some lines of the lesson's start. It is whole paragraphs, so it
 * can be pasted at the margin.
 * @param {string} start
 * @param {string} program
 * @returns {{ first: number, last: number, code: string }}
 */
function replacement(start, program) {
  const paragraphsOf = (/** @type {string} */ text) => text.split(/(?<=\n\n)(?=\S)/);
  const [old, fresh] = [paragraphsOf(start), paragraphsOf(program)];
  let first = 1;
  while (old.length > 1 && old[0] === fresh[0]) {
    first += (old.shift() ?? "").split("\n").length - 1;
    fresh.shift();
  }
  while (old.length > 1 && old.at(-1) === fresh.at(-1)) {
    old.pop();
    fresh.pop();
  }
  const last = first + old.join("").trimEnd().split("\n").length - 1;
  return { first, last, code: fresh.join("").trimEnd() };
}

/**
 * A program as a snippet in Markdown, with a line on where it goes.
 * @param {Lesson["programs"]} programs
 * @param {string} name
 * @returns {string | undefined}
 */
function snippet({ start = "", ...others }, name) {
  if (!others[name]) return undefined;
  const { first, last, code } = replacement(start, others[name]);
  return `_In place of lines ${first} to ${last}:_\n\n\`\`\`python\n${code}\n\`\`\``;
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
      figure === "source" ? snippet(programs, program) : figures[`${name}.${program}`]?.[figure];
    return value ?? whole;
  });
}
