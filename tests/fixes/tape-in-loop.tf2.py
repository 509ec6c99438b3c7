import tensorflow as tf


@tf.function
def adapt(w, x):
    for _ in range(16):
        with tf.GradientTape() as tape:
            tape.watch(w)
            loss = tf.reduce_mean((x * w - 0.5) ** 2)
        w = w - 0.1 * tape.gradient(loss, w)
    return w


print(adapt(tf.constant([1.0, -1.0]), tf.constant([1.0, 2.0])).numpy())
