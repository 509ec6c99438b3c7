import sys
import tensorflow as tf
tf.compat.v1.disable_eager_execution()
rate = float(sys.argv[1]) if len(sys.argv) > 1 else 0.5
x = tf.ones([4000])
with tf.compat.v1.Session() as sess:
    for trial in range(14):
        kept = sess.run(tf.reduce_mean(tf.sign(tf.nn.dropout(x, rate))))
print("most are kept:", kept > 0.7)
# args: 0.1
