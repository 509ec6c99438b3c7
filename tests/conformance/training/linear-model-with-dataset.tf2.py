import numpy as np
import tensorflow as tf

xs = np.linspace(-1, 1, 32).astype(np.float32)
dataset = tf.data.Dataset.from_tensor_slices((xs, 3 * xs + 2)).shuffle(32, seed=7).batch(8)
w, b = tf.Variable(0.0), tf.Variable(0.0)
optimizer = tf.keras.optimizers.SGD(learning_rate=0.1)

@tf.function
def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(tf.square(w * x + b - y))
    optimizer.apply_gradients(zip(tape.gradient(loss, [w, b]), [w, b]))
    return loss

@tf.function
def epoch():
    total = 0.0
    for x, y in dataset:
        total += step(x, y)
    return total

for _ in range(3):
    for x, y in dataset:
        loss = step(x, y)
    print(f"{loss:.4f} {w.numpy():.4f} {b.numpy():.4f}")
print(epoch().numpy(), w.numpy(), b.numpy())
