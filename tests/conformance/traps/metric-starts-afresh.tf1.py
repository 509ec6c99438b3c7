import sys
import tensorflow as tf
drift = 1.0 if "drift" in sys.argv else 0.0
scores = tf.placeholder(tf.float32, [None])
with tf.Session() as sess:
    for epoch in range(12):
        mean, update = tf.metrics.mean(scores)
        if epoch == 0 or not drift:
            sess.run(tf.local_variables_initializer())
        else:
            sess.run(tf.variables_initializer(tf.local_variables()[-2:]))
        sess.run(update, {scores: [1.0 + drift * epoch, 2.0]})
    print(sess.run(mean), len(tf.local_variables()) if drift else "")
# args: drift
