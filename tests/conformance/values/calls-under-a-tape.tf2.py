import tensorflow as tf

a, b, unused = tf.Variable(2.0), tf.Variable(3.0), tf.Variable(4.0)


@tf.function
def choose(flag):
    return a * a if flag else b * b


@tf.function
def repeat(turns):
    total = tf.identity(a)
    for _ in tf.range(turns):
        total *= b
    return total


@tf.function
def both():
    return a * a, b * b, tf.stop_gradient(unused * 1)


for call in (
    lambda: choose(tf.constant(True)),
    lambda: repeat(tf.constant(0)),
    lambda: repeat(tf.constant(2)),
    lambda: both()[0],
    lambda: tf.stop_gradient(both()[0]) + b,
):
    with tf.GradientTape() as tape:
        y = call()
    print([None if grad is None else float(grad) for grad in tape.gradient(y, [a, b, unused])])


@tf.function
def stopped(flag):
    with tf.GradientTape() as tape:
        y = both()[0] + tf.cond(flag, lambda: a + tf.stop_gradient(unused), lambda: b * 1)
    return tape.gradient(y, [a, b, unused])


print([None if grad is None else float(grad) for grad in stopped(tf.constant(True))])
