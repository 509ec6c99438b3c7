import numpy as np
import tensorflow as tf

B, T, H = 2, 30, 3
inputs = tf.placeholder(tf.float32, [B, T, 2])
cell = tf.nn.rnn_cell.BasicLSTMCell(H)
state = cell.zero_state(B, tf.float32)
outputs = []
with tf.variable_scope("RNN", initializer=tf.constant_initializer(0.2)):
    for time_step in range(T):
        if time_step > 0: tf.get_variable_scope().reuse_variables()
        (cell_output, state) = cell(inputs[:, time_step, :], state)
        outputs.append(cell_output)
output = tf.reshape(tf.concat(outputs, 1), [-1, H])
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(output, {inputs: np.sin(np.arange(B * T * 2)).reshape(B, T, 2)})[-1])
