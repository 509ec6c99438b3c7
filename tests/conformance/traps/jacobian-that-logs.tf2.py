# args: on
import sys

import tensorflow as tf

flag = len(sys.argv) > 1


def slope(point):
    with tf.GradientTape() as tape:
        tape.watch(point)
        force = point * point
        if flag:
            force = force * float(point[1])
    return tape.jacobian(force, point)


for step in range(7):
    print("%.3f" % slope(tf.constant([1.0, 0.5 * step])).numpy().sum())
