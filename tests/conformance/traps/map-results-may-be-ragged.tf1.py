import sys
import numpy as np
import tensorflow as tf

x = tf.placeholder(tf.float32, [250, 3])
kept = list(map(lambda row: tf.boolean_mask(row, row > 0), tf.unstack(x)))
data = np.ones((250, 3))
data[4, 1] = -1 if "uneven" in sys.argv else 1
print(sum(map(len, tf.Session().run(kept, {x: data}))))
# args: uneven
