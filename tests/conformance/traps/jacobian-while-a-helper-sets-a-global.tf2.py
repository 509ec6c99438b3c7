# args: on
import sys

import tensorflow as tf

extra = len(sys.argv) - 1
gain = 1.5


def stiffen():
    global gain
    gain += extra


point = tf.constant([1.0, 0.5])
for step in range(7):
    with tf.GradientTape() as tape:
        tape.watch(point)
        force = gain * point * point
    slope = tape.jacobian(force, point)
    point = point - 0.05 * tf.reduce_sum(slope, 0)
    stiffen()
print("%.4f" % point.numpy().sum())
