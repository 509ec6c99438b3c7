import tensorflow as tf

weight = tf.Variable([[0.5, -0.25], [0.1, 0.9]])
sentences = [[0.1 * j for j in range(2 + n % 7)] for n in range(200)]

total = 0.0
with tf.Session() as sess:
    sess.run(weight.initializer)
    for sentence in sentences:
        state = tf.zeros([1, 2])
        for word in sentence:
            state = tf.tanh(state @ weight + word)
        total += sess.run(state).sum()
print("%.2f" % total)
