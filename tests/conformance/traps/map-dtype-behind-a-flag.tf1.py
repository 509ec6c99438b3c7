import sys
import tensorflow as tf

def f(row):
    row = tf.cast(row, tf.float64) if "wide" in sys.argv else row
    return row * 2
print(tf.Session().run(tf.add_n(list(map(f, tf.unstack(tf.ones([300, 2])))))))
# args: wide
# must be fixed
