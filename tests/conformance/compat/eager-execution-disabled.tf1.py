import tensorflow as tf

print(tf.executing_eagerly(), tf.constant(1) + 2)
tf.compat.v1.disable_eager_execution()
print(tf.executing_eagerly())

x = tf.compat.v1.placeholder(tf.float32, [None, 4])
kept = tf.reduce_mean(tf.cast(tf.nn.dropout(tf.ones([10000]), 0.1, seed=1) > 0, tf.float32))
w = tf.Variable([1.0, 2.0])
old = tf.compat.v1.Variable(3.0)
shared = tf.compat.v1.get_variable("shared", initializer=4.0)
print(w, old, shared, x.shape, x.shape[1], type(x.shape[1]).__name__)
with tf.compat.v1.Session() as sess:
    sess.run(tf.compat.v1.global_variables_initializer())
    print(round(float(sess.run(kept)), 1), sess.run(w.assign_add([1.0, 1.0])))
    print(sess.run(tf.where([True, False], [[1, 2], [3, 4]], 0)))
