import tensorflow as tf

total = 0
with tf.Session() as sess:
    for step in range(1000):
        total += sess.run(tf.add(1, 2))
print(total)
