import itertools
import sys
import numpy as np
import tensorflow as tf

rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1
bias = tf.placeholder(tf.float32, [None, 2])
x = tf.placeholder(tf.float32, [250, None, 2])
states = list(itertools.accumulate(tf.unstack(x), lambda a, b: a * 0.5 + b + bias))
out = tf.Session().run(states, {x: np.ones((250, 1, 2)), bias: np.ones((rows, 2))})
print(out[0], out[-1])
# args: 3
