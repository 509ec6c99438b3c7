# Unrolled chains that repeat themselves, one with a value taken from its middle.
import tensorflow as tf

one = tf.ones([5], tf.int32)
count = tf.range(5)
for turn in range(2001):
    count = count + one
    if turn == 1500:
        middle = count

modulus = tf.constant(1009)
a, b = tf.range(5), one
for turn in range(900):
    a, b = b, (a + b) % modulus

rate = tf.placeholder(tf.float32, [3])
x, v = tf.ones([2, 3]), tf.zeros([2, 3])
for turn in range(500):
    v = v - x * rate
    x = x + v * rate

with tf.Session() as sess:
    print(*sess.run([count, middle, a, b]))
    for _ in range(2):
        print(*sess.run([x, v], {rate: [0.01, 0.02, 0.03]}))
