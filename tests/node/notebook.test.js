// Notebooks are read as one program, and a fix changes nothing in them but the cells that it edits.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Notebook } from "../../web/engine/notebook.ts";
import { CHAIN, graphloop, scratchFolder } from "./helpers.js";

const code = (source, outputs = []) => ({ cell_type: "code", outputs, source });
const written = (cells, indent = 1) => JSON.stringify({ cells, nbformat: 4 }, null, indent);
const edited = (text, from, to) => {
  const notebook = new Notebook(text);
  return notebook.withSource(notebook.source.replace(from, to));
};

/** What Python writes, and JavaScript could not read, or would write back otherwise. */
const FROM_PYTHON = String.raw`{"b": [NaN, Infinity, -Infinity, 1.0, 1e-05, 12345678901234567890], "1": "\u00e9 NaN \" \\", "source": ["x = 1"]}`;
const withOutput = (text) => text.replace('"OUTPUT"', FROM_PYTHON);

test("a notebook is checked by cell, and fixed in place", () => {
  const lines = CHAIN.split(/(?<=\n)/);
  const cells = [
    { cell_type: "markdown", source: "# Decay" },
    code(["%matplotlib inline\n", ...lines.slice(0, 3)], ["OUTPUT"]),
    code("%%bash\nls -l"),
    code(lines.slice(3)),
  ];
  const cwd = scratchFolder({ "a.ipynb": withOutput(written(cells)) });
  expect(graphloop(["check", "a.ipynb"], { cwd }).stdout).toContain("a.ipynb:cell 3:2: warning");
  expect(graphloop(["run", "a.ipynb"], { cwd }).stderr).toMatch(
    /cell:line .*\n +3:2 +594 .* level \* decay/,
  );
  expect(graphloop(["fix", "--write", "a.ipynb"], { cwd }).stderr).toContain(
    "fixed a.ipynb:cell 3:2: ",
  );
  const text = readFileSync(join(cwd, "a.ipynb"), "utf8");
  const last = JSON.parse(text.replace(FROM_PYTHON, "0")).cells[3];
  expect(last.source.join("")).toContain("while_loop");
  expect(text).toBe(withOutput(written(cells.with(3, last))));
});

test.each([
  ["as Jupyter writes it", (cells) => `${written(cells)}\n`],
  ["on one line", (cells) => written(cells, 0)],
  ["with tabs and CRLF", (cells) => written(cells, "\t").replaceAll("\n", "\r\n")],
])("an edit leaves the rest of a notebook %s", (_, saved) => {
  const notebook = (...sources) => withOutput(saved(sources.map((one) => code(one, ["OUTPUT"]))));
  expect(edited(notebook([], ["x = 1\n", "NaN"], "x = 1"), /x = 1/g, () => "x = 2\ny = '$&'")).toBe(
    notebook([], ["x = 2\n", "y = '$&'\n", "NaN"], "x = 2\ny = '$&'"),
  );
});

test("a cell's own lines are not taken for the marks between cells", () => {
  const cells = (last) => [code("# %% cell 1\na = 1\n#%skipped b\n# %% cell 2"), code(last)];
  expect(edited(written(cells("x = 1")), "x = 1", "x = 2")).toBe(written(cells("x = 2")));
});

test("an output of many megabytes is no obstacle", () => {
  const output = '<a href="x">\n'.repeat(2 ** 20);
  const text = (source) => written([code(source, [output, Array(2 ** 18).fill("a")])]);
  expect(edited(text("x = 1"), "x = 1", "x = 2") === text("x = 2")).toBe(true);
});

test.each([
  ["{", "it is not a notebook"],
  ['{"worksheets": []}', "bring it to format 4"],
])("%j is refused with its cause", (text, cause) => {
  expect(() => new Notebook(text)).toThrow(cause);
});
