// Programs that between them use every op that WebGPU runs on its own, on sizes that are no multiple
// of a workgroup or a tile. Each line of output is a list, as `expectSameNumbers` takes it.

/** A program that prints a sample of each expression's elements. */
export function showing(expressions) {
  return `import tensorflow as tf
import numpy as np

def wave(*shape):
    return tf.constant(np.sin(np.arange(np.prod(shape)) * 0.7).reshape(shape), tf.float32)

x, wide, cube = wave(70, 37), wave(37, 130), wave(5, 41, 33)
n = tf.constant(np.arange(70 * 37).reshape(70, 37) % 23 - 11, tf.int32)
rows = [3, 69, 3, 0, 3, 12, 68, 12]
v = tf.Variable(x)
sess = tf.Session()

def show(tensor):
    sess.run(v.initializer)
    # The later runs are of the plan with its regions fused.
    values = [sess.run(tensor).ravel() for _ in range(3)]
    print([len(values[0])] + [e for run in values for e in run[:: max(1, len(run) // 40)].tolist()])

${expressions.map((expression) => `show(${expression})`).join("\n")}
`;
}

export const OPS = {
  "elementwise ops that broadcast": showing([
    "tf.tanh(v * v + 0.5) - v",
    "v * x[0] + x[:, :1]",
    "tf.where_v2(v > 0, v, tf.zeros_like(v)) + tf.ones_like(v)",
    "tf.logical_or(v > 0.5, n < 0)",
    "n * n // 3 % 5 - tf.cast(v * 9, tf.int32)",
    "cube * cube[0, :, :1] + cube[:, :1] - cube[:, :1, :1]",
    "tf.where(x[:, 0] > 0, v, x * 2)",
    "tf.nn.bias_add(v, x[1]) / tf.reduce_max(v)",
    "tf.add_n([v, x, v * v]) + tf.accumulate_n([v * 2, x, v])",
  ]),
  reductions: showing([
    ...["sum", "mean", "max", "min"].map((name) => `tf.reduce_${name}(cube + 2, [0, 2])`),
    "tf.reduce_sum(tf.reshape(cube * cube, [-1]))",
    "tf.reduce_prod(1 + v / 100, 0, keepdims=True)",
    "tf.reduce_sum(n * n, 1)",
    "tf.reduce_sum(cube + 2, [0, 1]) + tf.nn.l2_loss(v)",
    "tf.argmax(cube, 1)",
    "tf.argmin(tf.reshape(n, [2, -1]), 1, output_type=tf.int32)",
    "tf.cast(tf.equal(tf.argmax(v, 1), np.arange(70) % 37), tf.float32)",
    "tf.reduce_all(v > -0.999, 1)",
    "tf.reduce_any(v > 0.999, 0)",
  ]),
  matmuls: showing([
    "tf.matmul(v + 1, wide + 1)",
    "tf.matmul(v + 1, x + 1, transpose_a=True)",
    "tf.matmul(wide + 1, v + 1, transpose_a=True, transpose_b=True)",
    "tf.matmul(n, n, transpose_b=True)",
    "tf.matmul(wave(3, 1000) + 1, wave(1000, 5) + 1)",
    "tf.matmul(cube + 1, cube + 1, transpose_a=True)",
    "tf.matmul(wave(2, 1, 9, 41) + 1, cube + 1)",
  ]),
  "gathers, scatters and slices": showing([
    "tf.gather(v, rows)",
    "tf.gather_nd(cube * 2, [[4, 40], [0, 1]])",
    "tf.scatter_add(v, rows, wave(8, 37))",
    "tf.scatter_update(v, [5, 1], wave(2, 37))",
    "tf.scatter_nd_sub(v, [[0, 0], [0, 0], [69, 36]], [1.0, 2.0, 4.0])",
    "tf.transpose(cube * 2, [2, 0, 1])[::-2, 1, 3:]",
    "tf.concat([v, tf.slice(v, [0, 30], [-1, 5]), tf.tile(x[:35, :4], [2, 3])], 1)",
    "tf.stack(tf.unstack(cube * 2)[::-1], 2)",
    "tf.concat(tf.split(v, [30, -1, 2], 1)[::-1], 1) + tf.concat(tf.split(v, 2)[::-1], 0)",
    "tf.pad(tf.reverse(v, [0]), [[1, 2], [0, 3]]) + tf.pad(v, [[3, 0], [2, 1]], constant_values=2.0)",
    "tf.gradients(v[::-2, 3] * x[:35, 0] * tf.reduce_sum(v), v)[0]",
    "tf.one_hot([[3, -1, 40], [0, 99, 7]], 50, 2.0, -1.0, axis=1)",
    "tf.unsorted_segment_sum(wave(8, 37), rows, 70)",
  ]),
  "a training step": showing([
    "tf.gradients(tf.reduce_mean(tf.nn.relu(tf.matmul(v, wide + 0.5))), v)[0]",
    "tf.tuple([v * 1], control_inputs=[tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(v * v))])[0]",
  ]),
};

/** The same 200 turns, with the state fed at each, and with it kept in a variable. */
export const FED_AND_KEPT = ["fed", "kept"].map(
  (state) => `import tensorflow as tf
level = tf.Variable(tf.ones([1000]))
decay = tf.fill([1000], 0.999)
lowered = level * decay
lower = level.assign(lowered).op
with tf.Session() as sess:
    sess.run(level.initializer)
    value = sess.run(level)
    for _ in range(200):
        ${state === "fed" ? "value = sess.run(lowered, {level: value})" : "sess.run(lower)"}
    print(${state === "fed" ? "value" : "sess.run(level)"}[:2].tolist())
`,
);

/** A loop that is not elementwise, on a resource variable that eager code reads afterwards. */
export const MATMUL_LOOP = `import tensorflow as tf
total = tf.Variable(tf.zeros([16, 64]))

@tf.function
def run(state, weight):
    for step in tf.range(300):
        state = tf.tanh(tf.matmul(state, weight) + 0.001 * tf.cast(step, tf.float32))
        total.assign_add(state)

run(tf.ones([16, 64]), tf.reshape(tf.sin(tf.range(4096.0)), [64, 64]) / 64.0)
print(total.numpy()[3].tolist())
`;

/** A resource variable that 50 calls change, and that eager code then reads and changes. */
export const KEPT_RESOURCE = `import tensorflow as tf
level = tf.Variable(tf.ones([1000]))

@tf.function
def lower():
    level.assign(level * 0.99 + 0.001)

for _ in range(50):
    lower()
level.assign_add(tf.ones([1000]))
lower()
print(level.numpy()[:2].tolist())
`;

/** Loops that end when their data says so. `body` may read the counter `i`. */
export const untilSettled = (body) => `import tensorflow as tf

@tf.function
def settle(x, limit):
    i = 0
    while tf.reduce_max(x) > limit:
        x = ${body}
        i += 1
    return i, x

turns, x = settle(tf.linspace(1.0, 2.0, 1000), tf.constant(0.1))
print([int(turns)] + x.numpy()[::250].tolist())
`;
