import tensorflow as tf

w = tf.Variable([0.0, 0.0])
optimizer = tf.optimizers.Adam(0.1)

@tf.function
def fit(steps):
    loss = 0.0
    for _ in tf.range(steps):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.square(w - [1.0, 2.0]))
        optimizer.apply_gradients([(tape.gradient(loss, w), w)])
    return loss

@tf.function
def slopes(x):
    with tf.GradientTape() as outer:
        outer.watch(x)
        with tf.GradientTape() as inner:
            inner.watch(x)
            y = tf.sin(x) * x
        first = inner.gradient(y, x)
    with tf.GradientTape() as tape:
        tape.watch(x)
        z = x ** 3 if x > 0 else x * x
    return first, outer.gradient(first, x), tape.gradient(z, x), tf.gradients(x * x, x)[0]

print(fit(tf.constant(15)).numpy(), w.numpy())
print([t.numpy() for t in slopes(tf.constant(2.0))], [t.numpy() for t in slopes(tf.constant(-2.0))])
