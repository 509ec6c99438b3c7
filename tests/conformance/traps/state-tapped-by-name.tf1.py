import sys
import tensorflow as tf
h = tf.constant([0.5, 0.2])
for t in range(50):
    h = tf.tanh(h * 1.1 + 0.05, name="state")
with tf.Session() as sess:
    print(sess.run(h))
    for name in sys.argv[1:]:
        print(sess.run(name))
# args: state_3:0
