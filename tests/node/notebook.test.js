// Notebooks are read as one program, and a fix changes nothing in them but the cells that it edits.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../../dist/index.js";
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

test("each notebook that IPython accepts runs, and gets its finding", () => {
  const folder = "tests/notebooks";
  const { files } = JSON.parse(graphloop(["check", folder, "--json"]).stdout);
  expect(files).toHaveLength(readdirSync(folder).length);
  for (const { file, basis, error, findings } of files) {
    expect([basis, error, findings.length], file).toEqual(["run", null, 1]);
    expect(findings[0].locations[0], file).toMatchObject({ cellLine: 3, code: "    x = x * 1.01" });
  }
});

test.each([
  ["a, b = !cmd it's\nprint(1)", "1\n"],
  ["y = %time abs(-2)\nprint(y)", "2\n"],
  ["a, b=%time divmod(7,\n  2)\nprint(a, b)", "3 1\n"],
  ["%%writefile a.py\nprint('written')\n'''", ""],
  ["#@title Set-up\n%%bash\nls -l", ""],
  ["\n%%time\nprint(1)", "1\n"],
  ["if 1:\n    !echo ( \\\n  b \\\n c\n    n=%env A\nprint(1)", "1\n"],
  ["% matplotlib inline\nx = [1]\nx[0]?\nprint(x)  # why?", "[1]\n"],
  ["ls -l", ""],
  ["pip list", ""],
  ["time print(1)", "1\n"],
  ["ls = print(1)", "1\n"],
  ["x = (7\n% 4\n!= 3)\nprint(x)", "False\n"],
  ["print('''why?\n>>> a\n!b\nc=!d''')", "why?\n>>> a\n!b\nc=!d\n"],
  [">>> for i in 'ab':\n...     print(i)\n...", "a\nb\n"],
  ["\u00A0>>>print(1)", "1\n"],
  ["In [1]: if 1:\n   ...:     print(1)", "1\n"],
  ["x = 1\ny = 2\n  >>> print(x + y)", "3\n"],
  ["```python\nprint(1)\n```", "1\n"],
  ["\n  # note\n  if 1:\r\n      print(1)\r\n", "1\n"],
])("the cell %j is read alone, and keeps its text through an edit", async (cell, printed) => {
  const text = written(["for k in 'ab':\n    pass", cell, "print('end')"].map((one) => code(one)));
  expect(await run(new Notebook(text).source)).toMatchObject({
    error: null,
    stdout: `${printed}end\n`,
  });
  const [, { source }] = JSON.parse(edited(text, "# %% cell 3", "new\n$&")).cells;
  expect(source.slice(0, cell.length)).toBe(cell);
  expect(source.slice(cell.length)).toMatch(/^\n.*new$/);
});

test.each([
  ["  x = 1\n  a,b=!ls", "  if 1:\n      x = 1\n      a,b=!ls"],
  [">>> x = 1\n>>> display(x)", ">>> if 1:\n...     x = 1\n...     display(x)"],
])("an edit of %j is written as the cell is", (before, after) => {
  const nested = (_, first, second) => `if 1:\n    ${first}    ${second}`;
  expect(edited(written([code(before)]), /(x = 1\n)(.*\n)/, nested)).toBe(written([code(after)]));
});

test("a cell that does not parse hides no other from check", () => {
  const cells = ["x = 1\ny = = 2", "'''", CHAIN, "'''", "for i in x:", "f(", "print('end')"];
  const cwd = scratchFolder({ "a.ipynb": written(cells.map((one) => code(one))) });
  const { status, stdout } = graphloop(["check", "a.ipynb", "--json"], { cwd });
  const report = JSON.parse(stdout);
  expect([status, report.stdout]).toEqual([2, "0.5519545\nend\n"]);
  expect(report.error).toMatchObject({ type: "SyntaxError", frames: [{ cell: 1, cellLine: 2 }] });
  expect(report.findings[0].locations[0]).toMatchObject({ cell: 3, cellLine: 5 });
  const skipped = report.notes.map((note) => note.match(/^cell (\d) was not checked/)[1]);
  expect(skipped.join()).toBe("1,2,4,5,6");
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
