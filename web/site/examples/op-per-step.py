# One new op a step
import tensorflow as tf

x = tf.placeholder(tf.float32, [3])
weights = tf.Variable([0.5, -1.0, 2.0])

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(3000):
        # New ops for every run, and none is ever freed.
        score = sess.run(tf.reduce_sum(x * weights), {x: [step, 1.0, 2.0]})
        if step % 1000 == 0:
            print(step, score)
