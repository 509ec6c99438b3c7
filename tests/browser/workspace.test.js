// Whole projects in the playground: folders, zips and notebooks, in and out again.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { CHAIN } from "../node/helpers.js";
import { seriousViolations, usePlayground } from "./harness.js";

const open = usePlayground();

const TRAIN = `import tensorflow as tf
from lib import sums
print(tf.Session().run(sums.total(500)), open("data/n.csv").read())
`;
const SUMS = `import tensorflow as tf

def total(n):
    t = tf.zeros([])
    for k in range(n):
        t += k
    return t
`;
const PROJECT = {
  "about.py": "print('about')\n",
  "data/n.csv": "1,2",
  "lib/__init__.py": "",
  "lib/sums.py": SUMS.replaceAll("\n", "\r\n"),
  "train.py": TRAIN,
};

function onDisk(files) {
  const parent = mkdtempSync(join(tmpdir(), "graphloop-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(parent, "model", path)), { recursive: true });
    writeFileSync(join(parent, "model", path), text);
  }
  return join(parent, "model");
}

const zipOf = (files) =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])),
  );
const unzipped = (zip) =>
  Object.fromEntries(
    Object.entries(unzipSync(zip)).map(([path, bytes]) => [path, String(Buffer.from(bytes))]),
  );
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [folder + path, text]));

test("a folder opens, a fix in its module is applied and undone, and comes back as a patch", async () => {
  const playground = await open();
  const { page } = playground;
  await page.getByRole("combobox", { name: "TensorFlow" }).selectOption("2");
  const folder = onDisk({ ...PROJECT, ".git/config": "", "lib/__pycache__/sums.pyc": "" });
  await page.locator("#folder-picker").setInputFiles(folder);
  await page.getByText("124750.0 1,2").waitFor();
  await playground.idle();
  expect(await playground.status.innerText()).toContain("TensorFlow 1.x");
  expect(Object.keys(await playground.files).sort()).toEqual(Object.keys(PROJECT));

  await page.locator(".answer").getByRole("button", { name: "lib/sums.py, line 6" }).click();
  expect(await page.locator(".cm-line.guilty").innerText()).toBe("        t += k");
  expect(await page.locator(".diff-file:visible").innerText()).toMatch(/^lib\/sums\.py, line/);
  expect(await page.locator(".cost .nodes").allInnerTexts()).toEqual(["1", "1K"]);
  await page.getByRole("button", { name: /^zeros/ }).click();
  expect(await page.locator(".cm-line.lit").innerText()).toBe("    t = tf.zeros([])");
  const shown = page.locator(".file-bar [aria-current=true]");
  await playground.button("Go to line 3 of train.py").click();
  expect(await shown.innerText()).toBe("train.py");
  await playground.button("Go to line 4 of lib/sums.py").click();
  expect(await shown.innerText()).toBe("sums.py");

  const fix = () => playground.reportAfter(() => playground.button(/^Fix:/).first().click());
  expect((await fix()).findings).toEqual([]);
  await playground.button("train.py").click();
  await playground.reportAfter(() => page.locator(".cm-content").press("ControlOrMeta+z"));
  expect((await playground.files)["lib/sums.py"]).toBe(SUMS);
  await fix();

  await playground.reload();
  const fixed = (await playground.files)["lib/sums.py"].replaceAll("\n", "\r\n");
  expect(fixed).toContain("while_loop");
  const zip = await playground.downloaded("Download");
  expect(unzipped(zip)).toEqual(under("model/", { ...PROJECT, "lib/sums.py": fixed }));
  const input = await playground.downloaded("Patch");
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: folder, input });
  expect(readFileSync(join(folder, "lib/sums.py"), "utf8")).toBe(fixed);
});

const SHOP = {
  "setup.py": "from setuptools import setup\nsetup()\n",
  "src/shop/__init__.py": "",
  "src/shop/jobs/__init__.py": "",
  "src/shop/jobs/n.txt": "500",
  "src/shop/jobs/train.py": `import tensorflow as tf
from ..sums import total
from shop import names
print(names.TITLE, tf.Session().run(total(int(open("n.txt").read()))))
`,
  "src/shop/names.py": "TITLE = 'sum'\n",
  "src/shop/sums.py": SUMS,
  "tests/test_sums.py": "import tensorflow as tf\nfrom shop import sums\n",
};

test("a program deep in a package sees it, and all that it shows leads to the right file", async () => {
  const playground = await open();
  const { page } = playground;
  const report = await playground.pick({ "shop.zip": zipOf(under("shop-main/", SHOP)) });
  expect(report).toMatchObject({ file: "src/shop/jobs/train.py", stdout: "sum 124750.0\n" });

  await page.locator(".answer").getByRole("button", { name: "src/shop/sums.py, line 6" }).click();
  expect(await page.locator(".cm-line.guilty").innerText()).toBe("        t += k");
  expect(await page.locator(".cost .nodes").allInnerTexts()).toEqual(["1", "1K"]);
  expect((await page.locator(".cost").last().boundingBox()).width).toBeGreaterThan(60);
  expect(await page.locator(".diff-file:visible").innerText()).toMatch(/^src\/shop\/sums\.py, /);
  await page.getByRole("button", { name: /^zeros/ }).click();
  expect(await page.locator(".cm-line.lit").innerText()).toBe("    t = tf.zeros([])");
  const shown = page.locator(".file-bar [aria-current=true]");
  await playground.button("Go to line 4 of src/shop/jobs/train.py").click();
  expect(await shown.innerText()).toBe("train.py");
  await playground.button("Go to line 4 of src/shop/sums.py").click();
  expect(await shown.innerText()).toBe("sums.py");

  const fixed = await playground.reportAfter(() => playground.button(/^Fix:/).first().click());
  expect(fixed).toMatchObject({ findings: [], stdout: report.stdout });
  expect((await playground.files)["src/shop/sums.py"]).toContain("while_loop");
  expect(await page.locator(".answer").innerText()).toMatch(
    /in src\/shop\/jobs\/train\.py: 1 run\. In its modules: \d+ run\./,
  );
});

test("a folder that is a package is imported by its name, also through a link", async () => {
  const playground = await open();
  const { page } = playground;
  const main = "from model import a\nfrom . import b\nprint(a.__name__, b.__name__)\n";
  const files = { "__init__.py": "", "a.py": "", "b.py": "", "main.py": main };
  const pick = () => page.locator("#folder-picker").setInputFiles(onDisk(files));
  expect((await playground.reportAfter(pick)).stdout).toBe("model.a model.b\n");
  expect(unzipped(await playground.downloaded("Download"))).toEqual(under("model/", files));
  await playground.button("Share").click();
  const other = await playground.newTab(await playground.copied("link"));
  expect(await other.page.locator("[data-stream=stdout]").innerText()).toBe("model.a model.b\n");
});

test("a fix in a module is held to the project's other scripts", async () => {
  const playground = await open();
  const other = "from lib import sums\nprint(sums.total(3).op.type)\n";
  const { file, findings } = await playground.pick({
    "model.zip": zipOf({ ...PROJECT, "use.py": other }),
  });
  expect(file).toBe("train.py");
  expect(findings[0].fixes.map(({ status }) => status)).not.toContain("verified");
});

test("a folder can be dropped on the page", async () => {
  const playground = await open();
  const session = await playground.page.context().newCDPSession(playground.page);
  const data = { items: [], files: [onDisk(PROJECT)], dragOperationsMask: 1 };
  const report = await playground.reportAfter(async () => {
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 900, y: 300, data });
  });
  expect(report).toMatchObject({ file: "train.py", stdout: "124750.0 1,2\n" });
});

test("in a zip's tree, files are added, removed and put back, and another is chosen to run", async () => {
  const playground = await open({ viewport: { width: 375, height: 800 } });
  const { page } = playground;
  await playground.pick({ "model.zip": zipOf({ ...PROJECT, "../outside.py": "" }) });
  await playground.button("5 files").click();
  expect(await seriousViolations(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  const name = page.getByLabel("New file");
  await name.fill("train.py");
  await name.press("Enter");
  expect(await name.evaluate((field) => field.validationMessage)).toContain("already a train.py");
  await name.fill("lib/new.py");
  await name.press("Enter");
  await page.locator(".cm-content:focus").waitFor();
  await page.keyboard.insertText("import sums\nprint(sums.__name__)\n");
  await playground.button("Run lib/new.py").click();
  expect(await page.locator("[data-stream=stdout]", { hasText: "sums" }).innerText()).toBe(
    "sums\n",
  );

  await playground.button("Remove lib/sums.py").click();
  await playground.button("Put back").click();
  await playground.button("Remove about.py").click();
  await playground.reload();
  expect(await playground.files).toEqual({
    "data/n.csv": 3,
    "lib/__init__.py": "",
    "lib/new.py": await playground.source,
    "lib/sums.py": SUMS,
    "train.py": TRAIN,
  });
  expect(String(await playground.downloaded("Patch")).match(/^(---|\+\+\+) .*/gm)).toEqual([
    "--- a/about.py",
    "+++ /dev/null",
    "--- /dev/null",
    "+++ b/lib/new.py",
  ]);
  await playground.restore("# about.py");
  expect((await playground.files)["about.py"]).toBe(PROJECT["about.py"]);
});

test("what cannot be opened is named, and what was open stays", async () => {
  const playground = await open({ draft: "mine = 1" });
  for (const [name, reason] of [
    ["a.zip", "That cannot be opened: invalid zip"],
    ["a.ipynb", "a.ipynb cannot be opened: it is not a notebook"],
  ]) {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from("neither") };
    await playground.page.locator("#picker").setInputFiles(file);
    await playground.notice.getByText(reason).waitFor();
    expect(await playground.files).toEqual({ "program.py": "mine = 1" });
  }
});

test("a notebook shows as cells, and comes back as itself, with its Markdown and outputs", async () => {
  const playground = await open();
  const { page } = playground;
  const outputs = [{ output_type: "stream", name: "stdout", text: ["kept\n"] }];
  const cells = [
    { cell_type: "markdown", source: ["# <b>Decay</b>"] },
    { cell_type: "code", source: "!pip install tensorflow", outputs },
    { cell_type: "code", source: CHAIN, outputs: [] },
  ];
  const text = JSON.stringify({ cells, nbformat: 4 }, null, 2);
  await playground.pick({ "decay.ipynb": text });
  expect(await page.locator(".cm-line.cell").count()).toBe(2);
  expect(await page.locator(".markdown").innerText()).toBe("# <b>Decay</b>");
  expect(await page.locator(".answer .link").innerText()).toMatch(/^cell 2, line/);
  expect(String(await playground.downloaded("Download"))).toBe(text);

  await playground.reportAfter(() => playground.button(/^Fix:/).first().click());
  await playground.reload();
  const saved = async () => JSON.parse(await playground.downloaded("Download")).cells;
  const fixed = { ...cells[2], source: expect.stringContaining("while_loop") };
  expect(await saved()).toEqual([cells[0], cells[1], fixed]);

  await playground.write("a = 1\n# %% cell 9\nb = 2");
  expect((await saved()).map(({ source }) => source)).toEqual([
    cells[0].source,
    "a = 1\n# %% cell 9\nb = 2",
    "",
  ]);
});
