// A record of a real job, opened in the playground.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seriousViolations, usePlayground } from "./harness.js";

const open = usePlayground();
const RECORD = readFileSync("tests/records/format-1-tf1.14.graphloop");

test("a record gives the verdict, charts, gutter and fixes, and is there after a reload", async () => {
  const playground = await open();
  const { page } = playground;
  expect((await playground.pick({ "run.graphloop": RECORD })).basis).toBe("recorded");
  await playground.reload();
  expect(await playground.status.innerText()).toContain("recorded on TensorFlow 1.14.0");
  const verdict = page.locator(".answer");
  expect(await verdict.innerText()).toMatch(/The graph grows at.*A step took/s);
  expect(await page.locator("[data-figure=nodes]").innerText()).toBe("247");
  expect(await page.locator(".meters").innerText()).toContain("Measured, in the job");
  await verdict.getByRole("button", { name: "agent.py, line 15" }).click();
  expect(await page.locator(".cm-line.guilty").innerText()).toContain("tf.assign");
  expect(await page.locator(".cost .nodes").allInnerTexts()).toContain("240");
  expect(await seriousViolations(page)).toEqual([]);

  const apply = () => page.locator(".fix button:visible").first().click();
  expect(await playground.reportAfter(apply)).toMatchObject({
    basis: "run",
    findings: [],
    stdout: "trained\n",
  });
});

test("a record that is cut short is refused, and what was open stays", async () => {
  const playground = await open();
  const before = await playground.source;
  const file = { name: "run.graphloop", mimeType: "text/plain", buffer: RECORD.subarray(0, 999) };
  await playground.page.locator("#picker").setInputFiles(file);
  await playground.notice.getByText(/cannot be opened: line 1 is cut short/).waitFor();
  expect(await playground.source).toBe(before);
});
