import numpy as np
import tensorflow as tf

# Inputs: the check varies these.
count = 200
seed = 0

rng = np.random.RandomState(seed)
sentences = [rng.randn(rng.randint(2, 9)).tolist() for _ in range(count)]
weight = tf.Variable([[0.5, -0.25], [0.1, 0.9]])
scores = []

with tf.Session() as sess:
    sess.run(weight.initializer)
    kept = sess.run(weight)

for sentence in sentences:
    with tf.Graph().as_default():
        weight = tf.Variable(kept)
        state = tf.zeros([1, 2])
        for word in sentence:
            state = tf.tanh(state @ weight + word)
        with tf.Session() as sess:
            sess.run(weight.initializer)
            last, kept = sess.run([state, weight])
    scores.append(last[0, 0])
print(np.round(scores, 3))
