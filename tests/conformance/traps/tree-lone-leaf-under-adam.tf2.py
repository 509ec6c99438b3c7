import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--least", default="several")
a = p.parse_args()
rng = np.random.RandomState(0)
def grow(size):
    if size == 1:
        return int(rng.randint(9))
    return grow(size // 2), grow(size - size // 2)
words = tf.Variable(rng.randn(9, 3).astype("float32"))
join = tf.Variable(rng.randn(6, 3).astype("float32"))
def encode(tree):
    if isinstance(tree, int):
        return tf.gather(words, [tree])
    h = tf.tanh(tf.matmul(tf.concat([encode(tree[0]), encode(tree[1])], 1), join))
    return h
opt = tf.keras.optimizers.Adam(0.1)
@tf.function
def step(tree):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(encode(tree)))
    pairs = zip(tape.gradient(loss, [words, join]), [words, join])
    opt.apply_gradients([(g, v) for g, v in pairs if g is not None])
for i in range(7):
    step(grow(1 if a.least == "one" and i % 2 else 2 + i % 3))
print(join.numpy())
# args: --least one
# must be fixed
