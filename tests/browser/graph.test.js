// The graph view, the timeline and the downloads.
import { expect, test } from "vitest";
import { CHAIN } from "../node/helpers.js";
import { usePlayground } from "./harness.js";

const open = usePlayground();

const MODEL = `import tensorflow as tf
x = tf.placeholder(tf.float32, [None, 2], name="x")
with tf.name_scope("layer"):
    y = tf.nn.relu(x * 2, name="y")
unused = tf.square(x, name="unused")
count = tf.while_loop(lambda i: i < 3, lambda i: i + 1, [0])
tf.Session().run([y, count], {x: [[1, 2]]})
`;

const box = (page, name) => page.locator("graphloop-graph").getByRole("button", { name });
const labelsOf = (boxes) =>
  boxes.evaluateAll((all) => all.map((one) => one.getAttribute("aria-label")));

test("a chain is one box, which opens to its first and last turns", async () => {
  const { page } = await open({ draft: CHAIN });
  await box(page, "× 594, loop on line 4, 594 nodes").click();
  await box(page, "mul_593, Mul").waitFor();
  expect((await labelsOf(page.locator(".box"))).slice(-5)).toEqual([
    "turn 1, 1 node",
    "mul, Mul",
    "592 more turns, 592 nodes",
    "turn 594, 1 node",
    "mul_593, Mul",
  ]);
});

test("scopes and in-graph loops open by keyboard, and pruned nodes are dimmed", async () => {
  const { page } = await open({ draft: MODEL });
  await box(page, /^while, /).press("Enter");
  await box(page, "LoopCond, LoopCond").waitFor();
  expect(await labelsOf(page.locator(".box.pruned"))).toEqual(["unused, Square"]);
});

test("the bodies of a traced loop open too", async () => {
  const { page } = await open({
    draft:
      "@tf.function\ndef f(x):\n    for i in tf.range(9):\n        x = tf.sin(x)\n    return x\nf(tf.ones([2]))",
  });
  await page.getByLabel("Find a node").fill("sin");
  await page.keyboard.press("Enter");
  await box(page, /, Sin$/).waitFor();
  expect(await labelsOf(page.locator(".box.graph"))).toContainEqual(
    expect.stringMatching(/^body, /),
  );
});

test("search opens the way to a node, and shows its details", async () => {
  const { page } = await open({ draft: MODEL });
  await page.getByLabel("Find a node").fill("relu");
  await page.keyboard.press("Enter");
  await box(page, "y, Relu").waitFor();
  const details = await page.locator("graphloop-graph dd").allInnerTexts();
  expect(details.slice(0, 4)).toEqual([
    "layer/y",
    "float32[?,2]",
    "layer/mul:0",
    "4 of program.py",
  ]);
});

test("search finds the fold that holds a node of a turn that is left out", async () => {
  const { page } = await open({ draft: CHAIN });
  await page.getByLabel("Find a node").fill("mul_300");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => labelsOf(page.locator(".box.selected")))
    .toEqual(["592 more turns, 592 nodes"]);
  expect(await page.locator("graphloop-graph output").innerText()).toBe("1 of 1, folded");
});

test("a line lights its nodes, and a node its line", async () => {
  const { page } = await open({ draft: MODEL });
  await page.locator(".cm-line", { hasText: "unused" }).hover();
  await expect.poll(() => labelsOf(page.locator(".box.lit"))).toEqual(["unused, Square"]);
  await box(page, /^layer, /).hover();
  expect(await page.locator(".cm-line.lit").allInnerTexts()).toEqual([MODEL.split("\n")[3]]);
});

test("the view pans and zooms", async () => {
  const { page } = await open({ draft: MODEL });
  const x = box(page, "x, Placeholder");
  await x.hover();
  const start = await x.boundingBox();
  await page.mouse.down();
  await page.mouse.move(start.x + start.width / 2 + 30, start.y + start.height / 2, { steps: 3 });
  await page.mouse.up();
  expect((await x.boundingBox()).x - start.x).toBeCloseTo(30, 0);
  await page.getByRole("button", { name: "Zoom in" }).click();
  expect((await x.boundingBox()).width / start.width).toBeCloseTo(1.25, 1);
  await page.getByRole("button", { name: "Full screen" }).click();
  await page.locator("graphloop-graphs:fullscreen").waitFor();
});

test("dragging back through the turns shows the graph as it was", async () => {
  const { page } = await open({ draft: CHAIN });
  const slider = page.getByRole("slider");
  await slider.fill("1");
  expect(await slider.getAttribute("aria-valuetext")).toBe("After turn 1: 7 nodes");
  expect(await page.locator("[data-figure=nodes]").innerText()).toBe("7");
  await slider.fill("0");
  await expect
    .poll(() => labelsOf(page.locator(".box.unmade")))
    .toEqual([expect.stringMatching(/^× 594/)]);
});

test("the source, the GraphDef and the picture can be downloaded", async () => {
  const playground = await open({ draft: MODEL });
  const { page } = playground;
  const report = await playground.reportAfter(() => playground.button("Run").click());
  expect(String(await playground.downloaded("Download"))).toBe(MODEL);
  expect(await playground.downloaded("Download GraphDef")).toHaveLength(report.graphs[0].bytes);
  const texts = await page.evaluate(
    (svg) =>
      Array.from(
        new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text"),
        (t) => t.textContent,
      ),
    String(await playground.downloaded("Download SVG")),
  );
  expect(texts).toEqual(expect.arrayContaining(["x", "Placeholder", "layer"]));
});

test("the timeline shows each tensor of a run", async () => {
  const { page } = await open({
    draft: "x = tf.fill([256], 2.0)\ntf.Session().run(tf.add_n([x * 2, x * 3]))",
  });
  await page.getByText("Tensors alive").click();
  await page.locator(".timeline rect").first().waitFor();
  expect(await page.locator(".timeline title").allTextContents()).toEqual(
    ["Fill", "mul", "mul_1", "AddN"].map((name) => `${name}: 1.0 KB`),
  );
});
