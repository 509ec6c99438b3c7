// A finding comes from what a program does, and never from what it calls things.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { check } from "../../dist/index.js";
import { misleadingName, plainName, renamed } from "../programs/renamer.js";

const PROGRAMS = ["loops", "reports", "healthy", "sketch"]
  .map((folder) => `tests/conformance/${folder}`)
  .concat("tests/fixes")
  .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
  .filter((path) => path.endsWith(".py"));

async function verdictOn(source) {
  const { mode, basis, error, findings } = await check(source);
  return {
    mode,
    basis,
    error: error && `${error.type} at ${error.lines}`,
    findings: findings.map(({ rule, severity, lines }) => `${severity} ${rule} at ${lines}`),
  };
}

test("the renamer changes what the program binds, and nothing of a library's", () => {
  const source = `import os.path, tensorflow as tf
from math import sqrt
class Net:
    def __init__(self, name=None):
        self.train = tf.train.Saver(name=name)
    def twice(self, x):
        return [sqrt(y) for y in x], len(os.path.sep), f"{self.train}"
Net(name="a").twice(x=undefined)
`;
  expect(renamed(source, plainName)).toBe(`import os.path, tensorflow as q0
from math import sqrt as q1
class q2:
    def __init__(q3, q4=None):
        q3.q5 = q0.train.Saver(name=q4)
    def q6(q3, q7):
        return [q1(q8) for q8 in q7], len(os.path.sep), f"{q3.q5}"
q2(q4="a").q6(q7=undefined)
`);
});

test.each(PROGRAMS)("%s has the same findings under other names", async (path) => {
  const source = readFileSync(path, "utf8");
  const expected = await verdictOn(source);
  for (const nameAt of [plainName, misleadingName]) {
    const other = renamed(source, nameAt);
    expect(other).not.toBe(source);
    expect(await verdictOn(other), other).toEqual(expected);
  }
});
