// Every lesson's start and solution, and what a lesson's page keeps.
import { expect, test } from "vitest";
import { readLessons } from "../../tools/lib/lessons.js";
import { seriousViolations, usePlayground } from "./harness.js";

const open = usePlayground();
const verdictOf = ({ page }) => page.locator("#verdict").innerText();

test.each(readLessons().map(({ name }) => name))(
  "the lesson %s starts short of its goal, which Solve meets",
  async (name) => {
    const lesson = await open({ path: `lessons/${name}.html` });
    expect(await verdictOf(lesson)).toMatch(/^Not yet: /);
    await lesson.reportAfter(() => lesson.button("Solve").click());
    expect(await verdictOf(lesson)).toBe("Goal met.");
  },
);

test("Solve can be undone, progress is kept, and the draft is left alone", async () => {
  const lesson = await open({ path: "lessons/recipe.html", draft: "mine = 1" });
  const { page } = lesson;
  await lesson.run("attempt = 1");
  await lesson.reportAfter(() => lesson.button("Solve").click());
  await lesson.button("Undo solve").click();
  expect(await lesson.source).toBe("attempt = 1");

  await page.reload();
  await lesson.idle();
  expect(await lesson.source).toBe("attempt = 1");
  expect(await page.locator(".steps .done").allInnerTexts()).toEqual(["1"]);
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
  expect(await page.locator("article").innerText()).toContain(
    "3,000 nodes, where 3 nodes would do",
  );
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
