// Getting a program into the playground, and working on it.
import { expect, test } from "vitest";
import { CHAIN } from "../node/helpers.js";
import { usePlayground } from "./harness.js";

const open = usePlayground();

test("a first visit opens on an example that has run", async () => {
  const playground = await open({ draft: null });
  expect(await playground.page.locator("[data-figure=nodes]").innerText()).not.toBe("0");
  expect(await playground.button(/^Fix:/).first().isEnabled()).toBe(true);
});

test("an empty editor's invitation is not hidden behind the gutter", async () => {
  const { page } = await open();
  const textStart = await page.locator(".cm-placeholder").evaluate((element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return range.getBoundingClientRect().left;
  });
  const { x, width } = await page.locator(".cm-gutters").boundingBox();
  expect(textStart).toBeGreaterThanOrEqual(x + width);
});

test("on a phone, a long line starts at its own indentation", async () => {
  const { page } = await open({
    draft: "if 1:\n    len(tf.global_variables_initializer().name)\n    len([])",
    viewport: { width: 375, height: 800 },
  });
  const [long, short] = await page
    .locator(".cm-line span", { hasText: /^len$/ })
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().left));
  expect(long).toBeCloseTo(short, 0);
});

test("typing starts a new run, which cancels the old", async () => {
  const playground = await open();
  await playground.paste("while True: pass");
  await playground.page.locator('[data-phase="running"]').waitFor();
  const report = await playground.reportAfter(() => playground.paste("print('new')"));
  expect(report.stdout).toBe("new\n");
});

test("completion offers the supported API", async () => {
  const { page } = await open();
  await page.locator(".cm-content").click();
  await page.keyboard.type("tf.nn.rel");
  const offered = page.locator(".cm-completionLabel");
  await offered.first().waitFor();
  expect(await offered.allInnerTexts()).toContain("relu");
});

test("a script opens with its module and data, and the draft is kept", async () => {
  const playground = await open({ draft: "mine = 1\n" });
  const report = await playground.pick({
    "loader.py": "def load():\n    return open('data.csv').read()\n",
    "train.py": "import loader\nprint(loader.load())\n",
    "data.csv": "1,2",
  });
  expect(report.stdout).toBe("1,2\n");
  await playground.page.waitForURL(/#v1=/);
  await playground.reportAfter(() => playground.page.goBack());
  expect(await playground.source).toBe("mine = 1\n");
});

test("a script is not taken for a module because its name is somewhere in an import", async () => {
  const playground = await open();
  const source = "import os.path  # path\nimport 模型 as model, sys\nprint(model.size)\n";
  for (const name of ["path.py", "model.py"])
    expect((await playground.pick({ "模型.py": "size = 3", [name]: source })).stdout).toBe("3\n");
});

test("a Latin-1 script is downloaded as UTF-8, and says so", async () => {
  const playground = await open();
  const source = "#!/bin/python\n# coding: latin-1\nprint('é')\n";
  expect((await playground.pick({ "a.py": Buffer.from(source, "latin1") })).stdout).toBe("é\n");
  expect(String(await playground.downloaded("Download"))).toBe(source.replace("latin-1", "utf-8"));
});

test("with storage turned off, the example opens, and edits are kept in the address", async () => {
  const refuse = () =>
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new DOMException("Access is denied.", "SecurityError");
      },
    });
  const playground = await open({ init: refuse });
  expect(await playground.source).toContain("a = a * b");
  await playground.paste("mine = 1");
  await playground.page.waitForURL(/#v1=/);
});

test("a notebook can be dropped on the page", async () => {
  const playground = await open();
  const cells = [{ cell_type: "code", source: ["!pip install x\n", "print(6 * 7)"] }];
  const dataTransfer = await playground.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "a.ipynb"));
    return transfer;
  }, JSON.stringify({ cells }));
  const drop = () => playground.page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  expect((await playground.reportAfter(drop)).stdout).toBe("42\n");
});

test("a fix can be reached, applied and undone by keyboard alone", async () => {
  const playground = await open({ draft: CHAIN });
  const { keyboard } = playground.page;
  const tabTo = async (button) => {
    for (let presses = 0; presses < 40; presses++) {
      if (await button.evaluate((element) => element.matches(":focus"))) return;
      await keyboard.press("Escape");
      await keyboard.press("Tab");
    }
    throw new Error("Tab never reaches it.");
  };
  await tabTo(playground.button(/^Fix:/).first());
  await playground.reportAfter(() => keyboard.press("Enter"));
  expect(await playground.source).toContain("while_loop");
  await tabTo(playground.button("Undo"));
  await keyboard.press("Enter");
  expect(await playground.source).toBe(CHAIN);
});
