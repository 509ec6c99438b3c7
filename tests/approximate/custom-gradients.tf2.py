import tensorflow as tf


@tf.custom_gradient
def softplus(x):
    e = tf.exp(x)
    return tf.math.log(1 + e), lambda up: up * (1 - 1 / (1 + e))


@tf.custom_gradient
def scaled(x, y):
    def rule(up):
        return up * 10, None

    return x * y, rule


w = tf.Variable([1.0, 2.0])


@tf.custom_gradient
def weighted(x):
    def rule(up, variables):
        return up * w, [up * x * 100]

    return x * w, rule


def slopes(x):
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(x)
        other = x + 1
        a, b, c = softplus(x), scaled(x, other), weighted(x)
    return tape.gradient(a, x), tape.gradient(b, [x, other]), tape.gradient(c, [x, w])


x = tf.constant([100.0, 0.5])
print(slopes(x))
print(tf.function(slopes)(x))


@tf.function
def repeated(x):
    for _ in tf.range(3):
        x = softplus(x)
    return x


def slope_of_loop(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = repeated(x)
    return tape.gradient(y, x)


print(slope_of_loop(x[1]), tf.function(slope_of_loop)(x[1]))


@tf.custom_gradient
def cube(x):
    def rule(up):
        print("rule sees", up.numpy())
        return up * 3 * x * x

    return x**3, rule


x = tf.constant(2.0)
with tf.GradientTape() as outer:
    outer.watch(x)
    with tf.GradientTape() as inner:
        inner.watch(x)
        y = cube(x)
    first = inner.gradient(y, x)
print(first, outer.gradient(first, x))

with tf.GradientTape() as tape:
    y = tf.recompute_grad(lambda a: tf.tanh(a * w))(tf.constant([0.1, 0.2]))
print(tape.gradient(y, w))
