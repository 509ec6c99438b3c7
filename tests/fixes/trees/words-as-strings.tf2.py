import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


vocab = {w: i for i, w in enumerate("the cat sat on a mat dog ran".split())}
words = weights(20, DIM)
join = weights(2 * DIM, DIM)
out = weights(DIM, 3)
sentences = [(("the", "cat"), "sat"), ("a", ("dog", "ran")), "cat", (("the", "dog"), ("sat", ("on", "mat"))), ("a", "cat"), ("the", "mat"), (("a", "mat"), "ran")]
def encode(tree):
    if isinstance(tree, str):
        return words[vocab[tree]]
    left, right = tree
    return tf.tanh(tf.einsum("i,ij->j", tf.concat([encode(left), encode(right)], 0), join))
@tf.function
def score(tree):
    print("tracing")
    return tf.reduce_sum(encode(tree))
for s in sentences:
    print("%.4f" % score(s))
