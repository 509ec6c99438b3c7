import sys
import tensorflow as tf

w = tf.constant([1.0, 2.0])
sess = tf.Session()
values = (sess.run(w * k) for k in range(20))
if "late" in sys.argv:
    w = tf.constant([3.0, 4.0])
print(list(values))
# args: late
