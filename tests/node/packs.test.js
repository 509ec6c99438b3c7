// The packs of embedded Python: which of them a program loads, their sizes, and their failing.
import fs from "node:fs";
import { basename } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { freshEngine, graphloop, scratchFolder } from "./helpers.js";

const SWALLOWS = `import tensorflow as tf
try:
    import numpy as np
    print(np.arange(3).sum())
except BaseException:
    print("swallowed")
`;

test.each(["run", "check", "fix"])(
  "%s is rejected if a pack fails, and then tries again",
  async (call) => {
    let isBroken = true;
    const { engine } = await freshEngine((name, bytes) =>
      isBroken && name === "numpy" ? bytes.subarray(0, 500) : bytes,
    );
    await expect(engine[call](SWALLOWS)).rejects.toMatchObject({
      name: "PackError",
      message: expect.stringMatching(/python_numpy.* could not be loaded.*not at fault/),
    });
    isBroken = false;
    expect((await engine[call](SWALLOWS)).stdout).toBe("3\n");
  },
);

test("a sketch whose pack fails gives no all-clear, and spoils no other job", async () => {
  const { engine } = await freshEngine((name, bytes) => (name === "sketch" ? "<html>" : bytes));
  const [sketched, run] = await Promise.allSettled([
    engine.check("import nowhere\nimport tensorflow as tf\ntf.constant(nowhere.x)"),
    engine.run(SWALLOWS),
  ]);
  expect(sketched.reason.name).toBe("PackError");
  expect(run.value.stdout).toBe("3\n");
});

test("the wait for a pack is no part of a program's time", async () => {
  const now = performance.now.bind(performance);
  let waited = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + waited);
  onTestFinished(() => clock.mockRestore());
  const { engine, loaded } = await freshEngine((_, bytes) => {
    waited += 3_600_000;
    return bytes;
  });
  const report = await engine.run(SWALLOWS, { limits: { seconds: 60 } });
  expect([report.error, report.stdout]).toEqual([null, "3\n"]);
  expect([...loaded.keys()]).toContain("numpy");
});

test("the command line says which pack its installation lacks", () => {
  const folder = scratchFolder({ "a.py": SWALLOWS, "package.json": '{ "type": "module" }' });
  const filter = (path) => !/^(python_numpy|types$)/.test(basename(path));
  fs.cpSync("dist", `${folder}/dist`, { recursive: true, filter });
  for (const command of ["run", "check"]) {
    const { status, stdout, stderr } = graphloop([command, "a.py"], { cwd: folder }, "dist/cli.js");
    expect(stderr + stdout).toMatch(/A part of graphloop \(python_numpy.*ENOENT/);
    expect([status, stdout.includes("swallowed")]).toEqual([2, false]);
  }
});
