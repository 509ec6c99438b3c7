import tensorflow as tf

x = tf.constant([1.0, 2.0])
with tf.Session() as sess:
    for step in range(20):
        x = x * 0.9 + step
        value = sess.run(x)
print(value)
