import tensorflow as tf

x = tf.placeholder(tf.float32, [])
rate = tf.placeholder(tf.float32, [])


def inner(j, v):
    return j + 1, tf.cond(v > 1.0, lambda: v * rate, lambda: v * v + rate)


def outer(i, v):
    return i + 1, tf.while_loop(lambda j, v: j < i, inner, [0, v])[1]


y = tf.while_loop(lambda i, v: i < 4, outer, [0, x])[1]
slopes = tf.gradients(y, [x, rate])
with tf.Session() as sess:
    print(*sess.run([y] + slopes, {x: 0.7, rate: 0.8}))
