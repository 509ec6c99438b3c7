// Each lesson's goal as a learner meets it, and what a lesson's page keeps.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LESSONS } from "../lessons/answers.js";
import { seriousViolations, usePlayground } from "./harness.js";

const open = usePlayground();
const [RECIPE] = LESSONS;
const ticksOf = ({ page }) => page.locator(".steps .done").allInnerTexts();

function verdictOf({ page }) {
  return page.locator("#verdict", { hasNotText: /^(Not checked|Checking)/ }).innerText();
}

async function attempt(lesson, source) {
  await lesson.write(source);
  await lesson.page.keyboard.press("ControlOrMeta+Enter");
  return verdictOf(lesson);
}

test.each(LESSONS)(
  "$name: printing the answer, deleting the work and Solve earn no tick, and two honest answers do",
  async ({ name, honest, printed, deleted }) => {
    const lesson = await open({ path: `lessons/${name}.html` });
    expect(await verdictOf(lesson)).toMatch(/^Not yet: /);
    for (const source of [printed, deleted])
      expect(await attempt(lesson, source), source).toMatch(/^Not yet: /);
    await lesson.button("Solve").click();
    expect(await verdictOf(lesson)).toMatch(/^This is the solution/);
    expect(await ticksOf(lesson)).toEqual([]);

    await lesson.button("Undo solve").click();
    expect(new Set(honest).size).toBe(2);
    for (const source of honest) expect(await attempt(lesson, source), source).toBe("Goal met.");
    expect(await ticksOf(lesson)).toHaveLength(1);
  },
);

test("the solution earns no tick after an edit, a reload or a restore, but one's own text does", async () => {
  const lesson = await open({ path: "lessons/recipe.html" });
  await lesson.button("Solve").click();
  expect(await attempt(lesson, `${RECIPE.programs.solved}print("mine")`)).toMatch(/the solution/);
  await lesson.reload();
  expect(await verdictOf(lesson)).toMatch(/the solution/);
  await lesson.button("Start again").click();
  await lesson.restore("mine");
  expect(await verdictOf(lesson)).toMatch(/the solution/);
  expect(await ticksOf(lesson)).toEqual([]);

  await lesson.button("Start again").click();
  expect(await attempt(lesson, RECIPE.programs.solved)).toBe("Goal met.");
});

test("a verdict goes with its text, also when that changes during the run", async () => {
  const lesson = await open({ path: "lessons/recipe.html" });
  const { page } = lesson;
  expect(await attempt(lesson, RECIPE.honest[0])).toBe("Goal met.");
  await page.locator("graphloop-workbench").evaluate((bench) => {
    bench.autorun = false;
  });
  await lesson.write(`${RECIPE.honest[0]}while True: pass\n`);
  expect(await page.locator("#verdict").innerText()).toBe("Not checked yet.");
  await lesson.button("Run").click();
  await lesson.status.getByText("Running").waitFor();
  await lesson.write(RECIPE.honest[1]);
  await lesson.reportAfter(() => lesson.button("Stop").click());
  expect(await page.locator("#verdict").innerText()).toBe("Not checked yet.");
});

test("the real job's record and checkpoint download, and open in the playground", async () => {
  const lesson = await open({ path: "lessons/real-job.html", wait: false });
  const { page } = lesson;
  const files = {};
  for (const name of ["run.graphloop", "model-200.meta"]) {
    const link = page.getByRole("link", { name });
    const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
    files[file.suggestedFilename()] = readFileSync(await file.path());
  }
  await page.getByRole("article").getByRole("link", { name: "playground" }).click();
  await page.waitForURL(/\/$/);
  await lesson.idle();
  const { basis, findings } = await lesson.pick({ "run.graphloop": files["run.graphloop"] });
  expect([basis, findings[0].lines[0]]).toEqual(["recorded", 20]);
  const meta = { name: "model-200.meta", mimeType: "text/plain", buffer: files["model-200.meta"] };
  await page.locator("#picker").setInputFiles(meta);
  await page.getByText("200 copies of").first().waitFor();
});

test("a Fix button meets the goal, and undoing it takes the verdict back", async () => {
  const lesson = await open({ path: "lessons/retracing.html" });
  await lesson.reportAfter(() => lesson.button(/^Fix:/).first().click());
  expect(await verdictOf(lesson)).toBe("Goal met.");
  await lesson.page.keyboard.press("ControlOrMeta+z");
  expect(await verdictOf(lesson)).toBe("Not yet: it makes 40 traces.");
});

test("progress of format 1 opens whole, and can be cleared in every tab without losing the text", async () => {
  const lesson = await open({ path: "manual/cli.html", wait: false });
  const { page } = lesson;
  await page.evaluate(() => {
    for (const name of ["recipe", "gpu"])
      localStorage.setItem(
        `graphloop.lesson.${name}`,
        '{"version":1,"source":"old = 1","done":true}',
      );
  });
  await page.getByRole("banner").getByRole("link", { name: "Lessons" }).click();
  await lesson.idle();
  expect([await lesson.source, await ticksOf(lesson)]).toEqual(["old = 1", ["1", "9"]]);

  const other = await lesson.newTab();
  page.once("dialog", (dialog) => dialog.accept());
  await lesson.button("Clear progress").click();
  for (const tab of [lesson, other]) {
    await expect.poll(() => ticksOf(tab)).toEqual([]);
    await expect.poll(() => tab.source).toBe(RECIPE.programs.start);
  }
  await lesson.restore("old = 1");
  expect([await lesson.source, await ticksOf(lesson)]).toEqual(["old = 1", []]);
});

test("on the GPU, the status line shows the transfers that the lesson quotes", async () => {
  const { programs, text } = LESSONS.find(({ name }) => name === "gpu");
  const lesson = await open({ path: "lessons/gpu.html" });
  const [, before, after] = text.match(/moves (.*?) each way\. With.*\s(\d+ KB)/);
  expect(await lesson.status.innerText()).toContain(`${before} out, ${before} back`);
  await lesson.run(programs.solved);
  expect(await lesson.status.innerText()).toContain(`${after} out, ${after} back`);
});

test("Solve can be undone, the attempt is kept, and the draft is left alone", async () => {
  const lesson = await open({ path: "lessons/recipe.html", draft: "mine = 1" });
  const { page } = lesson;
  await lesson.run("attempt = 1");
  await lesson.reportAfter(() => lesson.button("Solve").click());
  await lesson.button("Undo solve").click();
  expect(await lesson.source).toBe("attempt = 1");

  await page.reload();
  await lesson.idle();
  expect(await lesson.source).toBe("attempt = 1");
  expect(await seriousViolations(page)).toEqual([]);

  await page.getByRole("link", { name: "Playground" }).click();
  await page.waitForURL(/\/$/);
  await lesson.idle();
  expect(await lesson.source).toBe("mine = 1");
});

test("a lesson reads whole without JavaScript, figures included", async () => {
  const { page } = await open({
    path: "lessons/one-op-a-step.html",
    javaScriptEnabled: false,
    wait: false,
  });
  expect(await page.locator("article").innerText()).toMatch(/3,004 nodes, where\s9 nodes would do/);
});

test("an attempt outlasts typing after Solve, and Start again can be undone", async () => {
  const lesson = await open({ path: "lessons/recipe.html" });
  await lesson.write("attempt = 1");
  await lesson.button("Start again").click();
  await lesson.button("Undo start again").click();
  expect(await lesson.source).toBe("attempt = 1");

  await lesson.button("Solve").click();
  await lesson.page.locator(".cm-content").press("#");
  expect(await lesson.button("Undo solve").count()).toBe(1);
  await lesson.reload();
  expect(await lesson.source).toContain("#");
  await lesson.restore("attempt = 1");
  expect(await lesson.source).toBe("attempt = 1");
});
