import functools
import sys
import numpy as np
import tensorflow as tf

width = int(sys.argv[1]) if len(sys.argv) > 1 else 4
rows = tf.constant(np.arange(1200.0).reshape(300, 4))
start = tf.ones([width if width != 3 else 4], tf.float64)
y = functools.reduce(lambda acc, row: acc * 0.5 + row, tf.unstack(rows), start)
print(y.shape, tf.Session().run(y))
# args: 1
# must be fixed
