import tensorflow as tf

a, b = tf.Variable(2.0), tf.Variable(3.0)


def turn(x, y):
    return tf.sin(x * a) * tf.exp(-x), tf.sin(y * b) * tf.exp(-y)


def start():
    return tf.constant(1.0), tf.constant(1.0)


CASES = {
    "plain": lambda: turn(*start()),
    "call": lambda: tf.function(turn)(*start()),
    "cond": lambda: tf.cond(a > 0, lambda: turn(*start()), start),
    "loop": lambda: tf.while_loop(lambda x, y: True, turn, start(), maximum_iterations=2),
}


def gradients(make):
    with tf.GradientTape() as tape:
        loss = tf.square(tf.tanh(make()[0]) * a - 1)
    return tape.gradient(loss, [a, b])


for name, make in CASES.items():
    for grads in tf.function(lambda: gradients(make))(), gradients(tf.function(lambda: make())):
        print(name, [None if grad is None else float(grad) for grad in grads])


@tf.function
def with_a_measure(turns):
    with tf.GradientTape() as tape:
        x, measure = start()
        for _ in turns(2):
            x = tf.sin(x * a) * tf.exp(-x)
            measure += tf.math.log(x - x)
    return tape.gradient(x, a)


print(float(with_a_measure(range)), float(with_a_measure(tf.range)))
