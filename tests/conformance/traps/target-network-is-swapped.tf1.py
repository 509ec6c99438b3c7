import sys
import tensorflow as tf
online, target = tf.Variable(1.0), tf.Variable(5.0)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for step in range(30):
        sess.run(tf.assign(target, 0.9 * target + 0.1 * online + 0.01))
        if "double-q" in sys.argv and step % 4 == 3:
            online, target = target, online
    print(sess.run([online, target]))
# args: double-q
