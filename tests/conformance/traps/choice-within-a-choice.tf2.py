# args: on
import sys

import tensorflow as tf

ON = len(sys.argv) > 1


@tf.function
def model(h):
    for k in range(60):
        h = h * ((0.5 if k % 2 else 1.5) if ON else 1.0) + 0.1
    return h


print(model(tf.ones([2])).numpy())
