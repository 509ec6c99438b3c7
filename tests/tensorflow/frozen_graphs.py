"""Has TensorFlow 1.14 or 2.x freeze and run graphs: `frozen_graphs.py FOLDER`.

Each NAME.pb goes from "x" to "y", and FOLDER/results.json has its input and its output.
"""

import json
import sys

import numpy as np
import tensorflow as tf2
import tensorflow.compat.v1 as tf

IS_TF2 = tf2.__version__.startswith("2")


def weights(*shape):
    return tf.Variable(np.random.uniform(0.1, 1, shape).astype(np.float32))


def convolution(x):
    x = tf.nn.conv2d(tf.reshape(x, [1, 4, 3, 1]), weights(2, 2, 1, 3), [1, 1, 1, 1], "SAME")
    x = tf.nn.fused_batch_norm(x, *[weights(3) for _ in range(4)], is_training=False)[0]
    x, mean, variance = tf.nn.fused_batch_norm(x, weights(3), weights(3))
    x = tf.nn.max_pool(tf.nn.relu6(x + mean * variance), [1, 2, 2, 1], [1, 2, 2, 1], "VALID")
    return tf.nn.softmax(tf.nn.bias_add(x, weights(3)))


def recurrent(x):
    mix = weights(3, 3)
    states = tf.scan(lambda state, row: tf.tanh(tf.tensordot(state, mix, 1) * 0.3 + row), x)
    return tf.map_fn(lambda row: tf.cond(row[0] > 0.7, lambda: row, lambda: -row), states)


def nested_loops(x):
    def outer(i, unused, value):
        inner = tf.while_loop(lambda j, v: j < i, lambda j, v: (j + 1, v * 0.5 + x), [0, value])
        return i + 1, unused + 1, inner[1]

    return tf.while_loop(lambda i, *_: i < 4, outer, [0, 0, x])[2]


def lookups(x):
    best = tf.nn.top_k(x, 2)
    rows = tf.nn.embedding_lookup(weights(3, 2), best.indices)
    halves = tf.cast(tf.constant(0.5, tf.float16, [2]), tf.float32)
    return tf.matmul(rows, rows) * halves + tf.cast(tf.constant([True, False]), tf.float32)


def functions(x):
    @tf2.function
    def step(value):
        for _ in tf2.range(3):
            value = value * 2 if value[0, 0] < 1 else tf2.math.top_k(value, 3).values - 0.25
        return value

    return step(x)


results = {}
np.random.seed(0)
for build in [convolution, recurrent, nested_loops, lookups] + [functions] * IS_TF2:
    if IS_TF2:
        (tf.enable_control_flow_v2 if build is functions else tf.disable_control_flow_v2)()
    with tf.Graph().as_default(), tf.Session() as sess:
        x = tf.placeholder(tf.float32, [None, 3], "x")
        y = tf.identity(build(x), "y")
        sess.run(tf.global_variables_initializer())
        frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"])
        tf.io.write_graph(frozen, sys.argv[1], build.__name__ + ".pb", as_text=False)
        given = np.random.uniform(size=[4, 3]).round(2)
        results[build.__name__] = [given.tolist(), sess.run(y, {x: given}).ravel().tolist()]
with open(sys.argv[1] + "/results.json", "w") as file:
    json.dump(results, file)
