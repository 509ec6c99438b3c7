import time
import tensorflow as tf


@tf.function
def run(x, v):
    for step in tf.range(2000):
        v = v - (x - 1.0) * 0.001
        x = x + v * 0.001
    return x


inputs = tf.linspace(0.0, 1.0, 2**20), tf.zeros([2**20])
times = []
for repeat in range(4):
    started = time.perf_counter()
    total = run(*inputs).numpy().sum()
    times.append(time.perf_counter() - started)
print(min(times), total)
