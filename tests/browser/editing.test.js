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

test("completion offers the supported API, and Enter after a whole name breaks the line", async () => {
  const playground = await open();
  const { page } = playground;
  await page.locator(".cm-content").click();
  await page.keyboard.type("tf.nn.rel");
  const offered = page.locator(".cm-completionLabel");
  await offered.first().waitFor();
  expect(await offered.allInnerTexts()).toContain("relu");

  await page.keyboard.type("u");
  await page.locator(".cm-completionMatchedText", { hasText: "relu" }).first().waitFor();
  // CodeMirror leaves Enter alone for a moment after its list opens.
  await page.waitForTimeout(200);
  await page.keyboard.press("Enter");
  expect(await playground.source).toBe("tf.nn.relu\n");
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

test("a script is downloaded in its own encoding, or as UTF-8 and saying so if that lacks a letter", async () => {
  const playground = await open();
  const source = "#!/bin/python\n# coding: latin-1\nprint('é')\n";
  const saved = (text) => Buffer.from(text.replaceAll("\n", "\r\n"), "latin1");
  expect((await playground.pick({ "a.py": saved(source) })).stdout).toBe("é\n");
  await playground.write(`${source}x = 1\n`);
  expect(await playground.downloaded("Download")).toEqual(saved(`${source}x = 1\n`));
  await playground.write(`${source}倍 = 1\n`);
  expect(String(await playground.downloaded("Download"))).toBe(
    `${source.replace("latin-1", "utf-8")}倍 = 1\n`.replaceAll("\n", "\r\n"),
  );
});

test.each([
  ["cp932", "\x95\x5c", "表"],
  ["cp936", "\xcb\xae", "水"],
  ["cp949", "\xb9\xb0", "물"],
  ["mac_roman", "\x8e", "é"],
])(
  "a script in %s, which browsers call otherwise, opens and comes back",
  async (name, code, letter) => {
    const playground = await open();
    const source = (text) => `# coding: ${name}\nprint('${text}')\n`;
    const { stdout } = await playground.pick({ "a.py": Buffer.from(source(code), "latin1") });
    expect(stdout).toBe(`${letter}\n`);
    await playground.write(source(letter + letter));
    expect(await playground.downloaded("Download")).toEqual(
      Buffer.from(source(code + code), "latin1"),
    );
  },
);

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
  await playground.notice.getByText("will not store your work").waitFor();
  await playground.reload();
  expect(await playground.source).toBe("mine = 1");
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

test("the first fix is two keys away, Ctrl+Z undoes it, and Ctrl+Enter runs from anywhere", async () => {
  const playground = await open({ draft: CHAIN });
  const { keyboard } = playground.page;
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await playground.reportAfter(() => keyboard.press("Enter"));
  expect(await playground.source).toContain("while_loop");
  await playground.reportAfter(() => keyboard.press("ControlOrMeta+z"));
  expect(await playground.source).toBe(CHAIN);
  await playground.page.getByRole("link", { name: "Lessons" }).focus();
  const report = await playground.reportAfter(() => keyboard.press("ControlOrMeta+Enter"));
  expect(report.findings).toHaveLength(1);
});
