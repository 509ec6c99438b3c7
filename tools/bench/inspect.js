// How long large saved graphs take to open, on the command line and in the page.
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../lib/chromium.js";
import { startPlayground, storedDraft } from "../lib/playground.js";
import { ROOT, SetupError } from "../lib/shell.js";
import { duration, PLAIN_ENVIRONMENT, printTable } from "./measure.js";
import { watchForFreezes } from "./page.js";

const GIGABYTE = 2 ** 30;
const TELL_USAGE =
  'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

// Messages are built as strings with a character for each byte.
/** @type {(value: number) => string} */
const varint = (value) =>
  value < 128
    ? String.fromCharCode(value)
    : String.fromCharCode(128 + (value % 128)) + varint(Math.floor(value / 128));
/** @type {(number: number, contents: string) => string} */
const field = (number, contents) => varint(8 * number + 2) + varint(contents.length) + contents;
/** @type {(name: string, value: string) => string} */
const attr = (name, value) => field(5, field(1, name) + field(2, value));
/** @type {(name: string, op: string, inputs: string[], attrs: string) => string} */
const node = (name, op, inputs, attrs) =>
  field(1, field(1, name) + field(2, op) + inputs.map((each) => field(3, each)).join("") + attrs);

const FLOAT = "\x30\x01";
const OF_FLOATS = attr("T", FLOAT);

/** @type {(count: number) => string} */
function floats(count) {
  const shape = field(2, field(2, `\x08${varint(count)}`));
  const tensor = `\x08\x01${shape}${field(4, "\x01".repeat(4 * count))}`;
  return attr("dtype", FLOAT) + attr("value", field(8, tensor));
}

const ROW = floats(8);

/** @type {Record<string, { nodes: number, turn(i: number): string }>} */
const GRAPHS = {
  "16 constants": { nodes: 1, turn: (i) => node(`Const_${i}`, "Const", [], floats(2 ** 24)) },
  "A `ScatterNdUpdate` at each step": {
    nodes: 3,
    turn(i) {
      const name = `ScatterNdUpdate_${i}`;
      const inputs = [`${name}/indices`, `${name}/updates`];
      const constants = inputs.map((each) => node(each, "Const", [], ROW)).join("");
      return constants + node(name, "ScatterNdUpdate", ["table", ...inputs], OF_FLOATS);
    },
  },
  "A chain of `Mul`": {
    nodes: 1,
    turn: (i) => node(`mul_${i}`, "Mul", [i ? `mul_${i - 1}` : "table", "table"], OF_FLOATS),
  },
};

/**
 * Writes a .meta file, with turn after turn until it has enough bytes or nodes.
 * @param {string} path
 * @param {(typeof GRAPHS)[string]} graph
 * @param {number} mostNodes
 * @returns {{ nodes: number, bytes: number }}
 */
function writeMeta(path, graph, mostNodes = Infinity) {
  const file = openSync(path, "w");
  // A varint may be padded, which leaves room for the graph's length.
  const header = (/** @type {number} */ length) =>
    `${field(1, field(5, "1.14.0"))}\x12${varint(length + 2 ** 35).slice(0, 5)}\x00`;
  writeSync(file, header(0), null, "latin1");
  let [turns, bytes, batch] = [0, 0, node("table", "VariableV2", [], attr("dtype", FLOAT))];
  for (let isLast = false; !isLast; ) {
    batch += graph.turn(turns++);
    isLast = bytes + batch.length >= GIGABYTE || turns * graph.nodes >= mostNodes;
    if (batch.length < 2 ** 16 && !isLast) continue;
    bytes += writeSync(file, batch, null, "latin1");
    batch = "";
  }
  writeSync(file, header(bytes), 0, "latin1");
  closeSync(file);
  return { nodes: 1 + turns * graph.nodes, bytes };
}

/**
 * @param {string} path
 * @param {{ nodes: number, bytes: number }} written
 * @returns {string[]} its nodes, and the process's time and memory
 */
function timeCommandLine(path, written) {
  const command = [join(ROOT, "dist/cli.js"), "inspect", path, "--json"];
  const started = performance.now();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", `data:text/javascript,${TELL_USAGE}`, ...command],
    { env: PLAIN_ENVIRONMENT, encoding: "utf8" },
  );
  const seconds = (performance.now() - started) / 1000;
  const { graphs, findings } = JSON.parse(stdout);
  if (graphs[0]?.nodes !== written.nodes || graphs[0].bytes !== written.bytes || !findings[0])
    throw new SetupError(`The report on ${path} is wrong: ${stdout.slice(0, 400)}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  const times = [seconds, (userCPUTime + systemCPUTime) / 1e6].map(duration);
  return [written.nodes.toLocaleString("en"), ...times, `${Math.round(maxRSS / 1024)} MB`];
}

/**
 * @param {string} path
 * @returns {Promise<string[]>} the time until its picture shows, and the longest pause
 */
async function timePage(path) {
  const browser = await launchChromium();
  const { url, stop } = await startPlayground();
  try {
    const tab = await browser.newPage();
    await tab.addInitScript(
      ({ name, value }) => localStorage.setItem(name, value),
      storedDraft({ source: "" }),
    );
    await tab.goto(url);
    await tab.locator('[data-phase="done"]').waitFor();
    const watch = await tab.evaluateHandle(watchForFreezes);
    const started = performance.now();
    await tab.locator("#picker").setInputFiles(path);
    await tab.locator(".box.loop").waitFor();
    const seconds = (performance.now() - started) / 1000;
    await tab.locator(".box.loop").click();
    await tab.locator(".box.rest").waitFor();
    return [duration(seconds), `${Math.round(await watch.evaluate(({ end }) => end()))} ms`];
  } finally {
    stop();
    await browser.close();
  }
}

/** @returns {Promise<void>} */
export async function inspectSaved() {
  const folder = mkdtempSync(join(tmpdir(), "graphloop-"));
  const path = join(folder, "model.meta");
  try {
    const graphs = Object.entries(GRAPHS);
    printTable(
      ["A .meta file of 1 GB", "Nodes", "Time", "Processor time", "Peak memory"],
      graphs.map(([name, graph]) => [name, ...timeCommandLine(path, writeMeta(path, graph))]),
    );
    const rows = [];
    for (const [name, graph] of graphs.slice(1)) {
      writeMeta(path, graph, 1e6);
      rows.push([name, ...(await timePage(path))]);
    }
    printTable(["A million nodes in the page", "Until it is drawn", "Longest pause"], rows);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
