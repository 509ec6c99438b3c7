// What the tests share: a program that grows, scratch folders, and the command line.
import { execFile, spawnSync } from "node:child_process";
import fs, { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished, vi } from "vitest";

export const CLI = resolve("dist/cli.js");

/** The README, and then the manual. */
export const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** A folder with these files in it, which lasts as long as the test. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "graphloop-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

export function graphloop(args, options = {}, cli = CLI) {
  const env = { ...process.env, NO_COLOR: "1" };
  return spawnSync(process.execPath, [cli, ...args], { encoding: "utf8", env, ...options });
}

/** The API with no pack loaded yet. Each goes through `serve`, and `loaded` gets its size by name. */
export async function freshEngine(serve = (_, bytes) => bytes) {
  const loaded = new Map();
  const read = fs.readFileSync;
  const spy = vi.spyOn(fs, "readFileSync").mockImplementation((path, ...rest) => {
    const bytes = read(path, ...rest);
    const name = String(path).match(/python_(\w+)-[\w-]+\.bin$/)?.[1];
    if (name) loaded.set(name, bytes.length);
    return name ? serve(name, bytes) : bytes;
  });
  onTestFinished(() => spy.mockRestore());
  vi.resetModules();
  return { engine: await import("../../dist/index.js"), loaded };
}

/** 600 nodes where 26 would do. The guilty line is 5. */
export const CHAIN = `import tensorflow as tf
level = tf.ones([1000])
decay = tf.fill([1000], 0.999)
for step in range(594):
    level = level * decay  # é😀
print(tf.Session().run(level)[0])
`;

/** Runs tests/conformance/check.mjs, and gives its closing line with any failures before it. */
export function conformance(...args) {
  return new Promise((resolve) => {
    const command = ["tests/conformance/check.mjs", ...args];
    execFile(process.execPath, command, (_, stdout, stderr) => resolve((stderr + stdout).trim()));
  });
}

export const ALL_PASSED = /^\w+: [1-9]\d* passed, 0 failed$/;
