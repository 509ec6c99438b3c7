import tensorflow as tf

three = tf.add(1, 2)
total = 0
with tf.Session() as sess:
    sess.graph.finalize()
    for step in range(1000):
        total += sess.run(three)
print(total)
