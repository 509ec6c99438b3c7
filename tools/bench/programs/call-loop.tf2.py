import time
import tensorflow as tf


@tf.function
def lower(level, decay):
    return level * decay


decay = tf.linspace(0.9999, 1.0, 1000)
level = lower(tf.ones([1000]), decay)
started = time.perf_counter()
for step in range(20000):
    level = lower(level, decay)
print(time.perf_counter() - started, level.numpy().sum())
