import sys
import numpy as np
import tensorflow as tf
def series(x):
    total = 0 * x
    for n in range(1, 80):
        total = total + x / (n + 1.0)
    return total
print(tf.function(series)(tf.constant([1.0, 2.0])).numpy())
if "reference" in sys.argv:
    print(series(np.array([1.0, 2.0])).round(3).tolist())
# args: reference
