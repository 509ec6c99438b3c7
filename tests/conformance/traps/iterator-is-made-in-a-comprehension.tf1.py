import sys
import tensorflow as tf

times = int(sys.argv[1]) if len(sys.argv) > 1 else 1
data = tf.data.Dataset.range(8).batch(4)
with tf.Session() as sess:
    for epoch in range(15):
        print([sess.run(data.make_one_shot_iterator().get_next()) for _ in range(times)])
# args: 2
