import functools
import sys
import tensorflow as tf

rows = tf.unstack(tf.ones([300, 2]))
if "lazy" in sys.argv:
    rows = iter(rows)
print(tf.Session().run(functools.reduce(lambda a, b: a * 0.5 + b, rows)))
# args: lazy
