import sys
import tensorflow as tf

def batches(n):
    return tf.data.Dataset.range(n).batch(4).make_one_shot_iterator().get_next()
with tf.Session() as sess:
    for epoch in range(15):
        print(sess.run(batches(8)))
    if "test" in sys.argv:
        print(sess.run(batches(3)))
# args: test
