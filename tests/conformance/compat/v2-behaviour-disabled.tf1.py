import tensorflow as tf

tf.compat.v1.disable_v2_behavior()
x = tf.compat.v1.placeholder(tf.float32, [None, 4])
new = tf.Variable(1.0)
old = tf.compat.v1.Variable(2.0)
print(new, old, x.shape, repr(x.shape[1]))
kept = tf.reduce_mean(tf.cast(tf.nn.dropout(tf.ones([10000]), 0.1, seed=1) > 0, tf.float32))
size = tf.cond(new > 0, lambda: old + 1, lambda: old - 1)
with tf.compat.v1.Session() as sess:
    sess.run(tf.compat.v1.global_variables_initializer())
    print(round(float(sess.run(kept)), 1), sess.run(size))
