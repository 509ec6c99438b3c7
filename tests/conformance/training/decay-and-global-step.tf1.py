import tensorflow as tf

global_step = tf.train.get_or_create_global_step()
rate = tf.train.exponential_decay(0.1, global_step, 2, 0.5, staircase=True)
others = [tf.train.polynomial_decay(0.1, global_step, 4, 0.01, power=2.0), tf.train.inverse_time_decay(0.1, global_step, 1, 0.5),
          tf.train.natural_exp_decay(0.1, global_step, 1, 0.5), tf.train.cosine_decay(0.1, global_step, 5),
          tf.train.piecewise_constant(global_step, [1, 3], [1.0, 0.5, 0.1])]
w = tf.Variable(5.0)
optimizer = tf.train.GradientDescentOptimizer(rate)
pairs = [(tf.clip_by_value(g, -4.0, 4.0), v) for g, v in optimizer.compute_gradients(w * w)]
train = optimizer.apply_gradients(pairs, global_step=global_step)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(6):
        print(tf.train.global_step(sess, global_step), sess.run(rate), sess.run(others), sess.run(w))
        sess.run(train)
