# args: on
import sys

import tensorflow as tf

flag = len(sys.argv) > 1
gains = [1.5]
point = tf.constant([1.0, 0.5])
for step in range(7):
    with tf.GradientTape() as tape:
        tape.watch(point)
        force = gains[0] * point * point
    slope = tape.jacobian(force, point)
    point = point - 0.05 * tf.reduce_sum(slope, 0)
    if flag:
        gains[0] += 1.0
print("%.4f" % point.numpy().sum())
