// What `fix` does to files: a diff that git applies, and writing that loses nothing.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHAIN, graphloop, scratchFolder } from "./helpers.js";

const PLAIN = CHAIN.replace("😀", "");
/** Its fixes edit both files. */
const PAIR = { "main.py": `import model\n${PLAIN}`, "model.py": PLAIN };

/** Every file under a folder but git's own, a byte to a character. */
function contentsOf(folder) {
  const files = fs
    .readdirSync(folder, { recursive: true })
    .filter((path) => !path.startsWith(".git/") && fs.statSync(join(folder, path)).isFile());
  return Object.fromEntries(
    files.map((path) => [path, fs.readFileSync(join(folder, path), "latin1")]),
  );
}

describe("the diff", () => {
  const git = (cwd, args, input) => spawnSync("git", args, { cwd, input, encoding: "utf8" });

  test("leaves every kind of file as --write does", () => {
    const cells = [{ cell_type: "code", source: PLAIN.split(/(?<=\n)/) }];
    const files = {
      "with space.py": PLAIN,
      'é "quoted"\n.py': PLAIN,
      "mark.py": `\uFEFF${PLAIN.replace(/.*\n/, "")}`,
      "crlf.py": PLAIN.replaceAll("\n", "\r\n"),
      "latin.py": Buffer.from(`# coding: latin-1\n${PLAIN}`, "latin1"),
      "wide.py": Buffer.from(`\uFEFF${PLAIN}`, "utf16le"),
      "unended.py": PLAIN.trimEnd(),
      "book.ipynb": JSON.stringify({ cells }, null, 1),
      "two/a.py": "import shared\n",
      "two/b.py": "import shared\n",
      "two/shared.py": PLAIN,
    };
    const [patched, written] = [scratchFolder(files), scratchFolder(files)];
    const before = contentsOf(patched);
    const { stdout } = graphloop(["fix", "."], { cwd: patched, encoding: "buffer" });
    expect(git(patched, ["apply"], stdout).status).toBe(0);
    expect(graphloop(["fix", ".", "--write"], { cwd: written }).status).toBe(0);
    const after = contentsOf(patched);
    expect(after).toEqual(contentsOf(written));
    expect(Object.keys(files).filter((name) => after[name] === before[name])).toEqual([
      "two/a.py",
      "two/b.py",
    ]);
  });

  test.each([
    ["a name in a folder", () => "old/a.py"],
    ["an absolute path", (cwd) => join(cwd, "old/a.py")],
    ["a link", () => "./link.py"],
  ])("patches the file that %s leads to, and no namesake", (_, pathIn) => {
    const top = scratchFolder({ "a.py": PLAIN, "src/a.py": PLAIN, "src/old/a.py": PLAIN });
    const cwd = join(top, "src");
    fs.symlinkSync("old/a.py", join(cwd, "link.py"));
    git(top, ["init"]);
    const { stdout } = graphloop(["fix", pathIn(cwd)], { cwd });
    expect(stdout).toMatch(/^--- a\/old\/a\.py\n\+\+\+ b\/old\/a\.py\n@@ /);
    expect(git(cwd, ["apply"], stdout).status).toBe(0);
    const fixed = Object.entries(contentsOf(top)).filter(([, text]) => text.includes("while_loop"));
    expect(fixed.map(([name]) => name).sort()).toEqual(["src/link.py", "src/old/a.py"]);
  });
});

describe("fix --write", () => {
  /** Runs it on PAIR, with `act` done just after the first call of `fs[call]` that names `file`. */
  function writeWhile(call, file, act) {
    const cwd = scratchFolder(PAIR);
    const before = contentsOf(cwd);
    const hook = `const fs = require("node:fs");
const original = fs.${call};
fs.${call} = (...args) => {
  const result = original(...args);
  if (args.some((arg) => String(arg).endsWith("${file}"))) {
    fs.${call} = original;
    ${act};
  }
  return result;
};`;
    const preload = join(scratchFolder({ "hook.cjs": hook }), "hook.cjs");
    const env = { NODE_OPTIONS: `--require "${preload}"` };
    const ran = graphloop(["fix", "--write", "main.py"], { cwd, env });
    return { ...ran, before, after: contentsOf(cwd) };
  }

  test.each(Object.keys(PAIR))("writes nothing if %s has grown meanwhile", (file) => {
    const append = `fs.appendFileSync("${file}", "# mine")`;
    const { status, stderr, before, after } = writeWhile("readFileSync", file, append);
    expect(status).toBe(2);
    expect(stderr).toContain(`cannot write ${file}: it changed meanwhile`);
    expect(after).toEqual({ ...before, [file]: `${before[file]}# mine` });
  });

  test("puts the first file back if the second cannot be replaced", () => {
    const fail = 'fs.renameSync = () => { throw new Error("busy"); }';
    const { status, stderr, before, after } = writeWhile("renameSync", "main.py", fail);
    expect([status, stderr]).toEqual([2, "error: cannot write model.py: busy\n"]);
    expect(after).toEqual(before);
  });

  test("finishes writing before a signal ends it", () => {
    const { signal, after } = writeWhile("renameSync", "main.py", "process.kill(process.pid)");
    const fixed = expect.stringContaining("while_loop");
    expect([signal, after]).toEqual(["SIGTERM", { "main.py": fixed, "model.py": fixed }]);
  });

  test("writes nothing if one file is read-only", () => {
    const cwd = scratchFolder(PAIR);
    const before = contentsOf(cwd);
    fs.chmodSync(join(cwd, "model.py"), 0o444);
    expect(graphloop(["fix", "--write", "main.py"], { cwd })).toMatchObject({
      status: 2,
      stderr: "error: cannot write model.py: it is read-only\n",
    });
    expect(contentsOf(cwd)).toEqual(before);
  });

  test("keeps modes, owners and links", () => {
    const cwd = scratchFolder({ "main.py": PAIR["main.py"], "real.py": PLAIN });
    const at = (name) => join(cwd, name);
    fs.symlinkSync("real.py", at("model.py"));
    fs.linkSync(at("main.py"), at("twin.py"));
    fs.chmodSync(at("real.py"), 0o750);
    if (process.getuid() === 0) fs.chownSync(at("real.py"), 1234, 1234);
    const { mode, uid, gid } = fs.statSync(at("real.py"));
    graphloop(["fix", "--write", "main.py"], { cwd });
    expect(Object.values(contentsOf(cwd))).toEqual(
      Array(4).fill(expect.stringContaining("while_loop")),
    );
    expect(fs.readlinkSync(at("model.py"))).toBe("real.py");
    expect(fs.statSync(at("real.py"))).toMatchObject({ mode, uid, gid });
  });
});
