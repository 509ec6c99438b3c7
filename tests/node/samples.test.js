// Runs the code samples of the README and the manual. The browser's tests have the embed's recipes.
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { check, run } from "../../dist/index.js";
import { scripts } from "../../package.json";
import { CHAIN, graphloop, PAGES, scratchFolder } from "./helpers.js";

const samples = PAGES.flatMap((page) => {
  const text = readFileSync(page, "utf8");
  return Array.from(text.matchAll(/^(`{3,})(\w*)(.*)\n([\s\S]*?)^\1$/gm), (found) => {
    const [, , language, marks, code] = found;
    const place = `${page}:${text.slice(0, found.index).split("\n").length}`;
    return { page, place, language, code, isLive: marks.includes("graphloop") };
  });
}).filter(({ page, isLive }) => isLive || page !== "docs/embed.md");
const samplesIn = (wanted) => samples.filter(({ language }) => language === wanted);

test("there are samples to run", () => {
  for (const language of ["js", "python", "sh"]) expect(samplesIn(language)).not.toEqual([]);
});

test.each(samplesIn("js"))("$place prints what its comments say", ({ code }) => {
  const promised = Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => line);
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0" };
  const printed = execFileSync(process.execPath, ["--input-type=module"], { input: code, env });
  expect(String(printed).trimEnd().split("\n")).toEqual(promised);
});

test.each(samplesIn("python"))(
  "$place is Python that graphloop takes",
  async ({ code, isLive }) => {
    if (isLive) return expect((await run(code)).error).toBeNull();
    // A fragment leaves names undefined, and so is sketched.
    const { error, basis } = await check(code, { limits: { nodes: 10_000 } });
    if (error && error.limit !== "nodes")
      expect([error.type, basis]).toEqual(["NameError", "sketch"]);
  },
);

test.each(samplesIn("sh"))("$place has commands that work", ({ page, code }) => {
  const program = CHAIN.replace("594", "80");
  // A function that the page shows is in a file of its name.
  const shown = samplesIn("python")
    .filter((sample) => sample.page === page)
    .map((sample) => [`${sample.code.match(/def (\w+)/)?.[1]}.py`, sample.code]);
  const files = { ...Object.fromEntries(shown), "train.py": program, "src/model.py": program };
  const cwd = scratchFolder(files);
  symlinkSync(resolve("tests"), join(cwd, "tests"));
  for (const line of code.trim().split("\n")) {
    const words = line.replace(/^npx |\s+#.*/g, "").match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
    const [name, ...args] = words.map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
    if (name === "npm") {
      // These are what runs the tests, so it is enough that they exist.
      expect(scripts).toHaveProperty([args[0] === "run" ? args[1] : args[0]]);
    } else {
      expect(name, line).toBe("graphloop");
      const { status, stderr } = graphloop(args, { cwd });
      expect(status, `${line}\n${stderr}`).toBe(args[0] === "check" ? 1 : 0);
    }
  }
});
