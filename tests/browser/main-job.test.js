// The playground's main job: watch a loop grow, stop it, fix it, and see why a program failed.
import { expect, test } from "vitest";
import { usePlayground } from "./harness.js";

const open = usePlayground();

const MILLION = `import tensorflow as tf

a = tf.ones([1000])
b = tf.ones([1000])

for i in range(int(1e6)):
    a = a * b

with tf.Session() as sess:
    print(sess.run(a)[:3])
`;

/** Notes the two live figures on every frame that the page draws. */
function watchFigures(element) {
  const seen = { nodes: new Set(), memory: new Set() };
  const look = () => {
    for (const [name, values] of Object.entries(seen)) {
      values.add(element.shadowRoot.querySelector(`[data-figure=${name}]`).textContent);
    }
    requestAnimationFrame(look);
  };
  look();
  return seen;
}

test("a million-turn loop is watched, blamed, fixed with one click, and shown to be the same", async () => {
  const playground = await open();
  const { page } = playground;
  const seen = await page.locator("graphloop-workbench").evaluateHandle(watchFigures);

  const before = await playground.reportAfter(() => playground.paste(MILLION));
  expect(before).toMatchObject({ backend: "wasm", error: null, stdout: "[1. 1. 1.]\n" });
  expect(before.graphs[0].nodes).toBe(1_000_006);

  // Only a page that went on drawing during the run can have shown counts on the way up.
  const { nodes, memory } = await seen.evaluate((s) => ({
    nodes: [...s.nodes],
    memory: [...s.memory],
  }));
  const counts = nodes.map((text) => Number(text.replaceAll(",", "")));
  expect(counts.filter((count) => count > 0 && count < 1e6).length).toBeGreaterThanOrEqual(2);
  expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  expect(memory.length).toBeGreaterThanOrEqual(4);

  expect(await page.locator(".cm-line.guilty").allTextContents()).toEqual(["    a = a * b"]);
  expect(await page.locator(".cost .nodes").allTextContents()).toContain("1M");

  // The fixes that run the session for each turn are compared on a shorter loop.
  expect(await page.locator(".fix dd:last-child").allInnerTexts()).toEqual(
    [/→ [\d.]+ m?s$/, /→ ≤.+, scaled$/, /→ ≤.+, scaled$/].map((time) =>
      expect.stringMatching(time),
    ),
  );

  const after = await playground.reportAfter(() => playground.button(/^Fix:/).first().click());
  expect(await playground.source).toContain("tf.while_loop");
  expect(after.stdout).toBe(before.stdout);
  expect(after.graphs[0].nodes).toBeLessThanOrEqual(35);
  expect(after.findings).toEqual([]);
  expect(await page.locator(".cm-line.guilty").count()).toBe(0);

  const comparison = page.getByRole("region", { name: "Before and after" });
  const row = (name) => comparison.getByRole("row", { name }).getByRole("cell").allInnerTexts();
  expect(await row(/^Nodes/)).toEqual(["1,000,006", String(after.graphs[0].nodes)]);
  expect((await row(/^Output/)).map((text) => text.trim())).toEqual(["[1. 1. 1.]", "[1. 1. 1.]"]);
  expect(await comparison.innerText()).toContain("the result is the same");

  await playground.button("Undo").click();
  expect(await playground.source).toBe(MILLION);
});

test("Stop ends a loop that would not end, and its growth is still diagnosed", async () => {
  const playground = await open();
  await playground.paste(`import tensorflow as tf
import math
a = tf.ones([10])
while True:
    a = a * a
    pause = sum(math.sqrt(k) for k in range(200))
`);
  await playground.button("Run").click();
  await playground.page.locator("[data-figure=nodes]", { hasText: "," }).waitFor();
  const report = await playground.reportAfter(() => playground.button("Stop").click());
  expect(report.ending).toBe("stopped");
  expect(report.findings[0].lines[0]).toBe(5);
  expect((await playground.run("print(6 * 7)")).stdout).toBe("42\n");
});

test("inside one huge op, Stop is acknowledged at once, and then the worker is replaced", async () => {
  const playground = await open();
  await playground.paste(`import time
import numpy as np
a = np.ones((6000, 6000), "float32")
print("ready")
started = time.time()
while time.time() < started + 0.05: pass  # The output reaches the page meanwhile.
a @ a @ a @ a
`);
  await playground.page.locator("[data-stream=stdout]").waitFor();
  await playground.page.waitForTimeout(1000);
  const said = await playground.button("Stop").evaluate(async (button) => {
    button.click();
    await new Promise(requestAnimationFrame);
    return button.getRootNode().querySelector(".status").textContent;
  });
  expect(said).toBe("Stopping…");
  await playground.idle();
  expect(await playground.status.innerText()).toContain("one long operation");
  expect((await playground.run("print(6 * 7)")).stdout).toBe("42\n");
});

test.each([
  ["SyntaxError", "x = 1\ny = (2 +* 3)\n", 2],
  ["AttributeError", "import tensorflow as tf\n\n[].apend(tf.ones([]))\n", 3],
  ["ValueError", "import tensorflow as tf\ntf.ones([2]) + tf.ones([3])\n", 2],
])("a %s is shown with its line, and the text is kept", async (type, source, line) => {
  const playground = await open();
  await playground.run(source);
  const shown = await playground.page.locator("section.error").innerText();
  expect(shown).toContain(`File "program.py", line ${line}`);
  expect(shown).toContain(`${type}:`);
  expect(await playground.page.locator(".cm-line.failed").innerText()).toBe(
    source.split("\n")[line - 1],
  );

  await playground.page.reload();
  await playground.idle();
  expect(await playground.source).toBe(source);
});
