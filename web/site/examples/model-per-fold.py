# A model for every fold
import tensorflow as tf

for fold in range(12):
    # Each fold's model joins all the earlier ones in the default graph.
    target = tf.placeholder(tf.float32, [])
    w = tf.Variable(0.0)
    step = tf.train.GradientDescentOptimizer(0.25).minimize(tf.square(w - target))
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        for _ in range(10):
            sess.run(step, {target: fold})
        print("%.2f" % sess.run(w))
