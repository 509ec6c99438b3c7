import sys
import tensorflow as tf
tied = "untied" not in sys.argv
h = tf.ones([2])
for depth in range(40):
    with tf.variable_scope("cell" if tied else "cell%d" % depth, reuse=tf.AUTO_REUSE):
        h = tf.tanh(h * tf.get_variable("gain", initializer=1.5) + 0.1)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(h), len(tf.trainable_variables()))
# args: untied
