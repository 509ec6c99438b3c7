import { expect, test } from "vitest";
import { expectSameNumbers, LOOPS } from "../programs/gpu-loops.js";
import { FED_AND_KEPT, MATMUL_LOOP, OPS } from "../programs/gpu-ops.js";
import { usePlayground } from "./harness.js";

const open = usePlayground();

/** Counts calls of the browser's own API, so that the engine's word is not the only evidence. */
function countDispatches() {
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  globalThis.dispatches = 0;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...size) {
    globalThis.dispatches += 1;
    dispatchWorkgroups.apply(this, size);
  };
}

function runOn(playground, backend) {
  return playground.reportAfter(() => playground.page.getByLabel("Backend").selectOption(backend));
}

test("the fixed million-turn loop runs on WebGPU, and agrees with the CPU", async () => {
  const playground = await open();
  await playground.run(`import tensorflow as tf
a = tf.linspace(1.0, 2.0, 1000)
b = 1.0 - tf.cast(tf.range(1000) % 4, tf.float32) / 2.0**20
for i in range(int(1e6)):
    a = a * b
print(tf.Session().run(a).tolist())
`);
  const onCpu = await playground.reportAfter(() => playground.button(/^Fix:/).first().click());
  expect(await playground.source).toContain("tf.while_loop");

  const [worker] = playground.page.workers();
  await worker.evaluate(countDispatches);
  const onGpu = await runOn(playground, "webgpu");
  expect(onGpu).toMatchObject({ backend: "webgpu", error: null });
  expect(JSON.stringify(onGpu.fallbacks)).not.toContain("This loop");
  expect(onGpu.device.dispatches).toBeGreaterThan(0);
  expect(await worker.evaluate(() => globalThis.dispatches)).toBe(onGpu.device.dispatches);
  expect(JSON.parse(onGpu.stdout)).toHaveLength(1000);
  expectSameNumbers(onGpu.stdout, onCpu.stdout);
  expect(await playground.status.innerText()).toContain("on WebGPU");
});

test.each(Object.entries({ ...LOOPS, ...OPS }))(
  "WebGPU agrees with Eigen on %s",
  async (_, source) => {
    const playground = await open({ draft: source });
    const reference = await runOn(playground, "eigen");
    const onGpu = await runOn(playground, "webgpu");
    expect(onGpu).toMatchObject({ error: null, fallbacks: [] });
    expect(onGpu.device.dispatches).toBeGreaterThan(0);
    expectSameNumbers(onGpu.stdout, reference.stdout);
  },
);

test("a feed crosses to the device at each run, and a variable stays there", async () => {
  const reports = [];
  for (const draft of FED_AND_KEPT) reports.push(await runOn(await open({ draft }), "webgpu"));
  const [fed, kept] = reports;
  expectSameNumbers(kept.stdout, fed.stdout);
  expect(fed.device.bytesToDevice).toBeGreaterThanOrEqual(200 * 4000);
  expect(kept.device.bytesToDevice + kept.device.bytesFromDevice).toBeLessThan(3 * 4000);
  expect(kept.device.peakBytes).toBeLessThan(5 * 4000);
});

test("a counted loop of matmuls reads nothing back until it ends", async () => {
  const playground = await open({ draft: MATMUL_LOOP });
  const reference = await runOn(playground, "eigen");
  const onGpu = await runOn(playground, "webgpu");
  expectSameNumbers(onGpu.stdout, reference.stdout);
  expect(onGpu.device.dispatches).toBeGreaterThan(600);
  expect(onGpu.device.bytesFromDevice).toBe(16 * 64 * 4);
});

test("an op that the device cannot run is named, and gets its inputs back", async () => {
  const playground = await open({
    draft: `import tensorflow as tf
print(tf.Session().run(tf.cumsum(tf.cast(tf.ones([1000]), tf.float64)))[-1])
`,
  });
  const report = await runOn(playground, "webgpu");
  expect(report.stdout).toBe("1000.0\n");
  expect(JSON.stringify(report.fallbacks)).toContain("Cast ran on the CPU: WebGPU has no float64");
});

const HALVING = (dtype) => `import tensorflow as tf
x = tf.fill([64], tf.constant(1024, tf.${dtype}))
print(tf.Session().run(tf.while_loop(lambda i, x: i < 5000, lambda i, x: (i + 1, x * 0.5 + 1), (0, x))[1])[0])
`;

test("a float64 loop runs on the CPU, and the page says why", async () => {
  const playground = await open({ draft: HALVING("float64") });
  const report = await runOn(playground, "webgpu");
  expect(report.stdout).toBe("2.0\n");
  expect(await playground.page.locator(".note").innerText()).toContain("WebGPU has no float64");
});

test.each([
  ["no adapter", "GPU.prototype.requestAdapter = async () => null", "found no adapter"],
  [
    "a device that is lost",
    `const { requestDevice } = GPUAdapter.prototype;
     GPUAdapter.prototype.requestDevice = async function () {
       const device = await requestDevice.call(this);
       device.queue.submit = () => device.destroy();
       return device;
     }; 0`,
    "GPU",
  ],
])("with %s the run finishes on the CPU, with a note", async (_, sabotage, note) => {
  const playground = await open({ draft: HALVING("float32") });
  await playground.page.workers()[0].evaluate(`${sabotage}; undefined`);
  expect((await runOn(playground, "webgpu")).stdout).toBe("2.0\n");
  expect(await playground.page.locator(".note").innerText()).toContain(note);
});
