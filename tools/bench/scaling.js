// What ten times the nodes costs.
import { figure, median, printTable, timeCommand } from "./measure.js";

const chain = (/** @type {number} */ turns) => `import time
import tensorflow as tf
a = tf.ones([1000])
b = tf.ones([1000])
started = time.perf_counter()
for i in range(${turns}):
    a = a * b
built = time.perf_counter()
tf.Session().run(a)
print(built - started, time.perf_counter() - built)
`;

/**
 * The medians of five fresh processes.
 * @param {number} turns
 * @returns {Record<string, number>}
 */
function costs(turns) {
  const runs = Array.from({ length: 5 }, () => {
    const { report, seconds } = timeCommand(["check", "-"], chain(turns));
    const [build = 0, run = 0] = report.stdout.split(" ").map(Number);
    return {
      "Build (s)": build,
      "Plan and run (s)": run,
      "Start, diagnose and report (s)": seconds - build - run,
      "The whole command (s)": seconds,
      "Memory of the graph (MB)": report.memory.engineGraphBytes / 2 ** 20,
      "Bytes a node": report.memory.engineGraphBytes / turns,
    };
  });
  const entries = runs.flatMap(Object.entries);
  return Object.fromEntries(
    entries.map(([name]) => [
      name,
      median(entries.filter(([other]) => other === name).map(([, value]) => value)),
    ]),
  );
}

/** @returns {void} */
export function scaling() {
  const [small, large] = [costs(1e5), costs(1e6)];
  const rows = Object.entries(small).map(([name, few]) => {
    const many = large[name] ?? Number.NaN;
    return [name, figure(few), figure(many), `${figure(many / few)}x`];
  });
  printTable(["`a = a * b`", "100,000 nodes", "1,000,000 nodes", "Ratio"], rows);
}
