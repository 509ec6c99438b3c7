import tensorflow as tf

@tf.function
def dynamic_rnn(input_data, initial_state):
    input_data = tf.transpose(input_data, [1, 0, 2])
    max_seq_len = input_data.shape[0]
    states = tf.TensorArray(tf.float32, size=max_seq_len)
    state = initial_state
    for i in tf.range(max_seq_len):
        state = tf.tanh(input_data[i] + state)
        states = states.write(i, state)
    return tf.transpose(states.stack(), [1, 0, 2])

x = tf.reshape(tf.range(12.0) / 12, [2, 3, 2])
print(dynamic_rnn(x, tf.zeros([2, 2])))
with tf.GradientTape() as tape:
    tape.watch(x)
    loss = tf.reduce_sum(dynamic_rnn(x, tf.zeros([2, 2])))
print(tape.gradient(loss, x).numpy())
