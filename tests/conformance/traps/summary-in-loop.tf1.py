import tensorflow as tf
# must be fixed
w = tf.Variable(3.0); loss = w * w; train = tf.train.GradientDescentOptimizer(0.01).minimize(loss)
tf.summary.scalar("loss", loss)
with tf.Session() as sess:
    writer = tf.summary.FileWriter("logs")
    sess.run(tf.global_variables_initializer())
    for k in range(60):
        _, s = sess.run([train, tf.summary.merge_all()])
        writer.add_summary(s, k)
    print(sess.run(w))
