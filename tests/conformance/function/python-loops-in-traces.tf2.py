import numpy as np
import tensorflow as tf

@tf.function
def train(data):
    loss = tf.constant(0)
    for x, y in data:
        loss += tf.abs(y - x)
    return loss

@tf.function
def mixed(xs, weights):
    total = 0.0
    for i, (x, w) in enumerate(zip(xs, weights)):
        if i == 1:
            continue
        total += x * w
    else:
        total += 100.0
    squares = [x * x for x in xs]
    try:
        with tf.name_scope("extra"):
            return total + sum(squares) + max(weights)
    finally:
        print("traced")

@tf.function
def over_array(x):
    for v in np.arange(3, dtype=np.float32):
        x = x * v + 1
    return x

@tf.function
def unpack_rows(pairs):
    best = tf.constant(0)
    for pair in pairs:
        a, b = tf.unstack(pair)
        best = a * b if a * b > best else best
    return best

@tf.function
def checked(x):
    assert x > 0, "must be positive"
    return tf.sqrt(x)

print(train([(1, 3)] * 3).numpy(), train([(1, 3)] * 10).numpy())
print(mixed([tf.constant(1.0), tf.constant(2.0), tf.constant(3.0)], [0.5, 1.5, 2.5]).numpy())
print(over_array(tf.constant(2.0)).numpy(), unpack_rows(tf.constant([[1, 2], [3, 4], [2, 2]])).numpy())
try:
    checked(tf.constant(4.0))
except tf.errors.OperatorNotAllowedInGraphError:
    print("assert is not converted")
