// What people paste that is no whole program, and what a stranger's program cannot do to the page.
import { expect, test } from "vitest";
import { usePlayground } from "./harness.js";

const open = usePlayground();

test("a function that nothing calls is traced with calls that can be edited, and are kept", async () => {
  const playground = await open({
    draft:
      "@tf.function\ndef power(x, n):\n    y = x\n    for _ in range(n):\n        y = y * x\n    return y\n",
  });
  const { page } = playground;
  const calls = page.getByLabel("Nothing calls this function");
  const guess = await calls.inputValue();
  expect(guess).toMatch(/^power\(/);
  expect(await page.locator(".fix .badge").first().innerText()).toBe("Verified");

  const report = await playground.reportAfter(() => calls.fill("power(tf.ones([2]), 300)"));
  expect(report.graphs[0].ops.Mul).toBe(300);
  await page.reload();
  await playground.idle();
  expect(await calls.inputValue()).toBe("power(tf.ones([2]), 300)");

  await playground.reportAfter(() => calls.fill("power(oops)"));
  expect(await page.locator("section.error").innerText()).toContain("'oops'");
  await playground.reportAfter(() => playground.button("Guess again").click());
  expect(await calls.inputValue()).toBe(guess);

  await playground.reportAfter(() => calls.fill("power(tf.ones([2]), 3)"));
  expect((await playground.run("print('another')")).error).toBe(null);
  expect(await calls.count()).toBe(0);
});

test("written calls outlast an edit, whatever script the function's name is in", async () => {
  const source = "@tf.function\ndef 倍(x):\n    return x * 2\n";
  const playground = await open({ draft: source });
  const calls = playground.page.getByLabel("Nothing calls this function");
  await playground.reportAfter(() => calls.fill("倍(1.0)"));
  expect((await playground.run(source.replace("2", "3"))).example).toBe("倍(1.0)");
});

test("a pasted traceback is answered with the rule that explains it", async () => {
  const { page } = await open({
    draft: `Traceback (most recent call last):
  File "train.py", line 31, in <module>
    saver.save(sess, "model")
ValueError: GraphDef cannot be larger than 2GB.
`,
  });
  expect(await page.locator(".finding h2").first().innerText()).toMatch(
    /op-in-loop|large-constant/,
  );
  expect(await page.locator(".finding .advice").first().innerText()).not.toBe("");
  expect(await page.locator("section.error, .meters").count()).toBe(0);
});

test("a script that cannot run here is sketched, and says what that rests on", async () => {
  const { page } = await open({
    draft: "import gym\nsess = tf.Session()\nfor s in gym.states():\n    sess.run(tf.add(s, 1))\n",
  });
  await page.locator(".sketch summary").click();
  expect(await page.locator(".sketch").innerText()).toContain("gym");
  expect(await page.locator(".finding h2").innerText()).toMatch(/op-in-loop estimated/);
  expect(await page.locator(".meters").count()).toBe(0);
  const cards = await page
    .locator(".results > .card")
    .evaluateAll((all) => all.map((one) => one.className.trim()));
  expect(cards.filter((name) => /answer|finding|error/.test(name))).toEqual([
    "card answer grows",
    expect.stringContaining("finding"),
    "card error ours",
  ]);
});

test("every run ends in one verdict at the top, which tells whose the trouble is", async () => {
  const playground = await open();
  const tf = "import tensorflow as tf\n";
  for (const [source, verdict, isTheirs] of [
    [
      `${tf}t = tf.ones([])\nfor _ in range(900): t += 1\ntf.Session().run(t)`,
      /^The graph grows at line 3/,
    ],
    [`${tf}tf.Session().run(tf.ones([]))`, /^No growth in what was examined/],
    ["print(1)", /^Cannot tell\. The program never imported TensorFlow\. Give it/],
    ["x = (", /^Cannot tell\. This is not Python/, true],
    [`${tf}1 / 0`, /^Cannot tell\. The program raised ZeroDivisionError/, true],
    [`${tf}open("a.csv")`, /^Cannot tell\. The program needs a module, file/],
    ["for fold in range(9):\n    build().fit(x, y)", /^Cannot tell\..*is not in this text/],
    ["x = 1 << 2**21", /^Cannot tell\. The run met one of graphloop's limits.*Lift/],
  ]) {
    await playground.run(source);
    expect(await playground.page.locator(".results > :first-child").innerText()).toMatch(verdict);
    expect(await playground.page.locator("section.error:not(.ours)").count(), source).toBe(
      isTheirs ? 1 : 0,
    );
  }
});

test("no growth comes with how much was run, sketched and not reached", async () => {
  const playground = await open();
  const { page } = playground;
  const verdictOn = async (source) => {
    await playground.run(`import sys, tensorflow as tf\nx = tf.ones([])\n${source}`);
    return page.locator(".answer").innerText();
  };
  const rest = `sess = tf.Session()
if sys.argv[1:]:
    sess.run(x + 1)
try:
    sess.run(x)
except ValueError:
    sess.run(x + 2)
`;
  expect(await verdictOn(rest)).toBe(
    "No growth in what was examined. This run made 1 node. If it leaks memory, the leak lies elsewhere. Of 5 lines of TensorFlow: 3 run, 1 sketched, 1 not reached. Not examined: line 9, in an except clause.",
  );
  await page.locator(".answer").getByRole("button", { name: "line 9" }).click();
  await page.keyboard.insertText("#");
  expect(await playground.source).toContain("\n#    sess.run(x + 2)");
  expect(await verdictOn("import gym\ntf.Session().run(x)\n")).toMatch(
    /^No growth in what was examined\. The program cannot run here.*: 1 run, 1 sketched\.$/,
  );
  const unseen = "sess = tf.Session()\nsess.run(x)\nif sys.argv[1:]:\n    while 1: sess.run(-x)\n";
  expect(await verdictOn(unseen)).toBe(
    "The graph grows at line 6. This is from a sketch, since the run did not show it.",
  );
});

test("ambiguous input is offered its likely repair", async () => {
  const playground = await open();
  for (const source of [
    "print(“é7”[1])\n",
    "// the answer\nprint(7)\n",
    "for i in [7]:\nprint(i)\n",
  ]) {
    expect((await playground.run(source)).error.type).toMatch(/SyntaxError|IndentationError/);
    const repair = playground.page.locator(".repair button");
    expect(await playground.reportAfter(() => repair.click())).toMatchObject({
      error: null,
      stdout: "7\n",
    });
  }
});

test.each([
  ["throws", () => void setTimeout(() => undefined.crash)],
  ["vanishes", () => void setTimeout(close)],
])("when the worker %s, the text is kept and the next run has a new one", async (_, die) => {
  const playground = await open();
  const { page } = playground;
  await playground.paste("while True: pass");
  await page.locator('[data-phase="running"]').waitFor();
  await page.workers()[0].evaluate(die);
  await playground.button("Run again").waitFor();
  expect(await playground.source).toBe("while True: pass");
  expect((await playground.run("print(6 * 7)")).stdout).toBe("42\n");

  const [idle] = page.workers().slice(-1);
  await Promise.all([idle.waitForEvent("close"), idle.evaluate(die)]);
  expect((await playground.run("print(6 * 9)")).stdout).toBe("54\n");
});

test("a program's text stays text, in the page and in SVG", async () => {
  const markup = "</text><img src=x onerror=alert(1)>";
  const playground = await open();
  const { page } = playground;
  const source = `import tensorflow as tf
tf.ones([2]) + 1
print("${markup}")
raise ValueError("${markup}")`;
  await playground.pick({ "a.py": source, "<img src=x>.csv": "1" });
  expect(await page.locator("[data-stream=stdout]").innerText()).toContain(markup);
  expect(await page.locator("section.error").innerText()).toContain(`ValueError: ${markup}`);
  expect(await page.locator(".file-bar").innerText()).toContain("<img src=x>.csv");

  // TensorFlow allows no markup in a node's name, so the picture is given some directly.
  await page.locator(".box").first().waitFor();
  await page.locator("graphloop-graph").evaluate((view, label) => {
    view.picture = {
      ...view.picture,
      children: view.picture.children.map((box) => ({ ...box, label })),
    };
  }, "</text><img/>&");
  await page.locator(".box", { hasText: "</text><img/>&" }).first().waitFor();
  const svg = String(await playground.downloaded("Download SVG"));
  expect(svg).toContain("&lt;/text&gt;&lt;img/&gt;&amp;");
  expect(svg).not.toContain("<img");
  expect(await page.locator("main img").count()).toBe(0);
});
