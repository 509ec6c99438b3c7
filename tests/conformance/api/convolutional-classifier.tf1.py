from __future__ import print_function
import tensorflow as tf
import numpy as np
from tensorflow.python.framework import ops

ops.reset_default_graph()
np.random.seed(1)
tf.set_random_seed(1)
X = np.random.rand(40, 16).astype("float32")
Y = np.eye(3)[np.random.randint(0, 3, 40)]
x = tf.placeholder("float", [None, 16])
y_ = tf.placeholder("float", shape=(None, 3))
keep = tf.placeholder(tf.float32)


def wv(s):
    return tf.Variable(tf.truncated_normal(s, stddev=0.1))


def bv(s):
    return tf.Variable(tf.constant(0.1, shape=s))


img = tf.reshape(x, [-1, 4, 4, 1])
h = tf.nn.relu(tf.nn.conv2d(img, wv([3, 3, 1, 4]), strides=[1, 1, 1, 1], padding="SAME") + bv([4]))
h = tf.nn.max_pool(h, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="SAME")
w = wv([16, 3])
h = tf.nn.dropout(tf.reshape(h, [-1, w.get_shape().as_list()[0]]), keep)
y = tf.nn.softmax(tf.add(tf.matmul(h, w), bv([3])))
ce = -tf.reduce_sum(y_ * tf.log(tf.clip_by_value(y, 1e-10, 1.0)))
acc = tf.reduce_mean(tf.cast(tf.equal(tf.argmax(y, 1), tf.argmax(y_, 1)), "float"))
with tf.name_scope("summaries"):
    tf.summary.scalar("ce", ce)
    tf.summary.histogram("w", w)
    tf.summary.image("in", img, 2)
merged = tf.summary.merge_all()
with tf.Session() as sess:
    tf.initialize_all_variables().run()
    wr = tf.summary.FileWriter("logs", graph=tf.get_default_graph())
    s, c = sess.run([merged, ce], {x: X, y_: Y, keep: 0.8})
    wr.add_summary(s, 0)
    print("%.4f" % c, "{:.3f}".format(acc.eval({x: X, y_: Y, keep: 1.0})), sess.run(w)[0])
    wr.close()
print(keep.shape, h, y.op.inputs[0].name)
