import tensorflow as tf

x = tf.placeholder(tf.float32, [3])
training = tf.placeholder(tf.bool, [])
w = tf.Variable([0.5, -1.0, 2.0])
y = tf.cond(training, lambda: tf.tanh(w * x) * x, lambda: tf.square(w) + x)
loss = tf.reduce_sum(y)
dx, dw = tf.gradients(loss, [x, w])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for flag in [True, False]:
        print(*sess.run([loss, dx, dw], {x: [1, 2, 3], training: flag}))
