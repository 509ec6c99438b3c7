import tensorflow as tf

x = tf.placeholder(tf.float32, [None])
w = tf.Variable(0.5)
mapped = tf.map_fn(lambda v: tf.cond(v > 1, lambda: w * v * v, lambda: w + v), x)
folded = tf.foldl(lambda a, v: a * w + v, x)
branch = tf.cond(tf.reduce_sum(x) > 3, lambda: w * w, lambda: -w)
grads = tf.gradients(mapped, [w, x]) + tf.gradients(folded, [w, x]) + tf.gradients(branch, w)
weighted = tf.gradients([x * 2, x * x], x, grad_ys=[tf.ones_like(x), x], stop_gradients=[w])
zero = tf.gradients(w * 2, [x], unconnected_gradients="zero")

with tf.Session() as sess:
    sess.run(w.initializer)
    for values in [0.5, 2.0, 3.0], [1.0]:
        print([g.tolist() for g in sess.run(grads + weighted + zero, {x: values})])
