# Loops whose compiled form must behave as the loop run op by op does.
import tensorflow as tf


@tf.function
def halvings(x):
    count = 0
    while x > 0:
        x /= 2
        count += 1
    return count


@tf.function
def decay(x, turns):
    for _ in tf.range(turns):
        x = x * 0.9
    return x


@tf.function
def fibonacci(turns):
    a, b = tf.constant(0, tf.int64), tf.constant(1, tf.int64)
    for _ in tf.range(turns):
        a, b = b, a + b
    return a


@tf.function
def casts(x):
    total = tf.zeros([5], tf.float64)
    for turn in tf.range(100):
        scaled = x * tf.cast(turn, tf.float32)
        total += tf.cast(tf.cast(scaled, tf.int32), tf.float64)
        total += tf.cast(tf.round(scaled) + tf.floor(scaled) - tf.math.ceil(scaled), tf.float64)
        x = tf.cast(tf.cast(x, tf.float64) + tf.cast(tf.cast(turn, tf.int64) % 2, tf.float64), x.dtype)
    return total


@tf.function
def escape_times(real, imaginary):
    x, y = tf.zeros([3, 5]), tf.zeros([3, 5])
    times = tf.zeros([3, 5], tf.int32)
    for _ in tf.range(60):
        inside = x * x + y * y <= 4
        x, y = tf.where(inside, x * x - y * y + real, x), tf.where(inside, 2 * x * y + imaginary, y)
        times += tf.cast(inside, tf.int32)
    return times


position = tf.Variable([1.0, 2.0, 3.0])
velocity = tf.Variable([0.0, 0.0, 0.0])
steps = tf.Variable(0)


@tf.function
def oscillate(turns):
    for _ in tf.range(turns):
        velocity.assign_sub(0.01 * position)
        position.assign(position + 0.01 * velocity)
        steps.assign_add(1)


@tf.function
def relax(x):
    return tf.where(x > 0.5, tf.sqrt(x) * 0.999, x / 1.0001 + 0.001), tf.cast(x > 0.25, tf.int32) * 2


print(halvings(tf.constant(1.0)).numpy(), halvings(tf.constant(1.0, tf.float64)).numpy())
print((decay(tf.ones([9]), tf.constant(3000)) == 0).numpy().all())
print(decay(tf.ones([70001]), tf.constant(40)).numpy()[[0, 35000, 70000]])
print([int(fibonacci(tf.constant(turns))) for turns in (0, 1, 2, 32, 33, 90, 288, 289)])
print(casts(tf.constant([0.5, -0.5, 1.25, -2.5, 0.0])).numpy())
print(escape_times(tf.linspace(-2.0, 0.5, 5), tf.constant([[0.0], [0.5], [1.0]])).numpy())
oscillate(tf.constant(500))
print(position.numpy(), velocity.numpy(), steps.numpy())
level = tf.linspace(0.0, 1.0, 10003)
for _ in range(60):
    level, marks = relax(level)
print(level.numpy()[[0, 2000, 9000, 10002]], marks.numpy().sum())
