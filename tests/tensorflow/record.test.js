// The probe in real jobs, on TensorFlow 2.19 and on 1.14 with Python 3.7.
import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { check, checkRecord } from "../../dist/index.js";
import { tensorflow1Python } from "../../tools/lib/tensorflow.js";
import { graphloop, scratchFolder } from "../node/helpers.js";

const TF2 = process.env.GRAPHLOOP_TENSORFLOW;
const TF1 = tensorflow1Python();
const ENV = {
  ...process.env,
  TF_CPP_MIN_LOG_LEVEL: "3",
  PYTHONWARNINGS: "ignore",
  PYTHONDONTWRITEBYTECODE: "1",
};
const V1 = "import tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()\n";

async function record(files, command, ...flags) {
  const cwd = scratchFolder(files);
  const job = graphloop(["record", ...flags, "--", ...command], {
    cwd,
    env: ENV,
    maxBuffer: 2 ** 28,
  });
  const text = readFileSync(join(cwd, "run.graphloop"), "utf8");
  return { cwd, job, text, report: await checkRecord(text) };
}

const warnings = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "info")
    .map(({ rule, locations: [at] }) => `${rule} ${at.file}:${at.line}`)
    .sort();

/** The lines that end in `# rule-name`. */
const marked = (source, file = "job.py") =>
  source
    .split("\n")
    .flatMap((line, index) =>
      /# [a-z-]+$/.test(line) ? `${line.split("# ").at(-1)} ${file}:${index + 1}` : [],
    )
    .sort();

test("the conformance programs give the engine's findings, and their recordings' counts", async () => {
  const paths = ["loops", "reports", "healthy"].flatMap((folder) =>
    readdirSync(`tests/conformance/${folder}`)
      .filter((name) => name.endsWith(".py"))
      .map((name) => [name, `tests/conformance/${folder}/${name}`]),
  );
  const files = Object.fromEntries(
    paths.map(([name, path]) => [`${name}.d/${name}`, readFileSync(path)]),
  );
  const runner = readFileSync("tests/tensorflow/record_each.py", "utf8");
  const setup = resolve("tests/conformance/record.py");
  const { text } = await record(files, [TF2, "-c", runner, setup, ...Object.keys(files)]);
  const lines = text.trim().split("\n");
  for (const [name, path] of paths) {
    const recording = JSON.parse(readFileSync(path.replace(/py$/, "json")));
    const line = lines.find((one) => one.includes(`"path":"${name}.d/`));
    const tf = recording.mode === "tf1" ? 1 : 2;
    const engine = await check(readFileSync(path, "utf8"), { tf, example: "" });
    const got = line ? await checkRecord(line) : { findings: [], graphs: [], library: [] };
    const brief = ({ findings }) =>
      findings
        .filter(({ estimated }) => !estimated)
        .map((one) => `${one.rule} ${one.severity} ${one.lines}`)
        .sort();
    expect.soft(brief(got), name).toEqual(brief(engine));
    expect
      .soft(got.graphs, name)
      .toMatchObject(recording.graphs.map(({ bytes, ...counts }) => counts));
    expect.soft(got.library, name).toMatchObject(recording.library ?? []);
    for (const [index, { bytes }] of recording.graphs.entries())
      if (bytes)
        expect.soft(Math.abs(got.graphs[index].bytes / bytes - 1), name).toBeLessThan(0.02);
  }
});

const LOOPS = `${V1}import functools, h5py
def batches():
    for _ in range(30):
        yield [1.0, 2.0]
def part():
    return tf.Graph().as_default()
with part():
    x, left = tf.ones([2]), 80
    while True:
        x = tf.tanh(  # unrolled-loop
            x)
        left -= 1
        if not left:
            break
with part():
    x = tf.ones([2])
    for _ in range(4):
        for _ in range(30): x = x * x  # unrolled-loop
with part():
    x = tf.ones([2])
    rows = [x * float(i) for i in range(100)]  # unrolled-loop
    total = functools.reduce(lambda a, b: a * b, [x] * 300)  # unrolled-calls
with part(), tf.Session() as sess:
    for batch in batches():
        sess.run(tf.reduce_sum(batch))  # op-in-loop
with part(), tf.Session() as sess:
    def name_all(x):
        for name, value in locals().items():
            tf.identity(value, name)
    def main():
        x = tf.ones([2])
        name_all(x)
        for width in [8] * 40:
            x = x + tf.Variable(1.0)
        pairs = tf.train.GradientDescentOptimizer(0.1).compute_gradients(tf.reduce_sum(x))
        clipped = [(tf.clip_by_norm(g, 1.0), v) for g, v in pairs]
        sess.run(tf.global_variables_initializer())
        for step in range(3000):
            sess.run(x)
            if step % 100 == 99:
                sess.run(-x)  # op-in-loop
    main()
with part():
    import numpy as np
    table = tf.Variable(np.ones((500, 500), np.float32))  # large-constant
`;

const LEAK = `${V1}w = tf.Variable(0.0)
sess = tf.Session()
def train(steps):
    for step in range(steps):
        sess.run(tf.assign(w, float(step)))  # op-in-loop
`;

describe.each([
  ["2.19", TF2],
  ["1.14", TF1],
])("on TensorFlow %s", (_, python) => {
  test("each form of loop is found, in a script that imports what the engine lacks", async () => {
    const { job, report } = await record({ "job.py": LOOPS }, [python, "job.py"]);
    expect(job.status, job.stderr).toBe(0);
    expect(warnings(report)).toEqual(marked(LOOPS));
    const turns = report.findings
      .filter(({ rule }) => rule !== "unrolled-calls")
      .map((one) => one.turns);
    expect(turns.sort((a, b) => a - b)).toEqual([1, 30, 30, 80, 100, 120]);
    const sparse = report.findings.find(({ locations }) => locations[0].code.includes("-x"));
    expect(sparse.forecast.measuredTurns).toBe(2901);
  });

  test("a job's output, traceback, status and lifetimes are its own", async () => {
    const source = `${V1}import weakref
class Big: pass
def main():
    big = Big()
    watch = weakref.ref(big)
    for i in range(3):
        x = tf.placeholder(tf.float32) + 1
    del big
    print(watch())
    tf.Session().run(x)
main()
`;
    const { cwd, job, report } = await record({ "job.py": source }, [python, "job.py"]);
    const plain = spawnSync(python, ["job.py"], { cwd, env: ENV, encoding: "utf8" });
    const told = ({ status, stdout, stderr }) => [
      status,
      stdout,
      stderr.replace(/^[IWE]\d{4} .*|^\d{4}-.*/gm, ""),
    ];
    expect(told(job)).toEqual(told(plain));
    expect(job.stdout).toBe("None\n");
    expect(report).toMatchObject({ ending: "failed", exitCode: 1 });
  });

  test("a job that the kernel kills leaves a record that shows why", async () => {
    const source = `${LEAK}train(150)\nimport os\nos.kill(os.getpid(), 9)\n`;
    const { job, report } = await record({ "job.py": source }, [python, "job.py"]);
    expect(job.signal).toBe("SIGKILL");
    expect(warnings(report)).toEqual(marked(source));
    expect(report.inconclusive).toMatch("SIGKILL");
  });

  test("children write parts, however they are started, and a test runner is guarded", async () => {
    const files = {
      "job.py": LEAK,
      "test_job.py": `import multiprocessing, subprocess, sys, unittest
def work():
    import job
    job.train(60)
class Job(unittest.TestCase):
    def test_children(self):
        for method in ("fork", "spawn"):
            child = multiprocessing.get_context(method).Process(target=work)
            child.start()
            child.join()
        subprocess.check_call([sys.executable, "-c", "import job; job.train(60)"])
`,
    };
    const { cwd, job, report } = await record(files, [python, "-m", "unittest"]);
    expect(job.status, job.stderr).toBe(0);
    expect(report.recorded.processes).toBe(3);
    expect(warnings(report)).toEqual(marked(LEAK));
    expect(graphloop(["check", "run.graphloop"], { cwd }).status).toBe(1);
  });
});

test("--stop-after ends a job that would never end", async () => {
  const source = `${LEAK}train(10**9)\n`;
  const { job, report } = await record({ "job.py": source }, [TF1, "job.py"], "--stop-after", "25");
  expect(job.status).toBe(0);
  expect(report.ending).toBe("stopped");
  expect(warnings(report)).toEqual(marked(source));
});

test("a record holds no value, argument or environment", async () => {
  const source = `import os, sys
import numpy as np
import tensorflow as tf
@tf.function
def score(name, rows):
    return rows * tf.constant(secret) + secret
secret = float(sys.argv[1])
for i in range(8):
    score(os.environ["PATH"] + sys.argv[1] + str(i), np.full(3, secret, np.float32))
    score(np.float32(secret + i).item() > 0, tf.constant(secret))
`;
  const { cwd, text, report } = await record({ "job.py": source }, [TF2, "job.py", "7654321"]);
  expect(report.findings[0].message).toMatch("`name` is a Python value");
  expect(text).not.toMatch(/765432|7\.654/);
  for (const secret of [process.env.PATH, cwd, TF2]) expect(text).not.toContain(secret);
});

test("a record is as small for a long loop as for a short one", async () => {
  const source = `${V1}import sys\nx = tf.ones([2])\nfor i in range(int(sys.argv[1])):\n    x = x * x\n`;
  const { cwd, report } = await record({ "job.py": source }, [TF1, "job.py", "50000"]);
  expect(report.graphs[0].nodes).toBe(50001);
  expect(statSync(join(cwd, "run.graphloop")).size).toBeLessThan(20_000);
});

test.each(["keras", "tf_keras"])("%s's traces are found at the user's lines", async (keras) => {
  const source = `import numpy as np
import tensorflow as tf
import ${keras} as keras
x, y = np.ones((4, 40, 2), "float32"), np.ones((4, 1), "float32")
def build():
    return keras.Sequential([keras.Input((40, 2)), keras.layers.Flatten(), keras.layers.Dense(1)])
for fold in range(7):
    model = build()
    model.compile("sgd", "mse")
    model.fit(x, y, verbose=0)  # model-per-item
for epoch in range(30):
    model.fit(x, y, verbose=0)
layer = keras.layers.GRU(3, unroll=True)  # unrolled-layer
keras.Sequential([layer]).predict(x, verbose=0)
rows = tf.data.Dataset.range(2)
for part in range(120):
    rows = rows.concatenate(tf.data.Dataset.range(2))  # dataset-chain
`;
  const { job, report } = await record({ "job.py": source }, [TF2, "job.py"]);
  expect(job.status, job.stderr).toBe(0);
  expect(warnings(report)).toEqual(marked(source));
});

test("the workers of tf.distribute on loopback are read as one", async () => {
  const servers = [createServer().listen(0, "127.0.0.1"), createServer().listen(0, "127.0.0.1")];
  await Promise.all(servers.map((server) => new Promise((ready) => server.on("listening", ready))));
  const worker = servers.map((server) => `127.0.0.1:${server.address().port}`);
  for (const server of servers) server.close();
  const files = {
    "job.py": `import tensorflow as tf
strategy = tf.distribute.MultiWorkerMirroredStrategy()
with strategy.scope():
    w = tf.Variable(1.0)
@tf.function
def step(rate):
    return strategy.reduce("SUM", strategy.run(lambda: w * rate), None)
for epoch in range(8):
    total = step(0.5 * epoch)  # retracing
print(total.numpy())
`,
    "launch.py": `import json, os, subprocess, sys
def start(index):
    config = {"cluster": {"worker": ${JSON.stringify(worker)}}, "task": {"type": "worker", "index": index}}
    return subprocess.Popen([sys.executable, "job.py"], env={**os.environ, "TF_CONFIG": json.dumps(config)})
sys.exit(max(worker.wait(300) for worker in [start(0), start(1)]))
`,
  };
  const { job, report } = await record(files, [TF2, "launch.py"]);
  expect(job.stdout, job.stderr).toBe("7.0\n7.0\n");
  expect(report.recorded.processes).toBe(2);
  expect(warnings(report)).toEqual(marked(files["job.py"]));
  expect(report.graphs.filter(({ name }) => name === "step")).toHaveLength(16);
});

test.each([
  ["before", `import graphloop_probe\n${LEAK}train(40)\n`],
  ["after", `import tensorflow\nimport graphloop_probe\n${LEAK}train(40)\n`],
])("the probe works when it is imported %s TensorFlow", async (_, source) => {
  const cwd = scratchFolder({ "job.py": source });
  copyFileSync("dist/site/graphloop_probe.py", join(cwd, "graphloop_probe.py"));
  expect(spawnSync(TF1, ["job.py"], { cwd, env: ENV }).status).toBe(0);
  const report = await checkRecord(readFileSync(join(cwd, "run.graphloop")));
  expect(report.ending).toBe("finished");
  expect(warnings(report)).toEqual(marked(source));
});
