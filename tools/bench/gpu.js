// Two loops on WebGPU, beside TensorFlow.js's WebGPU backend on the same adapter, through Dawn.
import { readFileSync } from "node:fs";
import { builtEngine } from "../lib/engine.js";
import { duration, printTable, programPath, speedUp, timingIn } from "./measure.js";
import { loadPeer } from "./peers.js";

/**
 * Each program as TensorFlow.js would have it: its start, its turns, and one turn.
 * @type {Record<string, (tf: any) => [any[], number, (state: any[]) => any[]]>}
 */
const LOOPS = {
  "wide-loop": (tf) => [
    [tf.linspace(0, 1, 2 ** 20), tf.zeros([2 ** 20])],
    2000,
    ([x, v]) => {
      const next = tf.sub(v, tf.mul(tf.sub(x, 1), 0.001));
      return [tf.add(x, tf.mul(next, 0.001)), next];
    },
  ],
  "matmul-loop": (tf) => {
    const weight = tf.div(tf.reshape(tf.linspace(0, 1, 512 ** 2), [512, 512]), 512);
    return [
      [tf.ones([512, 512])],
      100,
      ([state]) => [tf.tanh(tf.add(tf.matMul(state, weight), 0.1))],
    ];
  },
};

/**
 * The best of four, as the Python programs take it.
 * @param {any} tf
 * @param {(typeof LOOPS)[string]} loop
 * @returns {Promise<import("./measure.js").Timing>}
 */
async function onTfjs(tf, loop) {
  const best = { seconds: Number.POSITIVE_INFINITY, checksum: 0 };
  for (let repeat = 0; repeat < 4; repeat++) {
    let [state, turns, turn] = loop(tf);
    const started = performance.now();
    for (; turns > 0; turns--) {
      const before = state;
      state = tf.tidy(() => turn(before));
      tf.dispose(before);
    }
    const values = /** @type {Float32Array} */ (await state[0].data());
    best.checksum = values.reduce((sum, value) => sum + value, 0);
    best.seconds = Math.min(best.seconds, (performance.now() - started) / 1000);
  }
  return best;
}

/** @returns {Promise<void>} */
export async function gpu() {
  const dawn = loadPeer("webgpu");
  Object.assign(globalThis, dawn.globals);
  const navigator = { gpu: dawn.create([]), userAgent: "Node" };
  Object.defineProperty(globalThis, "navigator", { value: navigator });
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter || adapter.info.isFallbackAdapter) {
    return console.log(
      "There is no GPU here, and a software adapter's times would say nothing of one.",
    );
  }
  const tf = loadPeer("@tensorflow/tfjs-core");
  loadPeer("@tensorflow/tfjs-backend-webgpu");
  await tf.setBackend("webgpu");
  const { run } = await builtEngine();
  const rows = [];
  for (const [name, loop] of Object.entries(LOOPS)) {
    const report = await run(readFileSync(programPath(`${name}.tf2.py`), "utf8"), {
      backend: "webgpu",
    });
    const [ours, theirs] = [timingIn(report.stdout), await onTfjs(tf, loop)];
    const times = [duration(theirs.seconds), duration(ours.seconds)];
    rows.push([
      `\`${name}\``,
      ...times,
      speedUp(name, ours, theirs),
      `${report.device?.dispatches}`,
    ]);
  }
  console.log(adapter.info.device, adapter.info.description);
  printTable(
    [
      "Program",
      `TensorFlow.js ${tf.version_core} (WebGPU)`,
      "graphloop",
      "Ratio",
      "Dispatches in four runs",
    ],
    rows,
  );
  tf.removeBackend("webgpu");
}
