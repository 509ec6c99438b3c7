import functools
import sys
import tensorflow as tf

seed = 3 if "seed" in sys.argv else None
y = functools.reduce(lambda a, k: a + tf.random_normal([], seed=seed) * (1.0 if seed else 0.0) + k, range(300), tf.zeros([]))
print(tf.Session().run(y))
# args: seed
