// Share links and drafts, in the page.
import { expect, test } from "vitest";
import { packLink } from "../../web/ui/link.ts";
import { usePlayground } from "./harness.js";

const open = usePlayground();

test("a share link opens the program and its settings, and leaves the draft alone", async () => {
  const source = "print('héllo 😀')\n";
  const author = await open({ draft: source });
  await author.page.getByLabel("Backend").selectOption("eigen");
  await author.button("Share").click();
  const link = await author.copied("link");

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

test("a link that unpacks to more than 8 MB is refused, and the draft is left alone", async () => {
  const bomb = await packLink({ source: "#".repeat(9 * 2 ** 20) });
  const playground = await open({ draft: "mine = 1\n", path: `#${bomb}` });
  const { page } = playground;
  expect(await page.locator("#notice").innerText()).toContain("the limit of 8 MB");
  await playground.reportAfter(() =>
    page.getByLabel("Program", { exact: true }).selectOption("My draft"),
  );
  expect(await playground.source).toBe("mine = 1\n");
});

test("a link over the limit opens and runs once its reader allows more", async () => {
  const source = `${`#${"-".repeat(1023)}\n`.repeat(9 * 1024)}print("whole")`;
  const playground = await open({ path: `#${await packLink({ source })}` });
  const report = await playground.reportAfter(() => playground.button("Allow 32 MB").click());
  expect(report).toMatchObject({ error: null, stdout: "whole\n" });
});

test("a link that passes the higher limit too is refused for good", async () => {
  const playground = await open({
    path: `#${await packLink({ source: "#".repeat(33 * 2 ** 20) })}`,
  });
  await playground.button("Allow 32 MB").click();
  await playground.page.getByText("the limit of 32 MB").waitFor();
  expect(await playground.button(/^Allow/).count()).toBe(0);
});
