# args: on
import sys

import tensorflow as tf

flag = len(sys.argv) > 1
scale = 1.0


def compiled(function):
    def wrapper(x):
        return tf.function(function)(x)
    return wrapper


@compiled
def double(x):
    return x * 2.0


@compiled
def scaled(x):
    return x * scale


for step in range(8):
    scale += 0.5
    print(float(double(tf.constant(1.0 * step))))
    if flag:
        print(float(scaled(tf.constant(1.0))))
