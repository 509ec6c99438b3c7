# Loops long enough to be bound to their buffers, some of which must then be given back.
import numpy as np
import tensorflow as tf

rng = np.random.RandomState(3)
weights = tf.Variable(rng.randn(21, 21).astype("float32") / 5)
bias = tf.constant(rng.randn(21).astype("float32"))
table = tf.constant(rng.randn(150, 21).astype("float32"))


def repeat(body, *state, turns=150, invariants=None):
    def run():
        return tf.while_loop(
            lambda i, *_: i < turns,
            lambda i, *values: (i + 1, *body(i, *values)),
            (0, *state),
            invariants and (tf.TensorShape([]), *invariants),
        )

    try:
        results = tf.function(run, autograph=False)()
    except tf.errors.InvalidArgumentError:
        return print("refused")
    print([(each.shape, float("%.4g" % np.abs(each.numpy()).sum())) for each in results])


def normalised(x, axis=None):
    return x / tf.sqrt(tf.reduce_sum(x * x, axis, keepdims=axis is not None))


def gated(i, h, total):
    gate = tf.sigmoid(tf.nn.bias_add(tf.matmul(h, weights, transpose_b=True), bias))
    h = gate * tf.tanh(h @ weights + table[i])
    return h, total + tf.reduce_mean(h, 0) * tf.cast(i % 3, tf.float32)


ones = tf.ones([5, 21])
square = tf.matmul(weights, weights, transpose_a=True)
wide = tf.constant(rng.randn(300, 150) / 20)
repeat(gated, ones, tf.zeros([21]))
repeat(lambda i, v: [normalised(square @ v)], tf.ones([21, 1]))
repeat(lambda i, x: [normalised(x @ square, 1)], ones)
repeat(lambda i, x: [tf.nn.softmax(x @ weights) + tf.reduce_max(x) / 2], ones)
repeat(lambda i, x: [tf.tanh(tf.matmul(x @ wide, wide, transpose_b=True))], tf.ones([3, 300], "float64"))
repeat(lambda i, a, b, c: [b, c + tf.reduce_sum(a) / 1000, a], bias, bias * 2, bias * 3)
repeat(lambda i, a, b: [b, a], tf.reduce_sum(table, 0), bias, turns=101)
repeat(lambda i, a, b: [bias, tf.reverse(a, [0]) + b], bias * 2, bias)
repeat(lambda i, n: [(n @ tf.constant([[1, 1], [1, 0]])) % 1000], tf.eye(2, dtype="int32"))
cube = tf.reshape(table[:6, :4], [2, 3, 4])
repeat(lambda i, x: [cube + tf.reduce_mean(x, [0, 2], keepdims=True) / 2], cube)
repeat(lambda i, x: [tf.reshape(tf.reshape(x, [3, 7]) @ square[:7, :7], [21]) / 3 + bias], bias)

# A shape changes, or an op fails, long after the start.
repeat(lambda i, total: [total + tf.reduce_sum(table[: 1 + i // 100])], 0.0)
repeat(lambda i, x: [table[: 1 + i // 100] + tf.reduce_mean(x)], table[:1], invariants=[tf.TensorShape([None, 21])])
repeat(lambda i, total: [total + tf.gather(table, i)], bias, turns=151)
repeat(lambda i, total: [total + tf.reduce_sum(1000 // (tf.stack([i, i]) - 120))], 0)


@tf.function
def until_settled(x):
    turns = 0
    while tf.reduce_sum(x * x) > 1e-3:
        x = tf.matmul(x, 0.96875 * tf.eye(21))
        turns += 1
    return turns


print(int(until_settled(ones)), int(until_settled(ones * 2)))
