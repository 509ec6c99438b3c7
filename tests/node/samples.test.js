// Runs the code samples of the README and the manual. The browser's tests have those in HTML.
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
});
const samplesIn = (wanted) => samples.filter(({ language }) => language === wanted);
/** The embed's page has settings for other tools, which are no programs by themselves. */
const isRecipe = ({ page, isLive }) => page === "docs/embed.md" && !isLive;
const programsIn = (language) => samplesIn(language).filter((sample) => !isRecipe(sample));

const printedBy = (input) => {
  const env = { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0" };
  return String(execFileSync(process.execPath, ["--input-type=module"], { input, env }));
};

test("there are samples to run", () => {
  for (const language of ["js", "python", "sh"]) expect(samplesIn(language)).not.toEqual([]);
});

test.each(programsIn("js"))("$place prints what its comments say", ({ code }) => {
  const promised = Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, line]) => line);
  expect(printedBy(code).trimEnd().split("\n")).toEqual(promised);
});

test("the recipes for markdown-it and VitePress make an embed of the manual's fence", () => {
  const [plain, vitePress] = samplesIn("js").filter(isRecipe);
  const render = `console.log(md.render(${JSON.stringify(samplesIn("markdown")[0].code)}));`;
  const configured = `${vitePress.code.replace("export default", "const site =")}
    const md = (await import("markdown-it")).default();
    site.markdown.config(md);`;
  for (const code of [plain.code, configured])
    expect(printedBy(code + render)).toMatch(/<graphloop-playground .*autorun.*data-setup/s);
});

test.each(programsIn("python"))(
  "$place is Python that graphloop takes",
  async ({ code, isLive }) => {
    if (isLive) return expect((await run(code)).error).toBeNull();
    // A fragment leaves names undefined, and so is sketched.
    const { error, basis } = await check(code, { limits: { nodes: 10_000 } });
    if (error && error.limit !== "nodes")
      expect([error.type, basis]).toEqual(["NameError", "sketch"]);
  },
);

/** Recording and `--python` need a real TensorFlow, so tests/tensorflow has those commands. */
const shellSamples = samplesIn("sh").filter(({ code }) => !/graphloop record|--python/.test(code));

test.each(shellSamples)("$place has commands that work", ({ page, code }) => {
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
