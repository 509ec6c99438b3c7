import sys
import tensorflow as tf
def cell(h):
    h = tf.tanh(h * 1.1 + 0.05)
    if "regularise" in sys.argv:
        tf.add_to_collection("losses", 0.01 * tf.reduce_sum(h * h))
    return h
h = tf.constant([0.5, 0.2])
for t in range(50):
    h = cell(h)
loss = tf.add_n([tf.reduce_sum(h)] + tf.get_collection("losses"))
print(tf.Session().run(loss))
# args: regularise
