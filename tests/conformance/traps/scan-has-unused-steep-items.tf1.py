import itertools
import sys
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [300])
states = list(itertools.accumulate(tf.unstack(x), lambda a, b: a + tf.sqrt(b)))
g = tf.gradients(states[3], x)[0]
data = np.ones(300)
data[200] = 0 if "zero" in sys.argv else 1
print(tf.Session().run(g, {x: data}).sum())
# args: zero
