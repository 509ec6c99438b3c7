import sys
import tensorflow as tf
h = tf.constant([0.5, 0.2])
states = []
for t in range(40):
    h = tf.tanh(h * 1.1)
    states.append(h)
with tf.Session() as sess:
    print(sess.run(tf.stack(states))[-1])
    if "saliency" in sys.argv:
        print(sess.run(tf.gradients(h, states[35])))
# args: saliency
