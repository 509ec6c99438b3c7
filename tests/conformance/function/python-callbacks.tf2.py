import numpy as np
import tensorflow as tf

calls = []


def noisy_square(x):
    calls.append(float(x))
    return x * x


@tf.function
def total(n):
    result = 0.0
    for i in tf.range(n):
        result += tf.reshape(tf.py_function(noisy_square, [tf.cast(i, tf.float32)], tf.float32), [])
    return result


print(total(tf.constant(4)), calls)


@tf.function
def both(x):
    low, high = tf.numpy_function(lambda a: (a.min(), np.sort(a)[::-1]), [x], [tf.float32, tf.float32])
    return low, high, tf.py_function(lambda a: a.numpy().size, [x], tf.int64)


print(both(tf.constant([2.0, 5.0, 1.0])))


@tf.function
def slope(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = tf.py_function(lambda a: tf.sin(a) * a, [x * 2], tf.float32)
    return tape.gradient(y, x)


print(slope(tf.constant(0.5)))


@tf.function
def through(x):
    return 3 * tf.py_function(noisy_square, [x], tf.float32)


x = tf.constant(1.5)
with tf.GradientTape() as tape:
    tape.watch(x)
    y = through(x)
print(tape.gradient(y, x))


@tf.function
def failing(x):
    return tf.numpy_function(lambda a: int("x"), [x], tf.int64)


@tf.function
def mistyped(x):
    return tf.numpy_function(lambda a: a.astype("float64"), [x], tf.float32)


for function in failing, mistyped:
    try:
        function(x)
    except tf.errors.InvalidArgumentError:
        print("invalid")
print(tf.numpy_function(lambda s: s.item().upper(), ["abc"], tf.string))
