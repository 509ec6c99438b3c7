import numpy as np
import tensorflow as tf

inputs = tf.placeholder(tf.float32, [None, 30, 3])
w = tf.Variable(0.3 * np.eye(3), dtype=tf.float32)
state = tf.zeros_like(inputs[:, 0])
outputs = []
for item in tf.unstack(inputs, axis=1):
    state = tf.tanh(tf.matmul(state, w) + item)
    outputs.append(state)
sequence = tf.concat(outputs, axis=1)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(sequence, {inputs: np.cos(np.arange(180)).reshape(2, 30, 3)}).sum())
