// Ordinary files give the same result as clean ones, and ambiguous ones get a cause and a repair.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { applyEdits, check, fix, run } from "../../dist/index.js";
import { graphloop, scratchFolder } from "./helpers.js";

const CLEAN = `import tensorflow as tf
def décroître(水位):  # é😀
    for step in range(40):
        水位 = 水位 * 0.5  # уровень
    return 水位
print("😀", tf.Session().run(décroître(tf.ones([]))))
`;

const eachLine = (start) => (text) => text.replace(/^(?=.)/gm, start);
const prompted = (first, further) => (text) =>
  text.replace(/^(?=.)( ?)/gm, (_, indent) => (indent ? `${further} ` : first));
const utf16 = (text) => Buffer.from(text, "utf16le");

const FORMS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "CR alone": (text) => text.replaceAll("\n", "\r"),
  "a byte-order mark": (text) => `\uFEFF${text}`,
  tabs: (text) => text.replaceAll("    ", "\t"),
  "two spaces": (text) => text.replaceAll("    ", "  "),
  "an indent on every line": eachLine("    "),
  "a tab on every line": eachLine("\t"),
  ">>> prompts": prompted(">>> ", "... "),
  "In [1]: prompts": prompted("In [1]: ", "   ...: "),
  "the interpreter's greeting": (text) =>
    `$ python\nPython 3.6.9 (default)\n[GCC 8.4.0] on linux\n${prompted(">>> ", "... ")(text)}`,
  "the first prompt left out": (text) => prompted(">>> ", "... ")(text).slice(4),
  "% and ! lines": (text) => `%matplotlib inline\n!ls\nx = !ls\npip install x\ntf.add?\n${text}`,
  "a Markdown fence": (text) => `It's slow:\n\`\`\`python\n${text}\`\`\`\nWhy?\n`,
  "non-breaking spaces": (text) => text.replace(/^ +/gm, (run) => "\u00A0".repeat(run.length)),
  "no final newline": (text) => text.trimEnd(),
  "all at once": (text) => `\uFEFF\`\`\`\n${eachLine("  ")(text)}\`\`\``.replaceAll("\n", "\r\n"),
};

describe("a program with", () => {
  let clean;
  let fixed;
  beforeAll(async () => {
    clean = await check(CLEAN);
    fixed = applyEdits(CLEAN, clean.findings[0].fixes[0].edits);
  });

  test.each(Object.entries(FORMS))("%s is read, marked and fixed alike", async (_, saved) => {
    const source = saved(CLEAN);
    const { stdout, graphs, findings } = await check(source);
    expect([stdout, graphs[0].ops]).toEqual([clean.stdout, clean.graphs[0].ops]);
    const [{ from, to }] = findings[0].locations;
    expect(source.slice(from, to)).toBe("水位 * 0.5");
    // New lines are indented with real spaces, which is all that Python takes.
    const spaced = (text) => text.replaceAll("\u00A0", " ");
    expect(spaced(applyEdits(source, findings[0].fixes[0].edits))).toBe(spaced(saved(fixed)));
  });

  test("all of it keeps its wrapping through a verified fix", async () => {
    const saved = FORMS["all at once"];
    expect((await fix(saved(CLEAN))).source).toBe(saved(fixed));
  });
});

test.each([
  ["UTF-16", (text) => utf16(`\uFEFF${FORMS.CRLF(text)}`)],
  ["Latin-1", (text) => Buffer.from(`# coding: latin-1\n${FORMS.tabs(text)}`, "latin1")],
])("fix --write keeps %s, in a script and in a module that is imported", (_, saved) => {
  const program = CLEAN.replaceAll("水位", "eau").replace(/😀|уровень/g, "à");
  const files = { "a.py": program, "b.py": saved(program), "c.py": saved(program) };
  const cwd = scratchFolder({ ...files, "main.py": "import c\n" });
  graphloop(["fix", "--write", "a.py", "b.py", "main.py"], { cwd });
  const [plain, script, module] = Object.keys(files).map((name) => readFileSync(join(cwd, name)));
  expect(String(plain)).toContain("while_loop");
  expect([script, module]).toEqual(Array(2).fill(saved(String(plain))));
});

describe("ambiguous text", () => {
  const flat = (text) => text.replace(/^ +/gm, "");
  const lost = (meant) => ["indentation seems to have been lost", flat(meant), meant];

  const marked = (mark, end = "\n") => {
    const lines = ["x = 1", "for i in 'ab':", "    x += 1", "", "print(x)"];
    const given = lines.map((line, i) => `${mark(i + 8)}${line}`.trimEnd() + end).join("");
    return ["copied with its number", given, lines.join(end) + end];
  };

  test.each([
    marked(() => "> "),
    marked((n) => `${n} `),
    marked((n) => `${n}.  `, "\r\n"),
    marked((n) => `${n}`.padEnd(4)),
    marked((n) => `${n} | `.padStart(5)),
    marked((n) => `${n}\t`.padStart(7)),
    ["made curly", "print(“it’s”, ‘b’, '“c”')  # “d”\n", `print("it’s", 'b', '“c”')  # “d”\n`],
    ["made curly", "def f():\r\n  “””Say “hi”.”””\r\n", 'def f():\r\n  """Say “hi”."""\r\n'],
    ["made curly", 'x = "a”\ny = ‘don’t’\n', `x = "a"\ny = 'don’t'\n`],
    ["typographic", "print（3 – 1 × 2）\n", "print(3 - 1 * 2)\n"],
    ["starts with #", "// it's a note\nx = 7 // 2\n", "# it's a note\nx = 7 // 2\n"],
    ["starts with #", "n = 2\nx = 7 // n // half of it\n", "n = 2\nx = 7 // n # half of it\n"],
    ["HTML", "if 1 &lt; 2: x = &quot;a&quot; + '&lt;'\n", `if 1 < 2: x = "a" + '&lt;'\n`],
    ["are mixed", "if 1:\n\tx = 1\n    y = 2\n", "if 1:\n    x = 1\n    y = 2\n"],
    ["are mixed", "if 1:\n\tx = 1\n        y = 2\n", "if 1:\n        x = 1\n        y = 2\n"],
    ["first line", "x = 1\n    if x:\n        x = 2\n", "x = 1\nif x:\n    x = 2\n"],
    lost("x = 1\nfor i in range(3):\n    y = i + 1\n    x = x * y\nprint(x)\n"),
    lost("def f(n):\n    for i in range(n):\n        n += i\n    return n\nprint(f(3))\n"),
    lost("for i in range(3):\n    if i:\n        print(1)\n    else:\n        print(i)\nx = 0\n"),
    lost("with open('a', 'w') as f:\n    x = 1\n    f.write('')\n\ny = 2\n"),
    lost("class A:\n    def f(self):\n        pass\n    def g(self):\n        return 1\nA().g()\n"),
    lost("try:\n    x = 1\n    y = 2\nexcept OSError:\n    pass\nprint(x)\n"),
    [
      "been lost",
      "def f():\n  if 1:\n  x = 1\n  return x\n",
      "def f():\n  if 1:\n      x = 1\n  return x\n",
    ],
    ["made curly", ">>> if 1:\n... “a” // no\n", '>>> if 1:\n...     "a" # no\n'],
  ])("%s: %j", async (cause, given, meant) => {
    const { error } = await run(given);
    expect(error.message).toContain(cause);
    expect(applyEdits(given, error.repair.edits)).toBe(meant);
    expect((await run(meant)).error).toBeNull();
  });

  test("a terminal's colour codes are named", async () => {
    expect((await run("\x1b[32mx = 1")).error.message).toContain("non-printable character U+001B");
  });

  test.each(["x = (1", "x = = 7 // 2", "1 +\n// a note", "if x:", "1 + 1\n2 +"])(
    "%j gets no repair that would not help",
    async (source) => expect((await run(source)).error).not.toHaveProperty("repair"),
  );
});
