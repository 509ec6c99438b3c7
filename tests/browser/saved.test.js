// Saved graphs in the playground.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seriousViolations, usePlayground } from "./harness.js";

const open = usePlayground();

const file = (name, from = name, end = undefined) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: readFileSync(`tests/saved/${from}`).subarray(0, end),
});
const pick = (page, ...files) => page.locator("#picker").setInputFiles(files);

test("two checkpoints give a finding, a picture and a forecast, and leave the program be", async () => {
  const playground = await open({ draft: "print(1)" });
  const { page } = playground;
  await pick(page, file("new.meta", "scatter-60.meta"), file("old.meta", "scatter-20.meta"));
  const view = page.locator("graphloop-saved");
  expect(await view.locator(".finding").innerText()).toMatch(/op-in-loop.*60 copies.*40 more/s);
  await playground.button("× 60, ScatterNdUpdate, 180 nodes").click();
  await playground.button("58 more turns, 174 nodes").waitFor();
  expect(await seriousViolations(page)).toEqual([]);

  await page.getByLabel("Earlier step").fill("20");
  await page.getByLabel("Later step").fill("60");
  await playground.button("Forecast").click();
  await view.getByText(/reaches 2 GB at step 4,4/).waitFor();

  await playground.button("Close").click();
  await playground.button("Run").waitFor();
  expect(await playground.files).toEqual({ "program.py": "print(1)" });
});

test("a cut file shows its error and what was read, and a SavedModel's folder its traces", async () => {
  const { page } = await open();
  await pick(page, file("cut.meta", "trained.meta", 9000));
  const view = page.locator("graphloop-saved");
  expect(await view.getByRole("alert").innerText()).toMatch(/cut short/);
  expect(await view.locator(".answer").innerText()).toMatch(/^Inconclusive.*\d+ nodes/s);
  await page.locator("#folder-picker").setInputFiles("tests/saved/retraced");
  await view.locator(".finding", { hasText: "8 traces" }).waitFor();
});

test("a graph that the program names is its data", async () => {
  const playground = await open({ draft: 'print(len(open("chain.pb", "rb").read()))' });
  const { stdout } = await playground.pick({ "chain.pb": file("chain.pb").buffer });
  expect(stdout).toBe(`${file("chain.pb").buffer.length}\n`);
});
