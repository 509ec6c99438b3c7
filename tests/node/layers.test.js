// Holds the C++ to the layers of docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const BELOW_MODULES = ["base", "tensor", "graph", "exec", "python"];
const MAY_INCLUDE = {
  base: [],
  saved: ["base"],
  tensor: ["base"],
  graph: ["base", "tensor"],
  exec: ["base", "tensor", "graph"],
  python: ["base"],
  modules: BELOW_MODULES,
  advice: [...BELOW_MODULES, "modules"],
  api: [...BELOW_MODULES, "modules", "advice"],
};

test("includes go one way", () => {
  const sources = readdirSync("cpp", { recursive: true }).filter((path) => /\.(cpp|h)$/.test(path));
  const upward = sources.flatMap((path) => {
    const [layer] = path.split("/");
    return Array.from(readFileSync(`cpp/${path}`, "utf8").matchAll(/^#include "(\w+)\/.*/gm))
      .filter(([, other]) => other !== layer && !MAY_INCLUDE[layer].includes(other))
      .map(([line]) => `${path}: ${line}`);
  });
  expect(sources.length).toBeGreaterThan(0);
  expect(upward).toEqual([]);
});
