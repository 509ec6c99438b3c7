import tensorflow as tf

weight = tf.Variable([0.5, -0.25])
sentences = [[0.1 * j for j in range(2 + n % 4)] for n in range(12)]

sess = tf.Session()
sess.run(tf.global_variables_initializer())
for sentence in sentences:
    state = tf.zeros([2])
    for word in sentence:
        state = tf.tanh(state * weight + word)
    print(sess.run(state))
