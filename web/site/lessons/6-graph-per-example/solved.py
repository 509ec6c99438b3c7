import tensorflow as tf

weight = tf.Variable([[0.5, -0.25], [0.1, 0.9]])
sentences = [[0.1 * j for j in range(2 + n % 7)] for n in range(200)]

words = tf.placeholder(tf.float32, [None])
state = tf.foldl(
    lambda state, word: tf.tanh(state @ weight + word), words, tf.zeros([1, 2])
)

total = 0.0
with tf.Session() as sess:
    sess.run(weight.initializer)
    for sentence in sentences:
        total += sess.run(state, {words: sentence}).sum()
print("%.2f" % total)
