import tensorflow as tf

@tf.function
def diffuse(u, steps=60, alpha=0.2):
    history = [u]
    for n in range(steps):
        lap = tf.roll(u, 1, 0) - 2 * u + tf.roll(u, -1, 0)
        u = u + alpha * lap
        if n % 20 == 19:
            history.append(u)
    return tf.stack(history)
print(diffuse(tf.one_hot(2, 6)).numpy())
