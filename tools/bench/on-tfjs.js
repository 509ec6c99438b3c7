// `node on-tfjs.js PROGRAM`: prints a program's seconds and checksum on TensorFlow.js.
import { loadPeer } from "./peers.js";
import { TFJS_PROGRAMS } from "./tfjs-programs.js";

const tf = loadPeer("@tensorflow/tfjs-core");
loadPeer("@tensorflow/tfjs-backend-wasm").setThreadsCount(1);
tf.enableProdMode();
await tf.setBackend("wasm");
const work = TFJS_PROGRAMS[process.argv[2] ?? ""]?.(tf);
const started = performance.now();
const checksum = work?.();
console.log((performance.now() - started) / 1000, checksum);
