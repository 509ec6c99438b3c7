# With seeds, random ops give TensorFlow's own values, and a new session starts them again.
import tensorflow as tf

tf.set_random_seed(11)
draws = [
    tf.random_uniform([5], seed=1),
    tf.random_uniform([3], dtype=tf.float64, seed=2),
    tf.random_uniform([5], 0, 1000, tf.int32, seed=3),
    tf.random_uniform([3], -5, 10**12, tf.int64, seed=4),
    tf.random_normal([5], seed=5),
    tf.random_normal([3], dtype=tf.float64, seed=6),
    tf.truncated_normal([41], seed=7)[-5:],
    tf.truncated_normal([5], dtype=tf.float64, seed=8),
    tf.random_shuffle(tf.range(9), seed=9),
    tf.multinomial([[0.0, 1.0, 0.5]], 7, seed=10),
    tf.random_normal([2]),
]
for session in range(2):
    with tf.Session() as sess:
        for run in range(2):
            for value in sess.run(draws):
                print(value)
