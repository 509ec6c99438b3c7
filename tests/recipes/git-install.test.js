// The manual's command for installing from git, on this repository's last commit. It builds the
// engine from nothing.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { CHAIN, scratchFolder } from "../node/helpers.js";

test("an install from git gives the command, the API and the site", { timeout: 3_600_000 }, () => {
  const [, command] = readFileSync("docs/start.md", "utf8").match(/^(npm install .*git\+)URL$/m);
  const commit = execSync("git rev-parse HEAD", { encoding: "utf8" }).trim();
  const cwd = scratchFolder({
    "package.json": "{}",
    "train.py": CHAIN,
    "use.mjs": 'import { run } from "graphloop";\nconsole.log((await run("print(6 * 7)")).stdout);',
  });
  const shell = (line) => execSync(line, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  shell(`${command}${pathToFileURL(resolve("."))}#${commit}`);

  expect(shell("npx --no graphloop fix train.py")).toContain("tf.while_loop");
  expect(shell("node use.mjs").trim()).toBe("42");
  expect(existsSync(join(cwd, "node_modules/graphloop/dist/site/embed.js"))).toBe(true);
});
