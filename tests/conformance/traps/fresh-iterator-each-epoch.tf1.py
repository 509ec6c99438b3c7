import sys
import tensorflow as tf
epochs = int(sys.argv[1]) if len(sys.argv) > 1 else 12
data = tf.data.Dataset.range(1000)
firsts = []
with tf.Session() as sess:
    for epoch in range(epochs):
        item = tf.data.make_one_shot_iterator(data).get_next()
        firsts.append(int(sess.run(item)))
print(firsts[-3:])
# args: 5
