// The WebGPU backend in the page, on the browser's software adapter, against the CPU.
import { expect, test } from "vitest";
import { expectSameNumbers, LOOPS } from "../programs/gpu-loops.js";
import {
  FED_AND_KEPT,
  KEPT_RESOURCE,
  MATMUL_LOOP,
  OPS,
  untilSettled,
} from "../programs/gpu-ops.js";
import { expectSameOverRange, RANGES } from "../programs/gpu-ranges.js";
import { BAD_ARGUMENTS, DATASETS, LAYERS, STEPS } from "../programs/gpu-training.js";
import { randomGraphs } from "../programs/random-programs.js";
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

/** The page's time limit counts the wait for the adapter, and on a busy machine this one is slow. */
async function openUnhurried(source) {
  const playground = await open();
  const workbench = playground.page.locator("graphloop-workbench");
  await playground.reportAfter(() =>
    workbench.evaluate((it, text) => it.open(text, { limits: { seconds: 600 } }), source),
  );
  return playground;
}

function runOn(playground, backend) {
  return playground.reportAfter(() => playground.page.getByLabel("Backend").selectOption(backend));
}

test("the fixed million-turn loop runs on WebGPU, and agrees with the CPU", async () => {
  const playground = await open();
  await playground.run(`import tensorflow as tf
a = tf.linspace(1.0, 2.0, 100)
b = 1.0 - tf.cast(tf.range(100) % 4, tf.float32) / 2.0**20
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
  expect(JSON.parse(onGpu.stdout)).toHaveLength(100);
  expectSameNumbers(onGpu.stdout, onCpu.stdout);
  expect(await playground.status.innerText()).toContain("on WebGPU");
});

/** Runs a program on each backend, holds all to Eigen's numbers, and gives WebGPU's report. */
async function agreedOnAllBackends(source) {
  const playground = await openUnhurried(source);
  const reference = await runOn(playground, "eigen");
  expect(reference.error).toBeNull();
  let report;
  for (const backend of ["wasm", "webgpu"]) {
    report = await runOn(playground, backend);
    expect(report).toMatchObject({ backend, error: null });
    expectSameNumbers(report.stdout, reference.stdout);
  }
  expect(report.device.dispatches).toBeGreaterThan(0);
  return report;
}

test.each(Object.entries({ ...LOOPS, ...OPS, ...LAYERS }))(
  "the backends agree on %s",
  async (_, source) => {
    expect((await agreedOnAllBackends(source)).fallbacks).toEqual([]);
  },
);

async function expectEigensResults(playground) {
  const reference = await runOn(playground, "eigen");
  const report = await runOn(playground, "webgpu");
  expect(report).toMatchObject({ backend: "webgpu", error: null, fallbacks: [] });
  expect(report.device.dispatches).toBeGreaterThanOrEqual(report.stdout.trim().split("\n").length);
  expectSameOverRange(report.stdout, reference.stdout);
}

test.each(Object.entries(RANGES))("WebGPU has Eigen's results for %s", async (_, source) => {
  await expectEigensResults(await openUnhurried(source));
});

/** Makes the adapter's quotients and square roots as far out as WGSL allows. */
function roughenArithmetic() {
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function ({ code }) {
    const rough = code
      .replace(/\/ (f32\(|s\d)/g, "* 0.9999997 $&")
      .replace(/\bsqrt\(/g, "0.9999996 * $&");
    globalThis.roughened ||= rough !== code;
    return createShaderModule.call(this, { code: rough });
  };
}

test("whole numbers, // and % are exact on an adapter that rounds badly", async () => {
  const playground = await open({ draft: RANGES["results that are whole numbers"] });
  const [worker] = playground.page.workers();
  await worker.evaluate(roughenArithmetic);
  await expectEigensResults(playground);
  expect(await worker.evaluate(() => globalThis.roughened)).toBe(true);
});

test.each(Object.entries(STEPS))("%s stays on the device", async (_, source) => {
  const { fallbacks, device } = await agreedOnAllBackends(source);
  expect(fallbacks).toEqual([]);
  // Losses and metrics come back, and no weight or activation.
  expect(device.bytesFromDevice).toBeLessThan(1000);
});

test("a dataset's function reads a variable that was on the device", async () => {
  await agreedOnAllBackends(DATASETS);
});

test("bad arguments raise the CPU's errors", async () => {
  const playground = await open({ draft: BAD_ARGUMENTS });
  const { stdout } = await runOn(playground, "eigen");
  expect(stdout).not.toContain("no error");
  expect(await runOn(playground, "webgpu")).toMatchObject({ stdout, error: null });
});

function answerLate() {
  const { onSubmittedWorkDone } = GPUQueue.prototype;
  GPUQueue.prototype.onSubmittedWorkDone = async function () {
    await new Promise((resolve) => setTimeout(resolve, 500));
    return onSubmittedWorkDone.call(this);
  };
}

test.each([
  ["a loop", "tf.while_loop(lambda i, x: i < 5000, lambda i, x: (i + 1, x * 0.5), (0, x))"],
  ["work that nothing reads", "tf.Variable(x).initializer"],
])("the time in the report includes the wait for %s", async (_, fetch) => {
  const playground = await open({
    draft: `import tensorflow as tf\nx = tf.sin(tf.range(1000.0))\ntf.Session().run(${fetch})\n`,
  });
  await playground.page.workers()[0].evaluate(answerLate);
  expect((await runOn(playground, "webgpu")).seconds).toBeGreaterThan(0.45);
});

test("a tensor past WebGPU's default limit goes to an adapter that can bind it", async () => {
  const playground = await openUnhurried(
    "import tensorflow as tf\nprint(tf.Session().run(tf.fill([6000, 6000], 2.0)[-1, -1]))\n",
  );
  const report = await runOn(playground, "webgpu");
  expect(report).toMatchObject({ stdout: "2.0\n", fallbacks: [] });
  expect(report.device.peakBytes).toBeGreaterThanOrEqual(144e6);
});

test("the backends agree on 40 seeded random graphs", async () => {
  const { stdout, device } = await agreedOnAllBackends(randomGraphs([...Array(40).keys()]));
  expect(stdout.trim().split("\n")).toHaveLength(40);
  expect(device.dispatches).toBeGreaterThan(40 * 10);
});

test("a condition that depends on data is read back once a batch of turns", async () => {
  const { stdout, device } = await agreedOnAllBackends(untilSettled("x * 0.99"));
  expect(JSON.parse(stdout)[0]).toBe(299);
  expect(device.bytesFromDevice - 4000).toBeLessThanOrEqual(4 * 20);
});

test("a turn past the end of such a loop may fail, and no one knows", async () => {
  const { stdout } = await agreedOnAllBackends(untilSettled("x * tf.fill([29], 0.9)[i]"));
  expect(JSON.parse(stdout)[0]).toBe(29);
});

test("a resource variable stays on the device until eager code needs it", async () => {
  const { device } = await agreedOnAllBackends(KEPT_RESOURCE);
  expect(device.bytesFromDevice).toBe(2 * 4000);
  expect(device.bytesToDevice).toBe(2 * 4000);
});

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
  const onGpu = await agreedOnAllBackends(MATMUL_LOOP);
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

const LOSE_DEVICE = `const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function () {
    const device = await requestDevice.call(this);
    device.queue.submit = () => device.destroy();
    return device;
  }`;

test("a device that is lost with a variable on it ends the run with an error that says so", async () => {
  const playground = await open({ draft: KEPT_RESOURCE });
  await playground.page.workers()[0].evaluate(`${LOSE_DEVICE}; undefined`);
  const { error, stdout } = await runOn(playground, "webgpu");
  expect(error).toMatchObject({ type: "InternalError", lines: [10] });
  expect(error.message).toContain("The tensors on the GPU are lost");
  expect(stdout).toBe("");
});

test.each([
  ["no adapter", "GPU.prototype.requestAdapter = async () => null", "found no adapter"],
  ["a device that is lost", LOSE_DEVICE, "GPU"],
])("with %s the run finishes on the CPU, with a note", async (_, sabotage, note) => {
  const playground = await open({ draft: HALVING("float32") });
  await playground.page.workers()[0].evaluate(`${sabotage}; undefined`);
  expect((await runOn(playground, "webgpu")).stdout).toBe("2.0\n");
  expect(await playground.page.locator(".note").innerText()).toContain(note);
});

function keepShaders() {
  const { createShaderModule } = GPUDevice.prototype;
  globalThis.shaders = [];
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    globalThis.shaders.push(descriptor.code);
    return createShaderModule.call(this, descriptor);
  };
}

test("no name of the program's reaches a shader", async () => {
  const playground = await open({
    draft: `import tensorflow as tf
with tf.name_scope("planted_scope"):
    planted_x = tf.linspace(1.0, 2.0, 1000, name="planted_node")
    def planted_body(i, x): return i + 1, tf.multiply(x, 0.5, name="planted_op")
    _, y = tf.while_loop(lambda i, x: i < 3, planted_body, [0, planted_x], name="planted_loop")
print(tf.Session().run(y)[-1])
`,
  });
  const [worker] = playground.page.workers();
  await worker.evaluate(keepShaders);
  expect((await runOn(playground, "webgpu")).stdout).toBe("0.25\n");
  const shaders = (await worker.evaluate(() => globalThis.shaders)).join("");
  expect(shaders).toContain("@compute");
  expect(shaders).not.toContain("planted");
});
