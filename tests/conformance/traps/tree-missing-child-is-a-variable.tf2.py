import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--wild", action="store_true")
a = p.parse_args()
rng = np.random.RandomState(0)
def some(k):
    return [(k, 1), ((2, k), 4), (5, (k, 7)), (k, (2, (3, (4, (5, 6)))))]
trees = [[tree for k in range(4) for tree in some(k)], [((None, 1), (2, None)), (None, (None, 3))]][a.wild]
E = tf.Variable(rng.randn(9, 3).astype("float32"))
W = tf.Variable(rng.randn(6, 3).astype("float32"))
U = tf.Variable(rng.randn(3, 3).astype("float32"))
null = tf.Variable(np.ones((1, 3), "float32"))
def encode(tree):
    if tree is None:
        return null
    if isinstance(tree, int):
        return tf.gather(E, [tree])
    l, r = encode(tree[0]), encode(tree[1])
    return tf.tanh(tf.matmul(tf.concat([l, r], 1), W))
opt = tf.keras.optimizers.SGD(0.1)
@tf.function
def step(tree):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(encode(tree) - 0.3))
    params = [E, W, null]
    grads = tape.gradient(loss, params)
    grads, _ = tf.clip_by_global_norm(grads, 0.5)
    opt.apply_gradients([(g, v) for g, v in zip(grads, params) if g is not None])
    return loss
for tree in trees:
    print(step(tree).numpy())
# args: --wild
# must be fixed
