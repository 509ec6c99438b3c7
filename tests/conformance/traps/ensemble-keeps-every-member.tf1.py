import sys
import tensorflow as tf
members = {}
for fold in range(12):
    w = tf.Variable(1.0 + fold)
    prediction = w * 2.0
    if "ensemble" in sys.argv:
        members[fold] = prediction
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        last = sess.run(tf.reduce_mean(list(members.values()) or [prediction]))
print(last)
# args: ensemble
