// Questions as people post them get their line, or else the rule that they are about.
import { describe, expect, test } from "vitest";
import { applyEdits, check, fix, run } from "../../dist/index.js";
import { POSTED } from "../programs/questions.js";

const LOOP = `import tensorflow as tf
x = tf.ones([])
with tf.Session() as sess:
    for step in range(40):
        sess.run(x * 2)
`;
const indented = (text, margin = "    ") => text.replace(/^(?=.)/gm, margin);
const blamed = (source, { findings }) =>
  findings.map(({ rule, locations: [{ from, to }] }) => `${rule} ${source.slice(from, to)}`);

test.each(POSTED)("%s is answered", async (_, source, id, code) => {
  const { topic, error } = await check(source);
  expect(error?.type ?? "").not.toMatch(/Syntax|Indentation/);
  expect([topic?.id, topic?.location?.code.trim()]).toEqual([id, code]);
});

test("a Saver with nothing to save is blamed, though it ends the run", async () => {
  const source =
    "hi all,\nmy memory goes up and up\nfor epoch in range(100):\n    saver = tf.train.Saver()\n    saver.save(sess, 'm')\nthanks\n";
  const { findings } = await check(source);
  expect(findings).toMatchObject([{ severity: "warning", lines: [4, 3], estimated: true }]);
});

describe("a loop is found and fixed in place, with", () => {
  test.each([
    [
      "a title and tags",
      `Why does my loop get slower?\nAsked 7 years ago\nViewed 3k times\n12\n\n${LOOP}\nThanks!\npython\ntensorflow\n`,
    ],
    [
      "Markdown's indent",
      `I'm training a model (see below), and it's slow:\n\n${indented(LOOP)}\n**Edit:** still slow.\n`,
    ],
    ["a short lead", `My code:\n${LOOP}`],
    [
      "prose that starts like code",
      `for some reason this gets slow\n${LOOP}sess.run(x) takes longer each time.\nif I wait it crashes\n`,
    ],
    ["an open bracket and a quote", `It is slow :( and the "graph grows\n${LOOP}`],
    [
      "a list and a link",
      `What I have tried so far:\n- a smaller batch\n1. gc.collect()\nhttps://example.com/a?b=1\n${LOOP}`,
    ],
    [
      "its output",
      `Here is the code.\n${LOOP}Output:\n    step 0: 0.01 sec\n    [1. 2. 3.]\n    step: 1, loss = 0.5\n`,
    ],
    [
      "two blocks of different margins",
      `First I build it:\n${indented(LOOP.slice(0, LOOP.indexOf("with")), "  ")}and then I run the thing:\n${indented(LOOP.slice(LOOP.indexOf("with")), "      ")}`,
    ],
    ["one word of thanks", `${LOOP}Thanks!\n`],
    ["its versions", `Here is what I run:\n${LOOP}tensorflow==1.14.0\nPython 3.6.9\n`],
    [
      "fences around its command and its output",
      `Run it:\n\`\`\`\n$ python a.py\n\`\`\`\n\`\`\`python\n${LOOP}\`\`\`\n\`\`\`\n0 0.002\n\`\`\`\n`,
    ],
    ["Russian", `Почему цикл работает всё медленнее?\n${LOOP}Спасибо\n`],
    ["Chinese", `为什么循环越来越慢？\n${LOOP}`],
    [
      "lines of dots",
      `....\n${LOOP.replace("    for", ". . .\n    for")}        ... more steps ...\n…\n[...]\n`,
    ],
    [
      "a sentence that starts by assigning",
      `Here is my code.\nx = tf.ones([]) is my only input here\n${LOOP}`,
    ],
    ["pseudocode", `${LOOP}        do something with it\n`],
    ["a body that is a comment", `${LOOP}if x is None:\n    # never mind\n`],
  ])("%s", async (_, source) => {
    const report = await check(source, { verify: true });
    expect([report.error, blamed(source, report)]).toEqual([null, ["op-in-loop x * 2"]]);
    expect(report.notes.join()).toMatch(/taken (for prose|to stand for code)/);
    const [{ status, edits }] = report.findings[0].fixes;
    const fixed = applyEdits(source, edits);
    expect(status).toBe("verified");
    expect(await check(fixed)).toMatchObject({ error: null, findings: [], sessionRuns: 40 });
    expect((await fix(source)).source).toBe(fixed);
  });
});

test.each(["return sess.run(x)", "if step > 50: return", "yield step", "if step > 50:\n    break"])(
  "a body with a stray %j is examined, and gets no fix",
  async (jump) => {
    const source = indented(`${LOOP}${jump}\n`);
    const report = await check(source);
    expect(blamed(source, report)).toEqual(["op-in-loop x * 2"]);
    expect(report.findings[0].fixes).toEqual([]);
    expect(report.notes.join()).toContain("a function or a loop that is not shown");
    expect((await fix(source)).source).toBe(source);
  },
);

test.each(["<--- this line takes (much) longer, doesn't it", "<== here", "← slow"])(
  "the remark %j is passed over, and outlasts the fix",
  async (remark) => {
    const source = `Why is this so slow?\n${LOOP.replace("2)", `2)  ${remark}`)}`;
    const report = await check(source, { verify: true });
    expect([report.error, blamed(source, report)]).toEqual([null, ["op-in-loop x * 2"]]);
    const fixed = applyEdits(source, report.findings[0].fixes[0].edits);
    expect(fixed).toContain(remark);
    expect(await check(fixed)).toMatchObject({ error: null, findings: [], sessionRuns: 40 });
    expect((await fix(source)).source).toBe(fixed);
  },
);

test.each([
  ["sess.run(x * 2)", "**sess.run(x * 2)**"],
  ["tf.ones([])", "tf.ones(<my shape>)"],
  ["range(40)", "<all of the steps>"],
])("%s, written as %s, is examined and gets no fix", async (code, posted) => {
  const source = `My code is below.\n${LOOP.replace(code, posted)}`;
  const report = await check(source);
  expect(blamed(source, report)).toEqual(["op-in-loop x * 2"]);
  expect(report.findings[0].fixes).toEqual([]);
});

test("a post's own operators and strings are left alone", async () => {
  const code = `n = 1\nn <<= 2\nprint(n <--1, [1 <n> 2], " <-- a", "=<b>", dict(\n**dict(a=1)))\n`;
  const { stdout } = await check(`Why does this print that?\n${code}`);
  expect(stdout).toBe("False [True]  <-- a =<b> {'a': 1}\n");
});

test.each(["{x: 1, ...}", "feed_dict={}, ...", "{..., x: 1}", "{x: 1, ....,\n}"])(
  "the dots in the arguments %j are passed over",
  async (rest) => {
    const source = LOOP.replace("x * 2", `x * 2, ${rest}`);
    const report = await check(source);
    expect([report.error, blamed(source, report)]).toEqual([null, ["op-in-loop x * 2"]]);
    expect(report.notes).toEqual(["Line 5 was read without the dots."]);
  },
);

test.each([
  "improt tensorflow as tf\n",
  "fro i in range(3):\n    pass\n",
  "While x:\n    pass\n",
  "Class Foo:\n    pass\n",
  "x = 1 2 3\n",
  "x = a b c d\n",
  "print(a b c d)\n",
  "x = 1 // this is a comment\n",
  "for i in range(3):\n# the body\nprint(i)\n",
  "Here is my code:\nx = (1\n",
])("the slip in %j is still a syntax error", async (source) => {
  expect((await check(source)).error.type).toMatch(/SyntaxError|IndentationError/);
});

test("run takes no liberties", async () => {
  for (const source of [`Why is this slow?\n${LOOP}`, "return 1\n", "if 1:\n    # nothing\n"])
    expect((await run(source)).error.type).toMatch(/SyntaxError|IndentationError/);
});

test.each([
  ["plain Python", "values = [1, 2]\nprint(sum(values))\n"],
  ["a loop that was run", `${LOOP.replace("x * 2", "x")}tf.reset_default_graph()\n`],
  ["a fault that was found", `Why is add_n so slow here?\n${LOOP}`],
  ["a long module", `${"# a line\n".repeat(50)}def f(v):\n    return tf.assign(v, 1)\n`],
])("%s has no topic", async (_, source) => {
  expect(await check(source)).not.toHaveProperty("topic");
});
