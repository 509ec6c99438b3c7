// The real TensorFlow that graphloop is compared with.
import { join } from "node:path";
import { condaPrefix } from "./conda.js";

/** @returns {string} the path of a Python that has TensorFlow 2.19, Keras 3 and tf-keras */
export function tensorflowPython() {
  return (
    process.env.GRAPHLOOP_TENSORFLOW ||
    join(
      condaPrefix("tensorflow", ["python=3.12", "tensorflow=2.19.1=cpu*", "tf-keras=2.19"]),
      "bin",
      "python",
    )
  );
}

/** @returns {string} the path of a Python 3.7 that has TensorFlow 1.14 */
export function tensorflow1Python() {
  return (
    process.env.GRAPHLOOP_TENSORFLOW_1 ||
    join(condaPrefix("tensorflow-1", ["python=3.7", "tensorflow=1.14"]), "bin", "python")
  );
}
