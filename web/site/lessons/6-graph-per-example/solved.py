import numpy as np
import tensorflow as tf

# Inputs: the check varies these.
count = 200
seed = 0

rng = np.random.RandomState(seed)
sentences = [rng.randn(rng.randint(2, 9)).tolist() for _ in range(count)]
weight = tf.Variable([[0.5, -0.25], [0.1, 0.9]])
scores = []

words = tf.placeholder(tf.float32, [None])
state = tf.foldl(
    lambda state, word: tf.tanh(state @ weight + word), words, tf.zeros([1, 2])
)

with tf.Session() as sess:
    sess.run(weight.initializer)
    for sentence in sentences:
        scores.append(sess.run(state, {words: sentence})[0, 0])
print(np.round(scores, 3))
