// Joins the modules of web/probe into the one file that users get.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.js";

export const PROBE_NAME = "graphloop_probe.py";
const FUTURE = "from __future__ import annotations\n";
const OWN_IMPORT = /^from \.(\w+) import (?:\([^)]*\)|.*)\n/gm;

/** @returns {string} each module after those that it imports, under the package's own docstring */
export function probeText() {
  /** @type {Map<string, string>} */
  const texts = new Map();
  /** @param {string} name */
  const add = (name) => {
    if (texts.has(name)) return;
    const text = readFileSync(join(ROOT, "web", "probe", `${name}.py`), "utf8");
    for (const [, other = ""] of text.matchAll(OWN_IMPORT)) add(other);
    texts.set(name, text.replace(OWN_IMPORT, ""));
  };
  add("__init__");
  const parts = [...texts.values()].map((text) => text.split(FUTURE));
  const [docstring] = parts.at(-1) ?? [];
  const bodies = parts.map(([about, code]) => (about === docstring ? code : `${about}${code}`));
  return `${docstring}${FUTURE}\n${bodies.join("\n\n")}`;
}

/** @type {import("vite").Plugin} */
export const probeFile = {
  name: "probe-file",
  applyToEnvironment: ({ name }) => name === "client",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: PROBE_NAME, source: probeText() });
  },
};
