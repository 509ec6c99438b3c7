import tensorflow as tf

row = tf.placeholder(tf.float32, [1, 2])
rows = row
n = 1
while n < 30:
    rows = tf.concat([rows, row * n], 0)
    n += 1

with tf.Session() as sess:
    print(sess.run(rows, {row: [[1, 2]]}).sum(axis=0))
