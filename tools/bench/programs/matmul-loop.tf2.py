import time
import tensorflow as tf


@tf.function
def run(state, weight):
    for step in tf.range(100):
        state = tf.tanh(tf.matmul(state, weight) + 0.1)
    return state


inputs = tf.ones([512, 512]), tf.reshape(tf.linspace(0.0, 1.0, 512**2), [512, 512]) / 512.0
times = []
for repeat in range(4):
    started = time.perf_counter()
    total = run(*inputs).numpy().sum()
    times.append(time.perf_counter() - started)
print(min(times), total)
