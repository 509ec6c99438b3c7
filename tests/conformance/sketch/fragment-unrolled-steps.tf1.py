outputs = []
for t in range(num_steps):
    state = tf.tanh(tf.matmul(inputs[:, t], w) + tf.matmul(state, u))  # bloat
    outputs.append(state)
