import sys
import numpy as np
import tensorflow as tf

n = int(sys.argv[1]) if len(sys.argv) > 1 else 20
p = tf.constant(np.arange(60.0).reshape(20, 3))
d = [tf.norm(p[i] - p[j]) for i in range(n) for j in range(n) if i != j]
print(len(d), tf.Session().run([p[0]] + d[:3]))
# args: 1
# must be fixed
