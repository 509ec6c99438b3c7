# Adding many tensors
import tensorflow as tf

base = tf.ones([512, 512])
tensors = [base * float(k) for k in range(100)]
# One node, which needs every term at once. Compare sum and tf.accumulate_n.
total = tf.add_n(tensors)

with tf.Session() as sess:
    print(sess.run(total)[0, 0])
