// A posted question gets a verdict, its line, and the way to an example and a lesson.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { POSTED } from "../programs/questions.js";
import { usePlayground } from "./harness.js";

const open = usePlayground();

test("each question is answered above any error, which is not called the user's", async () => {
  const playground = await open();
  const { page } = playground;
  for (const [name, source, , code] of POSTED) {
    await playground.run(source);
    const [verdict, topic] = await page.locator(".results > .card").allInnerTexts();
    expect(verdict, name).toMatch(
      source.includes("2GB") ? /graph that grows.*likeliest cause is at line/ : /^Cannot tell from/,
    );
    expect(topic, name).toMatch(/Run an example\s+Read the lesson$/);
    expect(await page.locator("section.error:not(.ours), .failed").count(), name).toBe(0);
    const marked = await page.locator(".guilty").allInnerTexts();
    if (code)
      expect(
        marked.map((line) => line.trim()),
        name,
      ).toContain(code);
  }
});

test.each([
  ["update", "tf.assign(w, value)", "op-in-loop", "2 GB"],
  ["removal", "tf.reset_default_graph()", undefined, "graph for every"],
  ["sum", "tf.add_n(terms)", "large-sum", "Three ways"],
  ["retracing", "Why is my function retracing so often?", "retracing", "Retracing"],
  ["step", "sess.run(tf.argmax(y))", "op-in-loop", "One op"],
  ["loop", "tf.scan(step, xs)", "unrolled-loop", "million"],
  ["model", "tf.train.import_meta_graph(path)", "graph-per-item", "graph for every"],
  ["data", "tf.constant_initializer(vectors)", "large-constant", "2 GB"],
])("the topic %s leads to an example that runs, and a lesson", async (id, source, rule, title) => {
  const playground = await open();
  const { page } = playground;
  expect((await playground.run(source)).topic.id).toBe(id);
  const hrefOf = (name) => page.getByRole("link", { name }).getAttribute("href");
  const [example, lesson] = [await hrefOf("Run an example"), await hrefOf("Read the lesson")];
  expect(await (await page.request.get(lesson)).text()).toMatch(new RegExp(`<title>[^<]*${title}`));
  expect(readdirSync("web/site/examples")).toContain(`${example.split("=")[1]}.py`);
  const { error, findings } = await playground.reportAfter(() => page.goto(example));
  expect([error, findings[0]?.rule, findings[0]?.fixes[0].status]).toEqual([
    null,
    rule,
    rule && "verified",
  ]);
});

test("a whole question is blamed at its line, and keeps its prose through a fix", async () => {
  const playground = await open({
    draft: `Training gets slower and slower

I'm new to this. Here's my loop:

    x = tf.ones([])
    ....
    with tf.Session() as sess:
        for step in range(50):
            sess.run(x * 2)

What am I doing wrong? Thanks!
`,
  });
  expect(await playground.page.locator(".answer h2").innerText()).toBe(
    "The graph grows at line 9.",
  );
  const { findings } = await playground.reportAfter(() =>
    playground.button(/^Fix:/).first().click(),
  );
  expect(findings).toEqual([]);
  expect(await playground.source).toMatch(/^Training gets.*\.\.\.\..*Thanks!\n$/s);
});
