import argparse
import numpy as np
import tensorflow as tf
p = argparse.ArgumentParser()
p.add_argument("--wild", action="store_true")
a = p.parse_args()
rng = np.random.RandomState(0)
class Node:
    def __init__(self, word, *children):
        self.word, self.children = word, list(children)
N = Node
def some(k):
    return [N(0, N(1)), N(2, N(3, N(4))), N(5, N(6, N(7, N(8)))), N(1, N(2))]
trees = [[tree for k in range(4) for tree in some(k)], [N(0, N(1), N(1), N(7)), N(2, N(6, N(4), N(5)), N(6, N(2))), N(3)]][a.wild]
E = tf.Variable(rng.randn(9, 3).astype("float32"))
U = tf.Variable(rng.randn(3, 3).astype("float32"))
def encode(node):
    x = tf.gather(E, [node.word])
    if not node.children:
        return x
    return tf.tanh(x + tf.matmul(tf.add_n([encode(c) for c in node.children]), U))
opt = tf.keras.optimizers.SGD(0.1)
@tf.function
def step(tree):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.square(encode(tree) - 0.3))
    params = [E, U]
    grads = tape.gradient(loss, params)
    grads, _ = tf.clip_by_global_norm(grads, 0.5)
    opt.apply_gradients([(g, v) for g, v in zip(grads, params) if g is not None])
    return loss
step(N(0, N(1)))
for tree in trees:
    print(step(tree).numpy())
# args: --wild
