import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
DIM = 6


def weights(rows, columns):
    return tf.Variable(rng.randn(rows, columns).astype("float32") * 0.4)


def random_expression(depth):
    if depth == 0 or rng.rand() < 0.2:
        return ("num", float(rng.rand())) if rng.rand() < 0.5 else ("var", int(rng.randint(5)))
    op = ["add", "mul", "neg"][rng.randint(3)]
    if op == "neg":
        return op, random_expression(depth - 1)
    return op, random_expression(depth - 1), random_expression(depth - 1)


names = weights(5, DIM)
unit = tf.Variable(rng.randn(DIM).astype("float32"))
W = {"add": weights(DIM, 2 * DIM), "mul": weights(DIM, 2 * DIM), "neg": weights(DIM, DIM)}


def embed(expression):
    op, *args = expression
    if op == "num":
        return unit * args[0]  # bloat
    elif op == "var":
        return names[args[0]]  # bloat
    elif op == "neg":
        return tf.tanh(tf.linalg.matvec(W[op], embed(args[0])))  # bloat
    both = tf.concat([embed(args[0]), embed(args[1])], 0)  # bloat
    return tf.tanh(tf.linalg.matvec(W[op], both))  # bloat


with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(20):
        expression = random_expression(3)
        print("%.4f" % sess.run(tf.reduce_sum(embed(expression))))  # bloat
