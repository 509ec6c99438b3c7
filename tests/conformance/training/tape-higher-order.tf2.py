import tensorflow as tf

x = tf.Variable(2.0)
frozen = tf.Variable(3.0, trainable=False)
c = tf.constant(4.0)

@tf.function
def cube(v):
    result = 1.0
    for _ in tf.range(3):
        result *= v
    return result if v > 0 else -result

with tf.GradientTape() as outer:
    with tf.GradientTape() as inner:
        y = x * x * x * frozen * c
    slope, none, also_none = inner.gradient(y, [x, frozen, c])
print(slope.numpy(), none, also_none, outer.gradient(slope, x).numpy())

with tf.GradientTape(persistent=True) as tape:
    middle = tf.sin(x)
    y = cube(middle)
    with tape.stop_recording():
        hidden = x * x
    z = y + hidden
print({k: g.numpy() for k, g in tape.gradient(z, {"x": x, "middle": middle}).items()})
print(tape.gradient(y, frozen, unconnected_gradients=tf.UnconnectedGradients.ZERO).numpy())
print([v.name for v in tape.watched_variables()])

v = tf.Variable([1.0, 2.0, 3.0])
with tf.GradientTape(persistent=True) as tape:
    squares = v * v[0]
print(tape.jacobian(squares, v).numpy(), tape.gradient(squares, v, tf.constant([1.0, 0.0, 2.0])).numpy())
with tf.GradientTape() as tape:
    y = x * 2
tape.gradient(y, x)
try:
    tape.gradient(y, x)
except RuntimeError:
    print("used up")
