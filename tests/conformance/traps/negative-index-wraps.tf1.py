import sys
import tensorflow as tf
lag = int(sys.argv[1]) if len(sys.argv) > 1 else 0
signal = tf.sin(tf.range(64.0))
energy = tf.constant(0.0)
for t in range(64):
    energy += signal[t] * signal[t - lag]
print(tf.Session().run(energy))
# args: 3
# must be fixed
