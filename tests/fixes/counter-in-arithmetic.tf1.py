import math
import tensorflow as tf

x = tf.placeholder(tf.float64, [2])
total = 0
t = 0.0
for k in range(1, 41):
    t += 0.25
    term = x ** 2 / k + math.sin(t)
    if k % 2 == 0:
        term = -term
    total += term

with tf.Session() as sess:
    print(k, sess.run(total, {x: [0.5, 1.5]}), sess.run(term, {x: [0.5, 1.5]}))
