// What a run shows: its fixes, gutter, charts and selectors.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CHAIN } from "../node/helpers.js";
import { usePlayground } from "./harness.js";

const open = usePlayground();

test("fixes stand side by side, each with its figures, verdict and diff, before any is applied", async () => {
  const playground = await open({ draft: CHAIN, viewport: { width: 1360, height: 860 } });
  const { page } = playground;
  const cards = await page.locator(".fix").all();
  expect(cards).toHaveLength(3);
  const tops = await Promise.all(cards.map(async (card) => (await card.boundingBox()).y));
  expect(new Set(tops).size).toBe(1);

  const added = [];
  for (const card of cards) {
    expect(await card.locator("dt").allInnerTexts()).toEqual([
      "Nodes",
      "GraphDef",
      "Memory",
      "Time",
    ]);
    expect(await card.locator("dd").allInnerTexts()).toEqual([
      expect.stringMatching(/^600 → \d\d?$/),
      expect.stringMatching(/^\d\d KB → [\d.]+ K?B$/),
      expect.stringMatching(/^6.2 MB → \d+ KB$/),
      expect.stringMatching(/s → .*s$/),
    ]);
    expect(await card.locator(".badge").innerText()).toBe("Verified");
    await card.locator("label").click();
    added.push((await page.locator(".diff:visible ins").allInnerTexts()).join("\n"));
  }
  expect(added).toEqual(
    [/while_loop/, /Variable/, /feed_dict/].map((code) => expect.stringMatching(code)),
  );

  await playground.reportAfter(() => cards[1].getByRole("button").click());
  expect(await playground.source).toContain("tf.Variable");
  await page.locator(".cm-content").press("ControlOrMeta+z");
  expect(await playground.source).toBe(CHAIN);
});

test("the editor colours Python, and its gutter weighs each line's nodes and bytes", async () => {
  const { page } = await open({ draft: CHAIN });
  const styleOf = (locator, name) =>
    locator.evaluateAll((all, key) => all.map((one) => getComputedStyle(one)[key]), name);
  const colours = await styleOf(
    page.locator(".cm-line span").filter({ hasText: /^(for|594|range)$/ }),
    "color",
  );
  expect(new Set(colours).size).toBe(3);

  const costs = page.locator(".cost");
  expect(await costs.locator(".nodes").allInnerTexts()).toEqual(["3", "3", "594"]);
  expect(await costs.locator(".bytes").last().innerText()).toMatch(/^2\d KB$/);
  const [light, alike, heavy] = await styleOf(costs, "backgroundColor");
  expect(alike).toBe(light);
  expect(heavy).not.toBe(light);

  await page.locator(".cm-lintRange").hover();
  expect(await page.locator(".cm-diagnostic").innerText()).toContain("unrolled");
});

test("the charts end at the run's totals, and forecast the turn that reaches 2 GB", async () => {
  const playground = await open({ draft: CHAIN });
  const { page } = playground;
  const { memory, findings } = await playground.reportAfter(() => playground.button("Run").click());
  await page.locator("canvas").first().waitFor();
  const [nodes, bytes, held] = await page
    .locator("graphloop-chart")
    .evaluateAll((charts) => charts.map(({ data }) => data));
  expect([nodes[0].at(-1), nodes[1][0], nodes[1].at(-1)]).toEqual([594, 6, 600]);
  expect(bytes.map((series) => series.at(-1))).toEqual([
    findings[0].forecast.turn,
    null,
    2 ** 31,
    2 ** 31,
  ]);
  expect(held[1].at(-1) / memory.tensorflowBytes).toBeCloseTo(1, 2);
});

test("the selectors say what Auto came to, and can overrule it", async () => {
  const playground = await open({ draft: CHAIN.replace("tf.Session().run(level)", "level") });
  const { page } = playground;
  expect(await page.locator(".choices option:checked").allInnerTexts()).toEqual([
    "Auto: 1.x",
    "Auto: WebAssembly SIMD",
  ]);
  const report = await playground.reportAfter(() =>
    page.getByRole("combobox", { name: "TensorFlow" }).selectOption("2"),
  );
  expect(report).toMatchObject({ mode: "tf2", findings: [] });
  await playground.reportAfter(() => page.getByLabel("Backend").selectOption("eigen"));
  expect(await playground.status.innerText()).toMatch(/on Eigen.* TensorFlow 2\.x/);
});

test("the line between the panes moves by dragging and by keyboard", async () => {
  const { page } = await open({ viewport: { width: 1000, height: 700 } });
  const line = page.getByRole("separator", { name: "Width of the editor" });
  const width = async () => (await page.locator(".editor").boundingBox()).width;
  await line.hover();
  await page.mouse.down();
  await page.mouse.move(300, 300);
  await page.mouse.up();
  expect(await width()).toBeCloseTo(300, 0);
  await line.press("ArrowRight");
  expect(await width()).toBeCloseTo(330, 0);
});

test.each([
  ["output", "print('x' * 17 * 2**20)"],
  ["integers", "x = 1 << 2**21"],
  ["nesting", `x = ${"-".repeat(1100)}1`],
])("the limit on %s can be lifted, which is not stored", async (_, draft) => {
  const playground = await open({ draft });
  const lift = playground.button("Lift the limit and run again");
  expect((await playground.reportAfter(() => lift.click())).error).toBeNull();
  await playground.page.reload();
  await lift.waitFor();
});

test("an endless print still ends once its limit is lifted, and the limit can be restored", async () => {
  const playground = await open({ draft: "while True: print('x' * 10**6)" });
  const errorAfter = async (name) =>
    (await playground.reportAfter(() => playground.button(name).click())).error.message;
  expect(await errorAfter(/^Lift/)).toContain("limit of 64 MB");
  expect(await playground.button(/^Lift/).count()).toBe(0);
  expect(await errorAfter("Restore")).toContain("limit of 16 MB");
  expect(await playground.button("Restore").count()).toBe(0);
});

test("with the limit on memory lifted, a tensor that cannot fit is refused with the reason", async () => {
  const playground = await open({ draft: "tf.Session().run(tf.ones([10**6, 10**6]))" });
  await playground.reportAfter(() => playground.button(/^Lift/).click());
  expect(await playground.page.locator(".results").innerText()).toMatch(/4 GB in all.*3\.6 TB/s);
  expect((await playground.run("print(6 * 7)")).stdout).toBe("42\n");
});

test("with the limit on time lifted, an endless loop shows no old error, and Stop ends it", async () => {
  const playground = await open({ draft: "while True: pass" });
  await playground.button(/^Lift/).click();
  await playground.page.locator('[data-phase="running"]').waitFor();
  const shown = await playground.page.locator(".results").innerText();
  expect(shown).toContain("lifted the limit on time");
  expect(shown).not.toContain("LimitError");
  const { ending } = await playground.reportAfter(() => playground.button("Stop").click());
  expect(ending).toBe("stopped");
});

test("a worker's stack holds the deepest code that the default limit allows", async () => {
  const playground = await open();
  for (const deep of ["-".repeat(990), "0 + ".repeat(990), "0 if 0 else ".repeat(990)])
    expect(await playground.run(`print(${deep}1)`)).toMatchObject({ error: null, stdout: "1\n" });
});

const chartsOf = (page) =>
  page
    .locator("graphloop-chart")
    .evaluateAll((all) => all.map(({ data, mark }) => ({ data, mark })));

test("with a gradient and a second graph, the charts end at the figures, and the slider moves both", async () => {
  const { page } = await open({
    draft: `import tensorflow as tf
with tf.Graph().as_default():
    tf.constant(1)
x = y = tf.ones([])
for _ in range(300):
    y = y * x
tf.Session().run(tf.gradients(y, x))
`,
  });
  const figure = async () =>
    Number((await page.locator("[data-figure=nodes]").innerText()).replace(",", ""));
  await page.locator("input[type=range]").waitFor();
  const [whole] = await chartsOf(page);
  expect(whole.data[1].at(-1)).toBe(await figure());
  await page.locator("input[type=range]").fill("3");
  const [{ data, mark }] = await chartsOf(page);
  expect(await figure()).toBe(data[1][data[0].indexOf(mark)]);
  expect(await figure()).toBe(mark + 2);
});

test("where live tensors outweigh the graph they lead, in the meter, the fixes and a scale", async () => {
  const playground = await open({
    draft: readFileSync("web/site/lessons/5-three-sums/start.py", "utf8"),
  });
  const { page } = playground;
  expect(await page.locator(".meters figcaption").last().innerText()).toMatch(
    /52 MB\s.*51 MB of tensors/,
  );
  expect(await page.locator(".fix dt").first().innerText()).toBe("Tensors");
  expect(await page.locator(".scale span").allInnerTexts()).toEqual(["51 MB", "26 MB", "0 B"]);

  const source = await playground.source;
  for (const sum of ["sum", "tf.accumulate_n"]) {
    await playground.run(source.replace("tf.add_n", sum));
    const [chosen, last] = await page.locator(".fix").allInnerTexts();
    expect([/add_n/.test(chosen), /add_n/.test(last)], sum).toEqual([false, true]);
    expect(await page.locator(".fix .worse").innerText()).toBe("51 MB");
  }
  await playground.run(source.replace("count = 50", "count = 100"));
  expect(await page.locator(".answer h2").innerText()).toBe("Memory grows at line 10.");
});

test("a finding leads to the other lines that add to it", async () => {
  const { page } = await open({
    draft:
      "x = tf.ones([])\nsess = tf.Session()\nfor i in range(50):\n    y = x * 2 + 1\n    sess.run(-y)\n",
  });
  expect(await page.locator(".finding .others").innerText()).toBe("More comes from line 5.");
});

test("with unseeded random numbers, the outputs on show are those that were compared", async () => {
  const playground = await open({ draft: `${CHAIN}import numpy as np\nprint(np.random.rand())\n` });
  await playground.reportAfter(() => playground.button(/^Fix:/).first().click());
  const row = playground.page.locator(".before-after tr", { hasText: "Output" });
  expect(await row.locator("th").innerText()).toBe("Output, with chance held alike");
  const [before, after] = await row.locator("pre").allInnerTexts();
  expect(before).toMatch(/\n0\.\d+/);
  expect(after).toBe(before);
});

test("the GraphDef of a run that failed or was stopped is the one that was built", async () => {
  const named =
    "import os, time\nimport tensorflow as tf\nname = 'n%d' % (time.time() * 1e3)\nprint(name)\ntf.Session().run(tf.constant(1, name=name))\n";
  const playground = await open();
  const { page } = playground;
  const failed = await playground.run(`${named}1 / 0\n`);
  expect(failed.ending).toBe("failed");
  await playground.idle();
  const file = await playground.downloaded("Download GraphDef");
  expect([file.length, file.includes(failed.stdout.trim())]).toEqual([
    failed.graphs[0].bytes,
    true,
  ]);

  await playground.paste(`${named}print("spinning")\nwhile True: pass\n`);
  await page.locator("[data-stream=stdout]", { hasText: "spinning" }).waitFor();
  const stopped = await playground.reportAfter(() => playground.button("Stop").click());
  expect(stopped.ending).toBe("stopped");
  expect(String(await playground.downloaded("Download GraphDef"))).toContain(
    stopped.stdout.split("\n")[0],
  );
});

test("on a 2x screen the axis labels keep their size, and another program's results start at the top", async () => {
  const init = () => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillText = function (...given) {
      globalThis.labelSize = Number.parseFloat(this.font);
      fillText.apply(this, given);
    };
  };
  const viewport = { width: 1000, height: 400 };
  const playground = await open({ draft: CHAIN, deviceScaleFactor: 2, viewport, init });
  const { page } = playground;
  await expect.poll(() => page.evaluate(() => globalThis.labelSize), { timeout: 30_000 }).toBe(22);
  const results = page.locator(".results");
  const scrolled = (top) => results.evaluate((one, to) => Object.assign(one, to).scrollTop, top);
  expect(await scrolled({ scrollTop: 100 })).toBe(100);
  await playground.run(CHAIN.replace("594", "700"));
  expect(await scrolled({})).toBe(0);
});
