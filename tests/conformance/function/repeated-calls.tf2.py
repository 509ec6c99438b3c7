# Calls that look alike, made often enough to take any short cut, must each find their own trace.
import collections

import numpy as np
import tensorflow as tf

Pair = collections.namedtuple("Pair", "first second")
one, two, ints = tf.constant([1.0, 2.0]), tf.constant([3.0, 5.0]), tf.constant([1, 2])
bias = [one]


@tf.function
def plain(x, y=2, scale=1):
    return (x - y) * scale


@tf.function
def with_default(x, y=bias):
    return [x - y[0], x]


@tf.function
def nested(parts, name=None):
    return parts[0] - parts[1], len(type(parts).__name__) + len(name or "")


@tf.function(input_signature=[tf.TensorSpec(None, tf.float32), tf.TensorSpec(None, tf.float32)])
def declared(x, y):
    return {"difference": x - y, "none": None}


@tf.function(reduce_retracing=True)
def relaxed(x):
    return tf.constant(x.shape[0] or -1)


def shown(value):
    return tf.nest.map_structure(lambda t: t if t is None else t.numpy().tolist(), value)


array = np.array([1.0, 2.0], "float32")
for turn in range(4):
    array += 1
    print(shown([plain(one, two), plain(two, one), plain(y=one, x=two), plain(ints), plain(array)]))
    print(shown([plain(one, 3), plain(one, scale=3), plain(one, y=3), plain(array.astype("float64"))]))
    print(shown([plain(np.float32(turn)), plain(one[:1]), plain(one[None])]))
    print(shown(with_default(two)))
    bias[0] = bias[0] + 1
    print(shown([nested([one, two]), nested((two, one)), nested(Pair(one, two))]))
    print(shown([nested([one, two], "ab"), nested([one, two], name="abc"), nested([one, 4.0])]))
    print(shown([declared(one, two), declared(array.astype("float64"), 1), declared([one], two)]))
    print(shown([relaxed(one), relaxed(one), relaxed(one), relaxed(tf.ones([turn + 2]))]))
    with tf.GradientTape() as tape:
        tape.watch(one)
        loss = plain(two, one)
    print(shown(tape.gradient(loss, one)))
print([f.experimental_get_tracing_count() for f in (plain, with_default, nested, declared, relaxed)])
