import tensorflow as tf

w = tf.Variable([1., 2.])
train = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(w * w))
def main():
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        tf.get_default_graph().finalize()
        for i in range(20):
            sess.run(train)
            if i % 5 == 0:
                print(sess.run(w * 2.0))
        tf.train.Saver().save(sess, "./w.ckpt")
main()
