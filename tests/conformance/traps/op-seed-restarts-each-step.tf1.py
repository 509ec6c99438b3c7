import sys
import tensorflow as tf
seed = 3 if "common-noise" in sys.argv else None
w = tf.Variable([1.0, 2.0])
with tf.Session() as sess:
    sess.run(w.initializer)
    scores = set()
    for trial in range(15):
        scores.add(sess.run(tf.reduce_sum(w * tf.random_normal([2], seed=seed))))
print("distinct:", len(scores))
# args: common-noise
