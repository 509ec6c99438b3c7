import tensorflow as tf

x = tf.placeholder(tf.float32, [2])


def repeated(times, step):
    return lambda v: tf.while_loop(lambda i, v: i < times, lambda i, v: (i + 1, step(v)), [0, v])[1]


innermost = repeated(2, lambda v: tf.sin(v) * x)
middle = repeated(3, lambda v: tf.cond(v[0] > 0.3, lambda: innermost(v), lambda: v + x))
y = repeated(2, lambda v: middle(v * v + 0.5))(x)
slope = tf.gradients(y, x)[0]
with tf.Session() as sess:
    print(*sess.run([y, slope], {x: [0.7, 1.3]}))
