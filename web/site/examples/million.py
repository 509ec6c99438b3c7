# A million multiplications
import tensorflow as tf

a = tf.ones([1000])
b = tf.ones([1000])

# Nothing is multiplied here: each turn adds a node.
for i in range(int(1e6)):
    a = a * b

with tf.Session() as sess:
    print(sess.run(a)[:5])
