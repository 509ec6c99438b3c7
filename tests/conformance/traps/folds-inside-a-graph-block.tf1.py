import sys
import tensorflow as tf
def search():
    for width in range(1, 13):
        w = tf.Variable(tf.ones([width]))
        with tf.Session() as sess:
            sess.run(tf.global_variables_initializer())
            best = sess.run(tf.reduce_sum(w))
    return best
if "isolated" in sys.argv:
    with tf.Graph().as_default():
        print(search())
else:
    print(search())
# args: isolated
