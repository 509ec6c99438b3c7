// The multiply loop on TensorFlow.js's WebAssembly backend, which has no loop of its own to offer.
import { onGraphloop } from "./against-tensorflow.js";
import { duration, printTable, speedUp } from "./measure.js";
import { loadPeer } from "./peers.js";

/** @returns {Promise<void>} */
export async function againstTfjs() {
  const tf = loadPeer("@tensorflow/tfjs-core");
  loadPeer("@tensorflow/tfjs-backend-wasm");
  await tf.setBackend("wasm");
  const decay = tf.tensor(Array.from({ length: 1000 }, (_, i) => 1 - (i % 4) / 2 ** 20));
  let level = tf.ones([1000]);
  const started = performance.now();
  for (let step = 0; step < 1e6; step++) {
    const next = tf.mul(level, decay);
    level.dispose();
    level = next;
  }
  const [checksum] = tf.sum(level).dataSync();
  const theirs = { checksum, seconds: (performance.now() - started) / 1000 };
  const ours = onGraphloop("multiply-loop.tf2.py");
  printTable(
    ["Program", `TensorFlow.js ${tf.version_core} (wasm)`, "graphloop", "Ratio"],
    [
      [
        "`multiply-loop`",
        duration(theirs.seconds),
        duration(ours.seconds),
        speedUp("multiply-loop", ours, theirs),
      ],
    ],
  );
}
