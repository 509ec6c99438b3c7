// Records programs on real TensorFlow through one record.py, since importing TensorFlow takes far
// longer than a program does.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const SCRIPT = fileURLToPath(new URL("record.py", import.meta.url));

/**
 * Gives a function that takes a file's name and folder, and gives what `spawnSync` would. Only one
 * call may be under way at a time. The recorder ends with this process, when its input closes.
 */
export function startRecorder(python) {
  const child = spawn(python, [SCRIPT, "--print", "-"]);
  const recordings = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let stderr = "";
  const note = (text) => {
    stderr = (stderr + text).slice(-200);
  };
  child.stderr.on("data", note);
  child.stdin.on("error", note);
  child.on("error", note);
  return async ([name], cwd) => {
    child.stdin.write(`${join(cwd, name)}\n`);
    const { value } = await recordings.next();
    return { stdout: value, stderr, status: value?.startsWith("{") ? 0 : 1 };
  };
}
