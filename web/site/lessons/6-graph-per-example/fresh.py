import tensorflow as tf

weight = tf.Variable([[0.5, -0.25], [0.1, 0.9]])
sentences = [[0.1 * j for j in range(2 + n % 7)] for n in range(200)]

with tf.Session() as sess:
    sess.run(weight.initializer)
    kept = sess.run(weight)

# shown from here
for sentence in sentences:
    with tf.Graph().as_default():
        weight = tf.Variable(kept)
        state = tf.zeros([1, 2])
        for word in sentence:
            state = tf.tanh(state @ weight + word)
        with tf.Session() as sess:
            sess.run(weight.initializer)
            score, kept = sess.run([state, weight])
