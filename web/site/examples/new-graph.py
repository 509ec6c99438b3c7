# A new graph that keeps its variables
import tensorflow as tf


def build():
    w = tf.get_variable("w", initializer=[1.0, 2.0])
    return w, tf.assign(w, w * 2)


w, double = build()
unwanted = [w + k for k in range(5)]
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    sess.run(double)
    values = sess.run({v.name: v for v in tf.global_variables()})
print(len(tf.get_default_graph().get_operations()), "nodes")

# No node can be removed, so build again what is still needed.
tf.reset_default_graph()
w, double = build()
with tf.Session() as sess:
    for v in tf.global_variables():
        v.load(values[v.name], sess)
    print(len(tf.get_default_graph().get_operations()), "nodes, and w is still", sess.run(w))
