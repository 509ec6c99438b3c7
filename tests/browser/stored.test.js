// Share links and drafts, in the page.
import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { storedDraft } from "../../tools/lib/playground.js";
import { packLink, unpackLink } from "../../web/ui/link.ts";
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

test("a damaged link says so until its reader types, and one with = escaped opens", async () => {
  const playground = await open({ path: "#v1=eJyrVirOLy1K" });
  expect(await playground.notice.innerText()).toContain("cut short");
  await playground.write("x = 1");
  expect(await playground.notice.isVisible()).toBe(false);
  const link = (await packLink({ source: "print(7)" })).replace("=", "%3D");
  const report = await playground.reportAfter(() =>
    playground.page.goto(new URL(`#${link}`, playground.page.url()).href),
  );
  expect(report.stdout).toBe("7\n");
});

test("a released draft's module shows, can be left out of a link, and can be removed", async () => {
  const playground = await open({ draft: null, path: "manual/cli.html", wait: false });
  const { page } = playground;
  const draft = storedDraft({ source: "x = 1", tf: "2", modules: { "secret.py": "KEY = 7" } });
  await page.evaluate(({ name, value }) => localStorage.setItem(name, value), draft);
  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  await playground.button("secret.py").waitFor();
  const shared = async () => unpackLink(new URL(await playground.copied("link")).hash.slice(1));
  await playground.button("Share").click();
  expect(await shared()).toMatchObject({ tf: "2", modules: { "secret.py": "KEY = 7" } });
  await page.getByRole("checkbox", { name: "secret.py" }).uncheck();
  expect(await shared()).toEqual({ source: "x = 1", tf: "2", backend: "auto" });
  await page.keyboard.press("Escape");

  await playground.button("2 files").click();
  await playground.button("Remove secret.py").click();
  await playground.reload();
  expect(await playground.files).toEqual({ "program.py": "x = 1" });
  await playground.restore("KEY = 7");
  expect(await playground.files).toEqual({ "program.py": "x = 1", "secret.py": "KEY = 7" });
});

test("Share refuses a link that is too long to open, until the large file is left out", async () => {
  const playground = await open();
  await playground.pick({
    "a.py": "import os",
    "b.py": `# ${randomBytes(900_000).toString("base64")}`,
  });
  await playground.button("Share").click();
  await playground.page.getByText("too large for a link").waitFor();
  expect(await playground.page.locator("[data-copies]:enabled").count()).toBe(0);
  await playground.page.getByRole("checkbox", { name: "b.py" }).uncheck();
  expect((await playground.copied("link")).length).toBeLessThan(200);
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
