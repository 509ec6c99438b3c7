// The command line on a terminal: colour, progress, Ctrl-C, and a program's own escape codes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CHAIN, CLI, graphloop } from "./helpers.js";

const ESCAPE = "\x1b";
/** Node cannot open a terminal, so its pipes are made to say that they are one. */
const TERMINAL = {
  NODE_OPTIONS: "--import=data:text/javascript,process.stdout.isTTY=process.stderr.isTTY=true",
};

test.each([
  ["a terminal", TERMINAL, true],
  ["a terminal under NO_COLOR", { ...TERMINAL, NO_COLOR: "1" }, false],
  ["a pipe", {}, false],
  ["a pipe under FORCE_COLOR", { FORCE_COLOR: "1" }, true],
])("whether %s gets colour", (_, env, isColoured) => {
  const { stdout } = graphloop(["check", "-"], { input: CHAIN, env });
  expect(stdout).toContain("unrolled-loop");
  expect(stdout.includes(ESCAPE)).toBe(isColoured);
});

test("long work shows its progress on a terminal, and nowhere else", () => {
  const said = (env) =>
    graphloop(["run", "-", "--time-limit", "1"], { input: "while True: pass", env }).stderr;
  expect(said(TERMINAL)).toContain("running <stdin>: 0 nodes");
  expect(said({})).toMatch(/^Traceback/);
});

test("a program's escape codes are spelt out on a terminal, and left exact in a pipe", () => {
  const printed = (env) => graphloop(["run", "-"], { input: "print('\\x1b[2J')", env }).stdout;
  expect(printed(TERMINAL)).toBe("\\x1b[2J\n");
  expect(printed({})).toBe(`${ESCAPE}[2J\n`);
});

test("Ctrl-C stops the program, and still reports on what it built", async () => {
  const child = spawn(process.execPath, [CLI, "run", "-"], { env: {} });
  child.stdin.end(`${CHAIN}while True: pass`);
  await once(child.stdout, "data");
  child.kill("SIGINT");
  const [said, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect(status).toBe(2);
  expect(said).toMatch(/^Stopped\..*600 nodes.*unrolled-loop/s);
});
