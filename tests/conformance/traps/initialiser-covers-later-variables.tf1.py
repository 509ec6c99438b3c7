import sys
import tensorflow as tf
w = tf.Variable(1.0)
heads = []
with tf.Session() as sess:
    for task in range(14):
        if "grow" in sys.argv and task == 7:
            heads.append(tf.Variable(3.0))
        sess.run(tf.global_variables_initializer())
        last = sess.run([w] + heads)
print(last)
# args: grow
