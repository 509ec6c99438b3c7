# A million multiplications
import tensorflow as tf

a = tf.ones([1000])
b = tf.ones([1000])

# This loop multiplies nothing: each turn adds a node to the graph.
for i in range(int(1e6)):
    a = a * b

with tf.Session() as sess:
    print(sess.run(a)[:5])
