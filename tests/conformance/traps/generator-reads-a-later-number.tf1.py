import sys
import tensorflow as tf

w = tf.constant([1.0, 2.0])
scale = 1.0
sess = tf.Session()
values = (sess.run(w * scale * k) for k in range(20))
if "late" in sys.argv:
    scale = 2.0
print(list(values))
# args: late
# must be fixed
