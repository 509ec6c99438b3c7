# Seeded random elementwise loops, long enough to be compiled, over every dtype that has SIMD lanes.
import random

import numpy as np
import tensorflow as tf

FLOAT_UNARY = [tf.negative, tf.abs, tf.nn.relu, tf.tanh, tf.sin, tf.sigmoid, tf.square, tf.sign]
FLOAT_BINARY = [tf.add, tf.subtract, tf.multiply, tf.maximum, tf.minimum, tf.squared_difference]
INT_UNARY = [tf.negative, tf.abs, tf.sign, tf.square, lambda x: x // 3, lambda x: x % -7]
INT_BINARY = [tf.add, tf.subtract, tf.multiply, tf.maximum, tf.minimum]
COMPARISONS = [tf.less, tf.greater_equal, tf.equal, tf.not_equal]


def random_body(rng, dtype, wave):
    def body(turn, a, b, scalar, flags):
        made = [a, b, wave, a * scalar, b + tf.cast(turn % 5, dtype)]
        for _ in range(8):
            x, y = rng.choice(made), rng.choice(made)
            if dtype.is_floating:
                unary, binary = rng.choice(FLOAT_UNARY), rng.choice(FLOAT_BINARY)
                made.append(tf.nn.softsign(binary(unary(x), y)))
            else:
                unary, binary = rng.choice(INT_UNARY), rng.choice(INT_BINARY)
                chosen = tf.where_v2(rng.choice(COMPARISONS)(x, y), unary(x), y)
                made.append(binary(chosen, x) % 1009)
        flags = tf.not_equal(flags, tf.logical_or(wave > 1, tf.equal(turn % 3, 0)))
        mixed = tf.where_v2(flags, made[-1], made[-2] + tf.cast(flags, dtype))
        if dtype.is_floating:
            return turn + 1, 0.25 * b + 0.05 * mixed, 0.5 * a + 0.1 * wave, -scalar, flags
        return turn + 1, b, mixed, -scalar, flags

    return body


for seed in range(24):
    rng = random.Random(seed)
    dtype = [tf.float32, tf.float64, tf.int32, tf.int64][seed % 4]
    size = rng.choice([1, 3, 4, 29, 64, 101])
    turns = rng.choice([33, 100, 289, 600])
    with tf.Graph().as_default():
        wave = tf.constant(np.arange(size) % 7 - 2, dtype)
        start = [0, wave, wave * wave, tf.constant(1, dtype), wave > 0]
        last = tf.while_loop(lambda turn, *_: turn < turns, random_body(rng, dtype, wave), start)
        with tf.Session() as sess:
            turn, a, b, scalar, flags = sess.run(last)
    print(seed, turn, abs(a).sum(), b[-1], scalar, flags.sum())
