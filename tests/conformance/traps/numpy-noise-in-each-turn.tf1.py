import sys
import numpy as np
import tensorflow as tf
sigma = float(sys.argv[1]) if len(sys.argv) > 1 else 0.0
rng = np.random.RandomState(0)
def kick():
    return sigma * rng.rand() if sigma else 0.0
x = tf.constant(1.0)
for t in range(100):
    x = 0.97 * x + kick()
print(tf.Session().run(x), rng.rand())
# args: 0.5
