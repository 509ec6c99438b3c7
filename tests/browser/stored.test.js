import { expect, test } from "vitest";
import { usePlayground } from "./harness.js";

const open = usePlayground();

test("a share link opens the program and its settings, and leaves the draft alone", async () => {
  const source = "print('héllo 😀')\n";
  const author = await open({ draft: source });
  await author.page.getByLabel("Backend").selectOption("eigen");
  await author.button("Share").click();
  await author.button("Link copied").waitFor();
  const link = await author.page.evaluate(() => navigator.clipboard.readText());

  const reader = await open({ draft: "mine = 1\n", path: new URL(link).hash });
  expect(await reader.source).toBe(source);
  expect(await reader.page.getByLabel("Backend").inputValue()).toBe("eigen");

  await reader.run("print('edited')\n");
  await reader.page.reload();
  await reader.idle();
  expect(await reader.source).toBe("print('edited')\n");

  await reader.reportAfter(() =>
    reader.page.getByLabel("Program", { exact: true }).selectOption("My draft"),
  );
  expect(await reader.source).toBe("mine = 1\n");
});

test("a damaged link says so", async () => {
  const { page } = await open({ path: "#v1=eJyrVirOLy1K" });
  expect(await page.locator("#notice").innerText()).toContain("cut short");
});

test("a program's text stays text", async () => {
  const markup = "<img src=x onerror=document.title=1>";
  const playground = await open();
  await playground.run(`print("${markup}")\nraise ValueError("${markup}")`);
  expect(await playground.page.locator("[data-stream=stdout]").innerText()).toContain(markup);
  expect(await playground.page.locator("graphloop-workbench img").count()).toBe(0);
});
